// The test of two bodies whose boxes overlap. Most such pairs never touch, and most that touch are
// at rest, so it remembers enough to do next to nothing for both kinds.
#pragma once

#include <vector>

#include "sim/rigid/collision/body_view.h"
#include "sim/rigid/collision/manifold.h"

namespace vatbake::sim {

struct PairRules {
  Ground ground;
  float seconds = 0;
  float unmoved = 0;  // contacts are kept until the pair has moved this far
};

class PairTest {
 public:
  /// What is known of one hull of a against one of b.
  struct Link {
    std::pair<uint32_t, uint32_t> hulls;
    Manifold manifold;
    Separation separation;
  };

  /// Its owner is a, and the other is b. Only b may be the ground.
  explicit PairTest(uint32_t other) : other_(other) {}

  [[nodiscard]] uint32_t other() const { return other_; }
  [[nodiscard]] bool is_new() const { return measured_range_ < 0; }

  /// Starts to load what `update` is likely to read.
  void look_ahead(std::span<const BodyView> views) const;

  /// Gives the links that may have contacts. It touches nothing that another pair does.
  std::span<Link> update(const BodyView& a, const BodyView& b, const PairRules& rules);

 private:
  struct Step {
    const BodyView& a;
    const BodyView& b;
    btTransform a_to_b;
    btVector3 closing;  // a's movement against b's in this step, in b's space
    float slack;        // how much more a gap can close by, in any direction
    float range;        // the two together
    float play;
  };

  void relink(const Step& step);
  void measure(Link& link, const Step& step, const Ground& ground) const;
  [[nodiscard]] bool still_holds(const Step& step, float unmoved) const;

  uint32_t other_;
  float clear_ = 0;  // they are at least this far apart
  float measured_range_ = -1;
  std::vector<Link> links_;  // in order of `hulls`
  btTransform measured_at_ = btTransform::getIdentity();
};

}  // namespace vatbake::sim
