#include "sim/rigid/collision/pair_test.h"

#include <algorithm>

#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

/// Hulls that start deeper in each other than this share of the smaller's radius are not
/// neighbours with a sloppy seam. They pass through each other until they have parted.
constexpr float deepest_seam = 0.25F;
constexpr float ignored = BT_LARGE_FLOAT;

/// Impacts slower than this many times the speed of sleep do not bounce, or nothing would settle.
constexpr float least_bounce = 8;

/// What a contact point did in the last step, in world space.
struct Impulse {
  float push = 0;
  btVector3 friction{0, 0, 0};
};

Impulse impulse_of(const btManifoldPoint& point) {
  if (point.m_appliedImpulse == 0) return {};
  return {point.m_appliedImpulse, point.m_lateralFrictionDir1 * point.m_appliedImpulseLateral1 +
                                      point.m_lateralFrictionDir2 * point.m_appliedImpulseLateral2};
}

/// Each old point's impulse goes to one new point at most.
Impulse take_impulse(std::span<btManifoldPoint> old_points, const btVector3& on_a) {
  btManifoldPoint* nearest = nullptr;
  float least = tolerance::same_point * tolerance::same_point;
  for (btManifoldPoint& point : old_points) {
    const float distance = point.m_localPointA.distance2(on_a);
    if (distance >= least) continue;
    least = distance;
    nearest = &point;
  }
  if (nearest == nullptr) return {};
  const Impulse impulse = impulse_of(*nearest);
  nearest->m_appliedImpulse = 0;
  return impulse;
}

/// Bullet bounds friction along two axes apart. With one along the slide, that is Coulomb's law.
void set_friction(btManifoldPoint& point, const btVector3& velocity, const btVector3& impulse) {
  const btVector3& normal = point.m_normalWorldOnB;
  const btVector3 slide = velocity - normal * normal.dot(velocity);
  btVector3& along = point.m_lateralFrictionDir1;
  btVector3& across = point.m_lateralFrictionDir2;
  if (slide.length2() > 1e-6F) {
    along = slide.normalized();
    across = normal.cross(along);
  } else {
    btPlaneSpace1(normal, along, across);
  }
  const float most = point.m_combinedFriction * point.m_appliedImpulse;
  point.m_appliedImpulseLateral1 = std::clamp(impulse.dot(along), -most, most);
  point.m_appliedImpulseLateral2 = std::clamp(impulse.dot(across), -most, most);
}

/// Bullet takes a gap from the rebound, as it would from the approach. So a contact that is to
/// bounce in this step says that it touches already, and the rest do not bounce at all.
void set_bounce(btManifoldPoint& point, const btVector3& velocity, const btRigidBody& body,
                float bounce, float seconds) {
  const float closing = -velocity.dot(point.m_normalWorldOnB);
  const bool bounces = bounce > 0 && closing * seconds > point.m_distance1 &&
                       closing > least_bounce * body.getLinearSleepingThreshold();
  point.m_combinedRestitution = bounces ? bounce : 0;
  if (bounces) point.m_distance1 = std::min(point.m_distance1, -tolerance::slop);
}

}  // namespace

void PairTest::update(float seconds) {
  if (!a_.is_moving() && !b_.is_moving()) return;
  if ((a_.is_hidden && b_.is_hidden) || ((a_.is_soft || b_.is_soft) && !b_.is_ground())) {
    links_.clear();
    is_new_ = true;
    return;
  }
  const btTransform& to_world = b_.getWorldTransform();
  const Step step{
      to_world.inverseTimes(a_.getWorldTransform()),
      (a_.getLinearVelocity() - b_.getLinearVelocity()) * to_world.getBasis() * seconds,
      tolerance::near + a_.swing + b_.swing + tolerance::surprise * std::max(a_.travel, b_.travel),
      seconds};
  if (!still_holds(step)) {
    thread_local std::vector<Contact> contacts;
    relink(step);
    for (Link& link : links_) {
      measure(link, step, contacts);
      set_contacts(link, contacts, step);
    }
    measured_at_ = step.a_to_b;
    measured_range_ = step.slack + step.closing.length();
    is_new_ = false;
  }
  for (Link& link : links_) {
    if (link.manifold) place_contacts(link, step);
  }
}

bool PairTest::still_holds(const Step& step) const {
  if (step.slack + step.closing.length() > measured_range_ + 1.5F * unmoved_) return false;
  if (is_new_) return false;
  float turned = 0;
  for (int row = 0; row < 3; ++row)
    turned += step.a_to_b.getBasis()[row].distance2(measured_at_.getBasis()[row]);
  const float radius = a_.piece().radius;
  const float moved =
      step.a_to_b.getOrigin().distance2(measured_at_.getOrigin()) + turned / 2 * radius * radius;
  return moved < unmoved_ * unmoved_;
}

