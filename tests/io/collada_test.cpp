#include "tests/support/imports.h"

namespace vatbake::test {
namespace {

using Collada = Importing;

/// Two triangles called "Twin", at -3 and 3 along X. The second rises by 2 in a second.
constexpr const char* twins = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 1 0</float_array>
    <technique_common><accessor source="#pa" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
  </source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_animations><animation id="rise">
  <source id="t"><float_array id="ta" count="2">0 1</float_array><technique_common>
    <accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common>
  </source>
  <source id="y"><float_array id="ya" count="2">0 2</float_array><technique_common>
    <accessor source="#ya" count="2"><param name="Y" type="float"/></accessor></technique_common>
  </source>
  <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#y"/>
  </sampler>
  <channel source="#s" target="right/move.Y"/>
</animation></library_animations>
<library_visual_scenes><visual_scene id="scene">
  <node id="left" name="Twin"><translate sid="move">-3 0 0</translate>
    <instance_geometry url="#g"/></node>
  <node id="right" name="Twin"><translate sid="move">3 0 0</translate>
    <instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>)";

TEST_F(Collada, KeysMoveTheirOwnNodeAndNotItsNamesake) {
  const Model model = read(scratch.write("twins.dae", twins));
  const std::vector<Mat4> world = world_transforms(model, model.clips.at(0), 1);
  EXPECT_THAT(world.at(1).translation(), IsNear(Vec3(-3, 0, 0), 1e-6));
  EXPECT_THAT(world.at(2).translation(), IsNear(Vec3(3, 2, 0), 1e-6));
  EXPECT_EQ(model.nodes[2].name, "Twin");
}

}  // namespace
}  // namespace vatbake::test
