#include "sim/fields/blast.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {

Settings settings_of(Blast& blast) {
  using namespace codec;
  return {
      {"time", blast.time, number(0, an_hour, seconds), "When the blast goes off."},
      {"position", blast.position, vec3(-far, far, metres), "The centre of the blast."},
      {"speed", blast.speed, number(-1e4, 1e4, metres_a_second),
       "How fast it throws a piece at its centre. A negative speed pulls pieces in."},
      {"radius", blast.radius, number(1e-6, far, metres), "How far the blast reaches."},
      {"falloff", blast.falloff, number(0, 10),
       "How it weakens toward its radius: 0 not at all, 1 evenly, and more keeps it to the "
       "centre."},
      {"frees", blast.frees, boolean(),
       "Whether it frees held pieces. If not, it only throws those that are free already."},
  };
}

std::optional<double> speed_at(const Blast& blast, const Vec3& point) {
  const double distance = (point - blast.position).length();
  if (distance >= blast.radius) return std::nullopt;
  return blast.speed * std::pow(1 - distance / blast.radius, blast.falloff);
}

}  // namespace vatbake::sim
