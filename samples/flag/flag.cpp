#include "samples/figure.h"
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {

Model flag() {
  enum : uint32_t { field, cross, wood, brass };
  const Mesh cloth = grid(
      49, 31, [](const Vec2& uv) { return Vec3(0.035 + 1.6 * uv.x, 2.4 - uv.y, 0); },
      [](const Vec2& uv) {
        return std::abs(uv.x - 0.354) < 0.0625 || std::abs(uv.y - 0.5) < 0.1 ? cross : field;
      });
  Mesh pole = limb_mesh({0, 0.01, 0}, {0, 2.46, 0}, {0.035, 0.028}, wood);
  append(pole, limb_mesh({0, 2.46, 0}, {0, 2.54, 0}, {0.045, 0.045}, brass));
  return model_of({{"flag", cloth}, {"pole", pole}},
                  {{{.name = "field", .base_color = {0.04, 0.22, 0.14, 1}, .double_sided = true},
                    {.name = "cross", .base_color = {0.9, 0.78, 0.45, 1}, .double_sided = true},
                    {"wood", {0.3, 0.18, 0.09, 1}},
                    {"brass", {0.9, 0.58, 0.08, 1}}}});
}

}  // namespace vatbake::samples
