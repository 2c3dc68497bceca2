#include "sim/fracture/patterns/pattern.h"

#include "sim/core/assert.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {

Settings settings_of(PatternSettings& pattern) {
  using namespace codec;
  const Settings own{
      {"at", pattern.at, or_auto(vec3(-far, far, metres)),
       "Where the model is hit. Glass cracks in rays and rings round this point, and other pieces "
       "are smaller near it. By default glass is hit in its middle."},
      {"brick.size", pattern.brick_size, or_auto(vec2(1e-3, far, metres)),
       "The length and the height of one brick, with its mortar. Set it to match a brick texture. "
       "By default a piece has about six bricks."},
  };
  return joined({own, settings_of(pattern.scatter)});
}

Pattern pattern_for(MadeOf kind, const PatternInput& input) {
  VATBAKE_ASSERT(!input.shells.empty() && input.count > 0);
  switch (kind) {
    case MadeOf::brick:
      return brick_pattern(input);
    case MadeOf::wood:
      return wood_pattern(input);
    case MadeOf::glass:
      return glass_pattern(input);
    default:
      return stone_pattern(input, kind == MadeOf::stone ? input.settings.scatter.variety : 0);
  }
}

}  // namespace vatbake::sim
