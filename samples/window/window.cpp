// A casement window: a wooden frame with a cross bar, four clear panes, a stone sill and an iron
// latch.
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {

Model window() {
  enum Made : uint32_t { painted_wood, glass, stone, iron };
  Mesh frame;
  for (const double x : {-0.7, 0.62})
    append(frame, box({x, 0.1, -0.05}, {x + 0.08, 1.9, 0.05}, painted_wood));
  for (const double y : {0.1, 1.82})
    append(frame, box({-0.62, y, -0.045}, {0.62, y + 0.08, 0.045}, painted_wood));
  append(frame, box({-0.02, 0.18, -0.025}, {0.02, 1.82, 0.025}, painted_wood));
  Mesh panes;
  for (const double x : {-0.62, 0.02}) {
    append(frame, box({x, 1.28, -0.02}, {x + 0.6, 1.32, 0.02}, painted_wood));
    append(panes, box({x, 0.18, -0.004}, {x + 0.6, 1.28, 0.004}, glass));
    append(panes, box({x, 1.32, -0.004}, {x + 0.6, 1.82, 0.004}, glass));
  }
  return model_of({{"frame", frame},
                   {"panes", panes},
                   {"sill", box({-0.82, 0, -0.1}, {0.82, 0.1, 0.18}, stone)},
                   {"latch", box({-0.015, 0.8, 0.025}, {0.015, 0.98, 0.06}, iron)}},
                  {{{"painted_wood", {0.1, 0.26, 0.2, 1}},
                    {.name = "glass",
                     .base_color = {0.6, 0.82, 0.95, 0.45},
                     .roughness = 0.1,
                     .alpha_mode = "BLEND"},
                    {"stone", {0.45, 0.43, 0.38, 1}},
                    {"iron", {0.05, 0.05, 0.06, 1}}}});
}

}  // namespace vatbake::samples
