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
      {"direction", blast.direction, or_none(direction()),
       "Aims the blast. It then throws pieces mostly this way, and reaches only those within its "
       "cone."},
      {"cone", blast.cone, number(1, 180, degrees),
       "For a blast with a direction, the angle from that to the side of its cone. 180 reaches all "
       "round."},
      {"chaos", blast.chaos, number(0, 3),
       "How much it scatters and spins what it throws. 0 is none, and 1 is natural."},
      {"only", blast.only, or_none(choice<MadeOf>(made_of_names())),
       "It acts only on pieces that are made of this, such as the glass of a window."},
  };
}

std::optional<double> speed_at(const Blast& blast, const Vec3& point) {
  const double distance = (point - blast.position).length();
  if (distance >= blast.radius) return std::nullopt;
  if (blast.direction && blast.direction->normalized().dot(point - blast.position) <
                             distance * std::cos(blast.cone) - 1e-9)
    return std::nullopt;
  return blast.speed * std::pow(1 - distance / blast.radius, blast.falloff);
}

Vec3 way_at(const Blast& blast, const Vec3& point) {
  const Vec3 outward = (point - blast.position).normalized();
  return blast.direction ? (blast.direction->normalized() + outward * 0.3).normalized() : outward;
}

}  // namespace vatbake::sim
