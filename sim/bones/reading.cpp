// The value of each kind of row. A link's body has its centre of mass at x and the turn R. In the
// bone's axes, c is that centre and a is the direction to the tip. The animation would put the
// joint at f with the turn F, given where the link before it really is. The deviation from that is
//
//   d = F⁻¹ (x − R c − f)        Q = F⁻¹ R
//
// Q is a twist τ about a, and then a swing θ about a hinge n. A point p of the body is at
// P(p) = x + R (p − c). For the row's axis k:
//
//   slide, slide_spring    d[k]
//   angle_spring           log(Q)[k], where log gives the axis times the angle
//   angle                  (θ n + τ a)[k]
//   twist, cone            τ, and θ
//   pin                    (P(tip) − pin)[k]
//   contact                the distance from P(probe) to the shape, less the link's radius
//
// A gradient (u, w) gives a value's rate as u · v + w · ω, for the body's velocity v and spin ω. A
// row that measures a point along a direction u has (u, r × u), where r runs from x to the point. A
// row that measures an angle has (0, w). A joint's row acts on the link before with the opposite
// sign, and with r taken from that link's centre.
#include "sim/bones/reading.h"

#include <Imath/ImathMatrixAlgo.h>

namespace vatbake::sim {
namespace {

/// Where the animation would put a link's joint, given the body before it.
inline Transform animated_joint(const ChainPose& chain, size_t link) {
  const Transform& joint = chain.drive.joints[link];
  if (link == 0) return joint;
  const BodyState& parent = chain.bodies[link - 1];
  return {parent.center + rotate(parent.turn, joint.move - chain.links[link - 1].center),
          parent.turn * joint.turn};
}

/// A turn is taken as a twist about the bone's unit `axis`, and then a swing.
struct Swing {
  Vec3 now;  // where the axis points after it
  Vec3 hinge;
  double sine = 0;
  double angle = 0;

  Swing(const Quat& turn, const Vec3& axis) : now(rotate(turn, axis)) {
    const Vec3 across = axis.cross(now);
    sine = std::sqrt(across.length2());
    angle = angle_of(sine, axis.dot(now));
    hinge = sine > 1e-9 ? across * (1 / sine) : perpendicular(axis);
  }
};

/// Swing and twist together, as an angle about each of the joint's axes.
Vec3 angles_of(const Quat& turn, const Vec3& axis) {
  const Swing swing(turn, axis);
  return swing.hinge * swing.angle + axis * twist_about(turn, axis);
}

Vec3 twist_gradient(const Quat& turn, const Vec3& axis) {
  const Vec3 now = rotate(turn, axis);
  return (axis + now) * (1 / std::max(1 + axis.dot(now), 1e-3));
}

Vec3 angle_gradient(const Quat& turn, const Vec3& axis, int about) {
  const auto [now, hinge, sine, angle] = Swing(turn, axis);
  // The gradient of the hinge's own turning, times the swing.
  const Vec3 sweep = now.cross(hinge) * (angle < 1e-3 ? 1 : angle / std::max(sine, 1e-3));
  return hinge * hinge[about] + sweep * axis.cross(hinge)[about] +
         twist_gradient(turn, axis) * axis[about];
}

/// Each row is the gradient of one part of `turn_vector`: the inverse of SO(3)'s left Jacobian.
Mat3 turn_vector_gradients(const Quat& turn) {
  const Vec3 half = turn_vector(turn) * 0.5;
  const double squared = half.length2();
  if (squared < 1e-16) return {};
  const double across = std::abs(turn.r) * std::sqrt(squared / turn.v.length2());
  return Imath::outerProduct(half, half * ((1 - across) / squared)) + cross_matrix(half) +
         Mat3() * across;
}

Gradient turning(const Vec3& axis) {
  return {{Vec3(0), axis}, {Vec3(0), -axis}};
}

class ValueReader {
 public:
  ValueReader(const ChainPose& chain, size_t link)
      : link_(chain.links[link]),
        body_(chain.bodies[link]),
        drive_(chain.drive),
        deviation_(deviation_of(chain, link)) {}

