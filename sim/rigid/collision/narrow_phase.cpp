#include "sim/rigid/collision/narrow_phase.h"

#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>

#include "sim/core/parallel.h"
#include "sim/rigid/collision/pair_test.h"

namespace vatbake::sim {

void NarrowPhase::dispatchAllCollisionPairs(btOverlappingPairCache* cache,
                                            const btDispatcherInfo& info,
                                            btDispatcher* /*dispatcher*/) {
  btBroadphasePairArray& pairs = cache->getOverlappingPairArray();
  parallel_for(static_cast<size_t>(pairs.size()), 128, [&](size_t i) {
    btBroadphasePair& pair = pairs[static_cast<int>(i)];
    if (pair.m_algorithm == nullptr) {
      const PieceBody* a = &PieceBody::of(*pair.m_pProxy0);
      const PieceBody* b = &PieceBody::of(*pair.m_pProxy1);
      if (a->is_ground()) std::swap(a, b);
      pair.m_algorithm =
          new (allocateCollisionAlgorithm(sizeof(PairTest))) PairTest(*a, *b, unmoved);
    }
    pair.m_algorithm->processCollision(nullptr, nullptr, info, nullptr);
  });
  m_manifoldsPtr.resize(0);
  for (int i = 0; i < pairs.size(); ++i)
    pairs[i].m_algorithm->getAllContactManifolds(m_manifoldsPtr);
}

}  // namespace vatbake::sim