/// Keeps a link for each two hulls whose spheres could meet in this step.
void PairTest::relink(const Step& step) {
  const std::vector<Hull>& hulls_a = a_.piece().hulls;
  if (b_.is_ground() || (hulls_a.size() == 1 && b_.piece().hulls.size() == 1)) {
    while (links_.size() < hulls_a.size()) links_.push_back({{links_.size(), 0}});
    return;
  }
  const std::vector<Hull>& hulls_b = b_.piece().hulls;
  const float range = step.slack + step.closing.length();
  std::vector<Link> links;
  auto old = links_.begin();
  for (size_t i = 0; i < hulls_a.size(); ++i) {
    const btVector3 center = step.a_to_b * hulls_a[i].center;
    for (size_t j = 0; j < hulls_b.size(); ++j) {
      const float apart = hulls_a[i].radius + hulls_b[j].radius + range;
      if (center.distance2(hulls_b[j].center) > apart * apart) continue;
      const std::pair hulls{i, j};
      while (old != links_.end() && old->hulls < hulls) ++old;
      links.push_back(old != links_.end() && old->hulls == hulls ? std::move(*old) : Link{hulls});
    }
  }
  links_ = std::move(links);
}

void PairTest::measure(Link& link, const Step& step, std::vector<Contact>& contacts) const {
  const Hull& hull = a_.piece().hulls[link.hulls.first];
  float gap = 0;
  float seam = ignored;
  if (b_.is_ground()) {
    ground_contacts(hull, step.a_to_b, b_.ground(), step.slack + step.closing.length(), contacts);
    for (const Contact& contact : contacts) gap = std::min(gap, contact.gap);
  } else {
    const HullPair pair{hull, b_.piece().hulls[link.hulls.second], step.a_to_b};
    Separation& separation = link.separation;
    const auto reach = [&] {
      return step.slack + std::max(-step.closing.dot(separation.axis), 0.0F);
    };
    update_separation(pair, is_new_ ? step.slack + step.closing.length() : reach(), separation);
    hull_contacts(pair, separation, reach(), contacts);
    gap = separation.gap;
    seam = deepest_seam * std::min(pair.a.radius, pair.b.radius);
  }
  // Pairs are made before they can touch, so a new one overlaps only where the model does.
  if (is_new_) link.allowance = -gap > seam ? ignored : -gap;
  if (link.allowance == ignored && gap < 0) {
    contacts.clear();
  } else {
    link.allowance = std::max(std::min(link.allowance, -gap), 0.0F);
  }
}

void PairTest::set_contacts(Link& link, std::span<const Contact> contacts, const Step& step) const {
  if (contacts.empty()) {
    link.manifold.reset();
    return;
  }
  if (!link.manifold)
    link.manifold =
        std::make_unique<btPersistentManifold>(&a_, &b_, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
  btPersistentManifold& manifold = *link.manifold;
  const std::span old_points(&manifold.getContactPoint(0),
                             static_cast<size_t>(manifold.getNumContacts()));
  std::array<btVector3, most_contacts> on_a;
  std::array<Impulse, most_contacts> impulses;
  for (size_t i = 0; i < contacts.size(); ++i) {
    on_a[i] = step.a_to_b.invXform(contacts[i].on_b + contacts[i].normal * contacts[i].gap);
    impulses[i] = take_impulse(old_points, on_a[i]);
  }
  const float friction =
      b_.is_ground() ? b_.getFriction() : std::sqrt(a_.getFriction() * b_.getFriction());
  manifold.setNumContacts(static_cast<int>(contacts.size()));
  for (size_t i = 0; i < contacts.size(); ++i) {
    btManifoldPoint& point = manifold.getContactPoint(static_cast<int>(i));
    point = btManifoldPoint(on_a[i], contacts[i].on_b,
                            b_.getWorldTransform().getBasis() * contacts[i].normal, 0);
    point.m_contactPointFlags = BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
    point.m_combinedFriction = friction;
    point.m_appliedImpulse = impulses[i].push;
    point.m_lateralFrictionDir1 = impulses[i].friction;  // set_friction shares it between its axes
    point.m_appliedImpulseLateral1 = 1;
  }
}

void PairTest::place_contacts(Link& link, const Step& step) const {
  for (int i = 0; i < link.manifold->getNumContacts(); ++i) {
    btManifoldPoint& point = link.manifold->getContactPoint(i);
    if (!b_.is_ground())
      point.m_normalWorldOnB = b_.getWorldTransform().getBasis() * link.separation.axis;
    point.m_positionWorldOnA = a_.getWorldTransform() * point.m_localPointA;
    point.m_positionWorldOnB = b_.getWorldTransform() * point.m_localPointB;
    const float gap =
        (point.m_positionWorldOnA - point.m_positionWorldOnB).dot(point.m_normalWorldOnB);
    point.m_distance1 = gap < 0 ? std::min(gap + link.allowance, 0.0F) : gap;
    const btVector3 velocity =
        a_.getVelocityInLocalPoint(point.m_positionWorldOnA - a_.getCenterOfMassPosition()) -
        b_.getVelocityInLocalPoint(point.m_positionWorldOnB - b_.getCenterOfMassPosition());
    set_friction(point, velocity, impulse_of(point).friction);
    set_bounce(point, velocity, a_, std::max(a_.getRestitution(), b_.getRestitution()),
               step.seconds);
  }
}

void PairTest::getAllContactManifolds(btManifoldArray& manifolds) {
  for (const Link& link : links_) {
    if (link.manifold) manifolds.push_back(link.manifold.get());
  }
}

}  // namespace vatbake::sim
