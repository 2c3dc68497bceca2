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
//   tie                    |P(tip) − the other link's P(tip)|, less that length in the animation
//
// A gradient (u, w) gives a value's rate as u · v + w · ω, for the body's velocity v and its spin ω
// in its own axes. A row that measures a point along a direction u has (u, r × R⁻¹ u), where r runs
// from c to the point. A row that measures an angle has (0, w). A joint's row acts on the link
// before with the opposite sign, and with r taken from that link's centre.
#include "sim/bones/reading.h"

namespace vatbake::sim {
namespace {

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

/// Each row is the gradient of one of the `angles`: the inverse of SO(3)'s left Jacobian.
Mat3 turn_vector_gradients(const Deviation& deviation) {
  const Vec3 half = deviation.angles * 0.5;
  const double squared = half.length2();
  if (squared < 1e-16) return {};
  const double across =
      std::abs(deviation.turn.r) * std::sqrt(squared / deviation.turn.v.length2());
  const Vec3 along = half * ((1 - across) / squared);
  return {half.x * along.x + across, half.x * along.y + half.z, half.x * along.z - half.y,
          half.y * along.x - half.z, half.y * along.y + across, half.y * along.z + half.x,
          half.z * along.x + half.y, half.z * along.y - half.x, half.z * along.z + across};
}

Anchor tip_anchor(const ChainPose& chain, size_t link) {
  return {link, chain.links[link].tip - chain.links[link].center};
}

Vec3 tip_place(const ChainPose& chain, size_t link) {
  return chain.bodies[link].place_of(tip_anchor(chain, link).arm);
}

}  // namespace

double Gradient::rate(std::span<const BodyState> bodies) const {
  return dot(on_link, spatial(bodies[link].velocity, bodies[link].spin)) +
         (has_other() ? dot(on_other, spatial(bodies[other].velocity, bodies[other].spin)) : 0);
}

Gradient gradient_of(std::span<const BodyState> bodies, const Anchor& first, const Vec3& first_way,
                     const Anchor& second, const Vec3& second_way) {
  const auto part = [&](const Anchor& anchor, const Vec3& way) {
    return spatial(way, anchor.arm.cross(rotate(~bodies[anchor.link].turn, way)));
  };
  Gradient gradient{part(first, first_way), part(second, second_way), first.link, second.link};
  if (first.link == second.link) add_scaled(gradient.on_link, gradient.on_other, 1);
  if (first.link >= second.link) return gradient;
  return {gradient.on_other, gradient.on_link, second.link, first.link};
}

std::vector<BodyState> animated_bodies(std::span<const Link> links, const DriveView& drive) {
  std::vector<BodyState> bodies;
  Transform joint;
  for (size_t i = 0; i < links.size(); ++i) {
    joint = links[i].root == i ? drive.joints[i] : within(joint, drive.joints[i]);
    bodies.push_back({joint(links[i].center), joint.turn});
  }
  return bodies;
}

void find_deviations(std::span<const Link> links, std::span<const BodyState> bodies,
                     const DriveView& drive, std::span<Deviation> deviations) {
  for (size_t i = 0; i < links.size(); ++i) {
    Vec3 place = drive.joints[i].move;
    Quat frame = drive.joints[i].turn;
    if (links[i].root != i) {
      place = bodies[i - 1].place_of(place - links[i - 1].center);
      frame = bodies[i - 1].turn * frame;
    }
    const Quat turn = ~frame * bodies[i].turn;
    deviations[i] = {rotate(~frame, bodies[i].place_of(-links[i].center) - place), turn,
                     turn_vector(turn), frame};
  }
}

double value_of(const Row& row, const ChainPose& chain) {
  const Deviation& deviation = chain.deviations[row.link];
  if (row.kind <= RowKind::slide_spring) return deviation.move[row.axis];
  if (row.kind == RowKind::angle_spring) return deviation.angles[row.axis];
  const Vec3& axis = chain.links[row.link].axis;
  switch (row.kind) {
    case RowKind::angle:
      return angles_of(deviation.turn, axis)[row.axis];
    case RowKind::twist:
      return twist_about(deviation.turn, axis);
    case RowKind::cone:
      return Swing(deviation.turn, axis).angle;
    case RowKind::pin:
      return (tip_place(chain, row.link) - chain.drive.pins[row.index])[row.axis];
    default:
      return (tip_place(chain, row.link) - tip_place(chain, row.other)).length() -
             chain.drive.spans[row.index];
  }
}

GradientReader::GradientReader(const ChainPose& chain, size_t link)
    : chain_(chain),
      link_(link),
      has_parent_(chain.links[link].root != link),
      to_world_(chain.deviations[link].frame.toMatrix33()),
      to_body_((~chain.deviations[link].turn).toMatrix33()),
      spring_axes_(turn_vector_gradients(chain.deviations[link])) {
  if (!has_parent_) return;
  const Transform& joint = chain.drive.joints[link];
  to_parent_ = joint.turn.toMatrix33();
  parent_arm_ =
      joint.move - chain.links[link - 1].center + chain.deviations[link].move * to_parent_;
}

inline void GradientReader::read_turning(const Vec3& axis, Gradient& gradient) const {
  gradient.on_link = spatial(Vec3(0), axis * to_body_);
  if (has_parent_) gradient.on_other = spatial(Vec3(0), -axis * to_parent_);
}

void GradientReader::read(const Row& row, Gradient& gradient) const {
  const Link& link = chain_.links[link_];
  const Quat& turn = chain_.deviations[link_].turn;
  gradient.link = link_;
  gradient.other = has_parent_ ? link_ - 1 : link_;
  gradient.is_angular = row.is_angular();
  Vec3 way(0);
  switch (row.kind) {
    case RowKind::slide:
    case RowKind::slide_spring:
      way = row_of(to_world_, row.axis);
      gradient.on_link = spatial(way, row_of(to_body_, row.axis).cross(link.center));
      if (has_parent_)
        gradient.on_other = spatial(-way, row_of(to_parent_, row.axis).cross(parent_arm_));
      return;
    case RowKind::angle_spring:
      return read_turning(row_of(spring_axes_, row.axis), gradient);
    case RowKind::angle:
      return read_turning(angle_gradient(turn, link.axis, row.axis), gradient);
    case RowKind::twist:
      return read_turning(twist_gradient(turn, link.axis), gradient);
    case RowKind::cone:
      return read_turning(Swing(turn, link.axis).hinge, gradient);
    case RowKind::pin:
      way[row.axis] = 1;
      gradient = gradient_of(chain_.bodies, tip_anchor(chain_, link_), way, {link_}, Vec3(0));
      return;
    case RowKind::tie:
      way = (tip_place(chain_, link_) - tip_place(chain_, row.other)).normalized();
      gradient = gradient_of(chain_.bodies, tip_anchor(chain_, link_), way,
                             tip_anchor(chain_, row.other), -way);
  }
}

}  // namespace vatbake::sim
