// Every force that a collapse can have.
#pragma once

#include <tuple>

#include "sim/collapse/air.h"
#include "sim/collapse/bearing.h"
#include "sim/collapse/blasts.h"
#include "sim/collapse/colliders.h"
#include "sim/collapse/felling.h"
#include "sim/collapse/foliage.h"
#include "sim/collapse/glue.h"
#include "sim/collapse/impact_release.h"
#include "sim/collapse/projectiles.h"
#include "sim/collapse/removal.h"
#include "sim/collapse/support.h"
#include "sim/collapse/sweep.h"

namespace vatbake::sim {

/// They act in this order in each step.
using ForceSettings =
    std::tuple<ColliderMotion, FoliageRiding, SweepSettings, RemovalSettings, FellingSettings,
               BlastSettings, ProjectileSettings, SupportSettings, ImpactReleaseSettings,
               GlueSettings, AirSettings, StructureSettings>;

}  // namespace vatbake::sim
