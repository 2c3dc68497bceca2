#include "sim/bones/rows.h"

namespace vatbake::sim {
namespace {

/// Where the animation would put a link's joint, given the body before it.
Transform seat_of(std::span<const Link> links, std::span<const BodyState> bodies,
                  const Drive& drive, size_t link) {
  if (link == 0) return drive.joints[0];
  const BodyState& parent = bodies[link - 1];
  return {parent.center + rotate(parent.turn, drive.joints[link].move - links[link - 1].center),
          parent.turn * drive.joints[link].turn};
}

/// A turn as a twist about the bone and then a swing, with gradients against a further turn.
struct SwingTwist {
  double swing = 0;
  double twist = 0;
  Vec3 along;
  Vec3 hinge;  // the swing's axis
  Vec3 sweep;  // the gradient of the hinge's own turning, times the swing
  Vec3 screw;  // the twist's gradient

  SwingTwist(const Quat& turn, const Vec3& axis) : twist(twist_about(turn, axis)), along(axis) {
    const Vec3 now = rotate(turn, axis);
    const Vec3 across = axis.cross(now);
    const double sine = std::sqrt(across.length2());
    swing = std::atan2(sine, axis.dot(now));
    hinge = sine > 1e-9 ? across / sine : perpendicular(axis);
    sweep = now.cross(hinge) * (swing < 1e-3 ? 1 : swing / std::max(sine, 1e-3));
    screw = (axis + now) / std::max(1 + axis.dot(now), 1e-3);
  }

  [[nodiscard]] std::pair<double, Vec3> about(int axis) const {
    return {swing * hinge[axis] + twist * along[axis],
            hinge * hinge[axis] + sweep * along.cross(hinge)[axis] + screw * along[axis]};
  }
};

class LinkReader {
 public:
  LinkReader(std::span<const Link> links, std::span<const BodyState> bodies, const Drive& drive,
             size_t index)
      : link_(links[index]),
        body_(bodies[index]),
        drive_(drive),
        seat_(seat_of(links, bodies, drive, index)),
        axes_(seat_.turn.toMatrix33()),
        arm_(rotate(body_.turn, -link_.center)),
        parent_arm_(index == 0 ? Vec3(0) : body_.center + arm_ - bodies[index - 1].center),
        error_(~seat_.turn * body_.turn) {}

  Reading read(const Row& row) {
    switch (row.kind) {
      case RowKind::slide:
      case RowKind::slide_spring: {
        const Vec3 axis = axis_of(row.index);
        return {axis.dot(body_.center + arm_ - seat_.move), axis, arm_.cross(axis),
                axis.cross(parent_arm_)};
      }
      case RowKind::angle_spring:
        if (row.index == 0) stretch_ = turn_vector(error_);
        return turning(stretch_[row.index], axis_of(row.index));
      case RowKind::angle: {
        const auto [value, gradient] = parts().about(row.index);
        return turning(value, gradient * axes_);
      }
      case RowKind::twist:
        return turning(parts().twist, parts().screw * axes_);
      case RowKind::cone:
        return turning(parts().swing, parts().hinge * axes_);
      case RowKind::pin: {
        const Vec3 arm = arm_to(link_.tip);
        Vec3 axis(0);
        axis[row.index] = 1;
        return {axis.dot(body_.center + arm - drive_.pin.value()), axis, arm.cross(axis)};
      }
      default: {
        const Probe& probe = link_.probes[static_cast<size_t>(row.index)];
        const Vec3 arm = arm_to(probe.point);
        const auto [distance, normal] = clearance(drive_.shapes[probe.shape], body_.center + arm);
        return {distance - link_.radius, normal, arm.cross(normal)};
      }
    }
  }

 private:
  static Reading turning(double value, const Vec3& gradient) {
    return {value, Vec3(0), gradient, -gradient};
  }
  [[nodiscard]] Vec3 axis_of(int index) const {
    return {axes_[index][0], axes_[index][1], axes_[index][2]};
  }
  [[nodiscard]] Vec3 arm_to(const Vec3& point) const {
    return rotate(body_.turn, point - link_.center);
  }

  const SwingTwist& parts() {
    if (!parts_) parts_.emplace(error_, link_.tip.normalized());
    return *parts_;
  }

  const Link& link_;
  const BodyState& body_;
  const Drive& drive_;
  Transform seat_;
  Mat3 axes_;
  Vec3 arm_;  // from the centre to the joint
  Vec3 parent_arm_;
  Quat error_;
  Vec3 stretch_{0};
  std::optional<SwingTwist> parts_;
};

void add_joint_rows(const Link& link, size_t index, std::vector<Row>& rows) {
  const auto limit = [&](RowKind kind, int axis, const Range& range) {
    if (range != Range()) rows.push_back({kind, index, axis, range});
  };
  for (int axis = 0; axis < 3; ++axis) {
    const Range& slide = link.slide[static_cast<size_t>(axis)];
    limit(RowKind::slide, axis, slide);
    limit(RowKind::angle, axis, link.angles[static_cast<size_t>(axis)]);
    if (slide != locked && link.linear_spring.stiffness > 0)
      rows.push_back({RowKind::slide_spring, index, axis, {}, link.linear_spring});
    if (link.angular_spring.stiffness > 0)
      rows.push_back({RowKind::angle_spring, index, axis, {}, link.angular_spring});
  }
  limit(RowKind::twist, 0, link.twist);
  limit(RowKind::cone, 0, link.cone);
}

}  // namespace

std::vector<Row> rows_of(std::span<const Link> links, bool is_pinned) {
  std::vector<Row> rows;
  for (size_t i = 0; i < links.size(); ++i) {
    add_joint_rows(links[i], i, rows);
    for (int probe = 0; probe < std::ssize(links[i].probes); ++probe) {
      rows.push_back({RowKind::contact, i, probe, {.low = 0}});
      if (links[i].friction > 0) rows.insert(rows.end(), 2, {RowKind::friction, i, probe});
    }
  }
  for (int axis = 0; is_pinned && axis < 3; ++axis)
    rows.push_back({RowKind::pin, links.size() - 1, axis, locked});
  return rows;
}

void read_rows(std::span<const Link> links, std::span<const Row> rows,
               std::span<const size_t> wanted, std::span<const BodyState> bodies,
               const Drive& drive, std::span<Reading> readings) {
  for (auto row = wanted.begin(); row != wanted.end();) {
    const size_t link = rows[*row].link;
    LinkReader reader(links, bodies, drive, link);
    for (; row != wanted.end() && rows[*row].link == link; ++row) {
      if (rows[*row].kind != RowKind::friction) readings[*row] = reader.read(rows[*row]);
    }
  }
}

Transform deviation_of(std::span<const Link> links, std::span<const BodyState> bodies,
                       const Drive& drive, size_t link) {
  const BodyState& body = bodies[link];
  const Transform seat = seat_of(links, bodies, drive, link);
  return {rotate(~seat.turn, body.center - rotate(body.turn, links[link].center) - seat.move),
          ~seat.turn * body.turn};
}

}  // namespace vatbake::sim
