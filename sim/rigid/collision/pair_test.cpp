#include "sim/rigid/collision/pair_test.h"

#include <algorithm>
#include <utility>

#include "sim/rigid/collision/prefetch.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

/// Hulls that start deeper in each other than this share of the smaller's radius are not
/// neighbours with a sloppy seam. They pass through each other until they have parted.
constexpr float deepest_seam = 0.25F;
constexpr float ignored = BT_LARGE_FLOAT;
constexpr float seldom_measured = 0.1F;  // a pair that is this far apart

/// Each old point's impulses go to one new point at most.
void take_impulses(std::span<Manifold::Point> old_points, Manifold::Point& point) {
  Manifold::Point* nearest = nullptr;
  float least = tolerance::same_point * tolerance::same_point;
  for (Manifold::Point& old : old_points) {
    const float distance = old.on_a.distance2(point.on_a);
    if (distance >= least) continue;
    least = distance;
    nearest = &old;
  }
  if (nearest == nullptr || nearest->impulse == 0) return;
  point.impulse = std::exchange(nearest->impulse, 0);
  point.friction = nearest->friction;
}

void set_contacts(Manifold& manifold, std::span<const Contact> contacts,
                  const btTransform& a_to_b) {
  const size_t old_count = manifold.is_busy ? manifold.count : 0;
  manifold.count = static_cast<uint32_t>(contacts.size());
  manifold.is_busy = manifold.is_busy && !contacts.empty();
  if (contacts.empty()) return;
  auto old_points = manifold.points;
  manifold.normal = contacts[0].normal;
  for (size_t i = 0; i < contacts.size(); ++i) {
    const auto& [on_b, normal, gap] = contacts[i];
    manifold.points[i] = {a_to_b.invXform(on_b + normal * gap), on_b, {0, 0, 0}, 0};
    take_impulses(std::span(old_points).first(old_count), manifold.points[i]);
  }
}

}  // namespace

void PairTest::look_ahead(std::span<const BodyView> views) const {
  if (clear_ > seldom_measured) return;
  prefetch(std::span(links_));
  prefetch(views.subspan(other_, 1));
}

std::span<PairTest::Link> PairTest::update(const BodyView& a, const BodyView& b,
                                           const PairRules& rules) {
  const bool is_ground = b.shape == nullptr;
  if ((a.is_hidden && b.is_hidden) || ((a.is_soft || b.is_soft) && !is_ground)) {
    *this = PairTest(other_);
    return {};
  }
  const btVector3 closing = (a.velocity - b.velocity) * rules.seconds;
  const float moved = closing.length() + a.swing + b.swing;
  const float slack =
      tolerance::near + a.swing + b.swing + tolerance::surprise * std::max(a.travel, b.travel);
  const float range = slack + closing.length();
  clear_ -= moved;  // these velocities are also those that the last step moved them by
  if (clear_ > range) return {};

  const float play = is_ground || (a.is_loose && b.is_loose) ? 0 : std::max(a.play, b.play);
  const Step step{
      a,     b,   b.transform.inverseTimes(a.transform), closing * b.transform.getBasis(), slack,
      range, play};
  if (!still_holds(step, rules.unmoved)) {
    relink(step);
    for (Link& link : links_) measure(link, step, rules.ground);
    const bool is_simple = !is_ground && a.shape->hulls.size() == 1 && b.shape->hulls.size() == 1;
    clear_ = is_simple && links_[0].manifold.count == 0 ? links_[0].separation.gap : 0;
    measured_at_ = step.a_to_b;
    measured_range_ = range;
  }
  return links_;
}

bool PairTest::still_holds(const Step& step, float unmoved) const {
  if (is_new() || step.range > measured_range_ + 1.5F * unmoved) return false;
  float turned = 0;
  for (int row = 0; row < 3; ++row)
    turned += step.a_to_b.getBasis()[row].distance2(measured_at_.getBasis()[row]);
  const float moved = step.a_to_b.getOrigin().distance2(measured_at_.getOrigin()) +
                      turned / 2 * step.a.radius * step.a.radius;
  return moved < unmoved * unmoved && (links_.empty() || links_[0].manifold.play == step.play);
}

/// Keeps a link for each two hulls whose spheres could meet in this step.
void PairTest::relink(const Step& step) {
  const std::vector<Hull>& hulls_a = step.a.shape->hulls;
  if (step.b.shape == nullptr || (hulls_a.size() == 1 && step.b.shape->hulls.size() == 1)) {
    while (links_.size() < hulls_a.size()) links_.push_back({{links_.size(), 0}});
    return;
  }
  const std::vector<Hull>& hulls_b = step.b.shape->hulls;
  thread_local std::vector<Link> links;
  links.clear();
  auto old = links_.begin();
  for (uint32_t i = 0; i < hulls_a.size(); ++i) {
    const btVector3 center = step.a_to_b * hulls_a[i].center;
    for (uint32_t j = 0; j < hulls_b.size(); ++j) {
      const float apart = hulls_a[i].radius + hulls_b[j].radius + step.range;
      if (center.distance2(hulls_b[j].center) > apart * apart) continue;
      const std::pair hulls{i, j};
      while (old != links_.end() && old->hulls < hulls) ++old;
      links.push_back(old != links_.end() && old->hulls == hulls ? *old : Link{hulls});
    }
  }
  links_ = links;
}

void PairTest::measure(Link& link, const Step& step, const Ground& ground) const {
  thread_local std::vector<Contact> contacts;
  const Hull& hull = step.a.shape->hulls[link.hulls.first];
  float gap = 0;
  float seam = ignored;
  if (step.b.shape == nullptr) {
    ground_contacts(hull, step.a_to_b, ground, step.range, contacts);
    for (const Contact& contact : contacts) gap = std::min(gap, contact.gap);
  } else {
    const HullPair pair{hull, step.b.shape->hulls[link.hulls.second], step.a_to_b};
    Separation& separation = link.separation;
    const auto reach = [&] {
      return step.slack + std::max(-step.closing.dot(separation.axis), 0.0F);
    };
    update_separation(pair, is_new() ? step.range : reach(), separation);
    hull_contacts(pair, separation, reach(), contacts);
    gap = separation.gap;
    seam = deepest_seam * std::min(pair.a.radius, pair.b.radius);
  }
  // Pairs are made before they can touch, so a new one overlaps only where the model does.
  float& allowance = link.manifold.allowance;
  if (is_new()) allowance = -gap > seam ? ignored : -gap;
  if (allowance == ignored && gap < 0) {
    contacts.clear();
  } else {
    allowance = std::max(std::min(std::max(allowance, step.play), -gap), 0.0F);
  }
  link.manifold.play = step.play;
  set_contacts(link.manifold, contacts, step.a_to_b);
}

}  // namespace vatbake::sim