  double read(const Row& row) {
    switch (row.kind) {
      case RowKind::slide:
      case RowKind::slide_spring:
        return deviation_.move[row.index];
      case RowKind::angle_spring:
        if (!stretch_) stretch_ = turn_vector(deviation_.turn);
        return (*stretch_)[row.index];
      case RowKind::angle:
        if (!angles_) angles_ = angles_of(deviation_.turn, link_.axis);
        return (*angles_)[row.index];
      case RowKind::twist:
        return twist_about(deviation_.turn, link_.axis);
      case RowKind::cone:
        return Swing(deviation_.turn, link_.axis).angle;
      case RowKind::pin:
        return (place_of(link_.tip) - drive_.pin.value())[row.index];
      case RowKind::contact: {
        const Probe& probe = link_.probes[static_cast<size_t>(row.index)];
        return clearance(drive_.shapes[probe.shape], place_of(probe.point)).distance - link_.radius;
      }
      default:
        return 0;
    }
  }

 private:
  [[nodiscard]] Vec3 place_of(const Vec3& point) const {
    return body_.center + rotate(body_.turn, point - link_.center);
  }

  const Link& link_;
  const BodyState& body_;
  const Drive& drive_;
  Transform deviation_;
  std::optional<Vec3> stretch_;
  std::optional<Vec3> angles_;
};

}  // namespace

Transform deviation_of(const ChainPose& chain, size_t link) {
  const BodyState& body = chain.bodies[link];
  const Transform animated = animated_joint(chain, link);
  const Vec3 joint = body.center - rotate(body.turn, chain.links[link].center);
  return {rotate(~animated.turn, joint - animated.move), ~animated.turn * body.turn};
}

void read_values(const ChainPose& chain, std::span<const Row> rows, std::span<const size_t> wanted,
                 std::span<double> values) {
  for (auto row = wanted.begin(); row != wanted.end();) {
    const size_t link = rows[*row].link;
    ValueReader reader(chain, link);
    for (; row != wanted.end() && rows[*row].link == link; ++row)
      values[*row] = reader.read(rows[*row]);
  }
}

GradientReader::GradientReader(const ChainPose& chain, size_t link)
    : link_(chain.links[link]),
      body_(chain.bodies[link]),
      drive_(chain.drive),
      arm_(arm_to(Vec3(0))) {
  const Quat animated = animated_joint(chain, link).turn;
  axes_ = animated.toMatrix33();
  turn_ = ~animated * body_.turn;
  if (link_.angular_spring.stiffness > 0) spring_axes_ = turn_vector_gradients(turn_) * axes_;
  if (link > 0) parent_arm_ = body_.center + arm_ - chain.bodies[link - 1].center;
}

Gradient GradientReader::read(const Row& row) const {
  switch (row.kind) {
    case RowKind::slide:
    case RowKind::slide_spring: {
      const Vec3 axis = row_of(axes_, row.index);
      return {{axis, arm_.cross(axis)}, {-axis, axis.cross(parent_arm_)}};
    }
    case RowKind::angle_spring:
      return turning(row_of(spring_axes_, row.index));
    case RowKind::angle:
      return turning(angle_gradient(turn_, link_.axis, row.index) * axes_);
    case RowKind::twist:
      return turning(twist_gradient(turn_, link_.axis) * axes_);
    case RowKind::cone:
      return turning(Swing(turn_, link_.axis).hinge * axes_);
    case RowKind::pin: {
      Vec3 axis(0);
      axis[row.index] = 1;
      return {{axis, arm_to(link_.tip).cross(axis)}};
    }
    default: {
      const Probe& probe = link_.probes[static_cast<size_t>(row.index)];
      const Vec3 arm = arm_to(probe.point);
      const Vec3 normal = clearance(drive_.shapes[probe.shape], body_.center + arm).normal;
      return {{normal, arm.cross(normal)}};
    }
  }
}

Vec3 GradientReader::arm_to(const Vec3& point) const {
  return rotate(body_.turn, point - link_.center);
}

}  // namespace vatbake::sim
