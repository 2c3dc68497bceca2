#include "sim/rigid/broad_phase.h"

#include <algorithm>
#include <array>

#include "sim/rigid/piece_body.h"
#include "sim/rigid/tolerances.h"
#include "sim/scene/parallel.h"

namespace vatbake::sim {
namespace {

/// A box with the sweep's axis first.
struct Entry {
  std::array<float, 3> low;
  std::array<float, 3> high;
  int handle;
  bool is_moving;
};

bool overlap_across(const Entry& a, const Entry& b) {
  // One comparison, as four branches that each go either way cost several times as much.
  return std::max(std::max(a.low[1] - b.high[1], b.low[1] - a.high[1]),
                  std::max(a.low[2] - b.high[2], b.low[2] - a.high[2])) <= 0;
}

}  // namespace

void BroadPhase::calculateOverlappingPairs(btDispatcher* dispatcher) {
  drop_parted_pairs(dispatcher);

  const int x = widest_axis();
  const int y = (x + 1) % 3;
  const int z = (x + 2) % 3;
  std::vector<Entry> entries;
  entries.reserve(static_cast<size_t>(m_numHandles));
  for (int i = 0; i < m_numHandles; ++i) {
    const btVector3& low = m_pHandles[i].m_aabbMin;
    const btVector3& high = m_pHandles[i].m_aabbMax;
    entries.push_back({{low[x], low[y], low[z]},
                       {high[x], high[y], high[z]},
                       i,
                       PieceBody::of(m_pHandles[i]).is_moving()});
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.low[0]; });

  new_partners_.resize(entries.size());
  parallel_for(entries.size(), 64, [&](size_t i) {
    const Entry a = entries[i];
    new_partners_[i].clear();
    for (const Entry& b : std::span(entries).subspan(i + 1)) {
      if (b.low[0] > a.high[0]) break;
      if (!overlap_across(a, b) || !(a.is_moving || b.is_moving)) continue;
      btBroadphaseProxy* other = &m_pHandles[b.handle];
      if (m_pairCache->findPair(&m_pHandles[a.handle], other) == nullptr)
        new_partners_[i].push_back(other);
    }
  });
  for (size_t i = 0; i < entries.size(); ++i) {
    for (btBroadphaseProxy* other : new_partners_[i])
      m_pairCache->addOverlappingPair(&m_pHandles[entries[i].handle], other);
  }
}

void BroadPhase::drop_parted_pairs(btDispatcher* dispatcher) {
  btBroadphasePairArray& pairs = m_pairCache->getOverlappingPairArray();
  // Backward, as removal moves the last pair into the hole.
  for (int i = pairs.size(); i-- > 0;) {
    btBroadphaseProxy* a = pairs[i].m_pProxy0;
    btBroadphaseProxy* b = pairs[i].m_pProxy1;
    btVector3 apart = a->m_aabbMin - b->m_aabbMax;
    apart.setMax(b->m_aabbMin - a->m_aabbMax);
    if (std::max({apart.x(), apart.y(), apart.z()}) > tolerance::near)
      m_pairCache->removeOverlappingPair(a, b, dispatcher);
  }
}

int BroadPhase::widest_axis() const {
  Vec3 sum(0);
  Vec3 squares(0);
  for (int i = 0; i < m_numHandles; ++i) {
    const Vec3 middle = from_bullet(m_pHandles[i].m_aabbMin + m_pHandles[i].m_aabbMax);
    sum += middle;
    squares += middle * middle;
  }
  return to_bullet(squares - sum * sum / m_numHandles).maxAxis();
}

}  // namespace vatbake::sim
