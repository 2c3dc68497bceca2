#include <nlohmann/json.hpp>

#include "io/image/picture.h"
#include "io/model/reader.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
io::Bytes raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

io::Bytes red_png() {
  return io::encode_png({1, 1, {{255, 0, 0, 255}}});
}

struct Import : testing::Test {
  Scratch scratch;
  Notes notes;
  /// One triangle in the XY plane that faces +Z.
  io::Bytes buffer = raw<float>({0, 0, 0, 1, 0, 0, 0, 2, 0});
  Json gltf = Json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "one", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0}], "buffers": [{"uri": "a%20b.bin"}]})");

  Model read(const io::Path& name, const io::Bytes& bytes, const io::ReadOptions& options = {}) {
    return read_model(scratch.write(name, bytes), notes, options).model;
  }

  Model read_gltf() {
    scratch.write("a b.bin", buffer);
    gltf["buffers"][0]["byteLength"] = gltf["bufferViews"][0]["byteLength"] = buffer.size();
    return read("model.gltf", gltf.dump());
  }

  std::string gltf_error() {
    return error_of([&] { return read_gltf(); });
  }
};

TEST_F(Import, InstancesArePlacedAndMirroredOnesFaceTheRightWay) {
  gltf["nodes"] = Json::parse(
      R"([{"children": [1, 2], "translation": [0, 5, 0]}, {"mesh": 0}, {"mesh": 0, "scale": [-3, 1, 1]}])");
  const std::vector<Part> parts = parts_of(read_gltf());
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(bounds_of(parts), Box3({-3, 5, 0}, {1, 7, 0}));
  EXPECT_THAT(area_vector(corners_of(parts[1].mesh, parts[1].mesh.triangles[0])),
              IsNear(Vec3(0, 0, 3), 1e-9));
  EXPECT_EQ(parts[1].mesh.normals[0], Vec3f(0, 0, 1));
}

TEST_F(Import, GpuInstancesBecomeNodes) {
  gltf["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 0;
  const std::vector<Part> parts = parts_of(read_gltf());
  EXPECT_EQ(parts.size(), 3);
  EXPECT_EQ(bounds_of(parts).max, Vec3(2, 4, 0));
}

TEST_F(Import, QuantisedPositionsAreDecoded) {
  buffer = raw<int16_t>({0, 0, 0, 0, 32767, 0, 0, 0, 0, -32768, 0, 0});
  gltf["extensionsRequired"] = {"KHR_mesh_quantization"};
  gltf["accessors"][0].update({{"componentType", 5122}, {"normalized", true}});
  gltf["bufferViews"][0]["byteStride"] = 8;
  EXPECT_EQ(bounds_of(parts_of(read_gltf())), Box3({0, -1, 0}, {1, 0, 0}));
}

TEST_F(Import, StripsAndSparseAccessorsAreExpanded) {
  buffer += raw<float>({0, 0, 0, 1, 2, 0}) + raw<uint32_t>({3});
  gltf["meshes"][0]["primitives"][0]["mode"] = 5;
  gltf["accessors"][0].update(Json::parse(R"({"count": 4, "sparse": {"count": 1,
    "indices": {"bufferView": 0, "byteOffset": 60, "componentType": 5125}, "values": {"bufferView": 0, "byteOffset": 48}}})"));
  const Mesh mesh = read_gltf().meshes.at(0);
  ASSERT_EQ(mesh.triangles.size(), 2);
  for (const Triangle& triangle : mesh.triangles)
    EXPECT_EQ(area_vector(corners_of(mesh, triangle)), Vec3(0, 0, 1));
}

TEST_F(Import, BrokenGltfNamesItsCause) {
  const Json sound = gltf;
  const std::vector<std::tuple<std::string, Json, std::string>> cases{
      {"/accessors/0/count", 4, "runs past its data"},
      {"/nodes/0/mesh", 9, "mesh 9"},
      {"/nodes/0/children", {0}, "do not form a tree"},
      {"/extensionsRequired", {"ACME_magic"}, "ACME_magic"},
      {"/buffers/0/uri", "lost.bin", "needs lost.bin"},
      {"/asset/version", "1.0", "not glTF 2.0"}};
  for (const auto& [path, value, cause] : cases) {
    gltf = sound;
    gltf[Json::json_pointer(path)] = value;
    EXPECT_THAT(gltf_error(), AllOf(HasSubstr("model.gltf: "), HasSubstr(cause)));
  }
  gltf = sound;
  buffer = raw<float>({0, 0, 0, 1, NAN, 0, 0, 2, 0});
  EXPECT_THAT(gltf_error(), HasSubstr("\"one\" has a vertex that is not a number"));
}

TEST_F(Import, TooDeepATreeIsRefused) {
  gltf["nodes"] = Json::array();
  for (int i = 1; i <= 1000; ++i) gltf["nodes"].push_back({{"children", {i}}});
  gltf["nodes"].push_back({{"mesh", 0}});
  EXPECT_THAT(gltf_error(), HasSubstr("1001 levels of nodes is over the limit of 1000"));
}

TEST_F(Import, MaterialsSurviveAGlbWithTheirExtensions) {
  scratch.write("Textures/Red.png", red_png());
  gltf.update(Json::parse(R"({"images": [{"uri": "textures/red.PNG"}, {"uri": "lost.png"}],
    "samplers": [{"wrapS": 33071, "magFilter": 9728}], "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
    "materials": [{"name": "paint", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "normalTexture": {"index": 0, "scale": 2}, "emissiveTexture": {"index": 1},
      "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 0.75, "clearcoatTexture": {"index": 0, "texCoord": 1,
        "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}}}}]})"));
  gltf["meshes"][0]["primitives"][0]["material"] = 0;
  const Model source = read_gltf();
  EXPECT_THAT(note_of(notes, "missing_images").message, HasSubstr("lost.png"));

  const Palette palette = read("again.vrm", glb_of(parts_of(source), source.palette)).palette;
  const Material& paint = palette.materials.at(0);
  EXPECT_EQ(palette.images.at(0).bytes, red_png());
  EXPECT_TRUE(paint.double_sided && paint.alpha_mode == "MASK" && paint.metallic == 1);
  ASSERT_EQ(paint.maps.size(), 2);
  EXPECT_EQ(paint.maps[0].slot, "/extensions/KHR_materials_clearcoat/clearcoatTexture");
  EXPECT_EQ(paint.maps[0].uv_set, 1);
  EXPECT_EQ(paint.maps[0].scale, Vec2(2, 3));
  EXPECT_EQ(paint.maps[1].sampler.wrap_u, Sampler::clamp);
  EXPECT_THAT(paint.other_json, AllOf(HasSubstr("\"clearcoatFactor\":0.75"),
                                      HasSubstr("\"alphaCutoff\":0.25"), HasSubstr("\"scale\":2")));
}

TEST_F(Import, EveryAttributeSurvivesAGlb) {
  Mesh mesh = samples::tinted(samples::box(Vec3(0), Vec3(1)), {0.25, 0.5, 1});
  for (const Vec3f& normal : mesh.normals)
    mesh.tangents.emplace_back(normal.y, normal.z, normal.x, -1);
  mesh.uv_sets.emplace_back(24, Vec2f(0.125F));
  const Mesh again = read("box.GLB", glb_of({{"box", mesh}})).meshes.at(0);
  EXPECT_EQ(again.positions, mesh.positions);
  EXPECT_EQ(again.normals, mesh.normals);
  EXPECT_EQ(again.tangents, mesh.tangents);
  EXPECT_EQ(again.uv_sets, mesh.uv_sets);
  EXPECT_EQ(again.color_sets, mesh.color_sets);
}

const std::string obj_triangle = "v 0 0 0\nv 1 0 0\nv 0 0 2\nvt 0 0.25\nf -3/1 -2/1 -1/1\n";

TEST_F(Import, EachObjObjectIsOneNodeWhateverItsNameAndGroups) {
  const std::string text = "o red brick\ng a\n" + obj_triangle + "g b\n" + obj_triangle +
                           "o empty\no tile\n" + obj_triangle + "o red brick\n" + obj_triangle;
  const std::vector<Part> parts = parts_of(read("wall.obj", text));
  EXPECT_THAT(names_of(parts), ElementsAre("red brick", "tile", testing::StartsWith("red brick.")));
  EXPECT_EQ(parts.at(0).mesh.triangles.size(), 2);
}

TEST_F(Import, ObjTakesScaleAxisAndAnImageWithAWindowsPath) {
  scratch.write("red.png", red_png());
  scratch.write("wall.mtl", "newmtl paint\nKd 0.5 0.5 0.5\nmap_Kd C:\\Users\\art\\red.png\n");
  const Model model =
      read("wall.obj", "mtllib wall.mtl\nusemtl paint\n" + obj_triangle, {0.5, io::UpAxis::z});
  const Mesh mesh = parts_of(model).at(0).mesh;
  EXPECT_EQ(bounds_of(mesh.positions), Box3(Vec3(0), {0.5, 1, 0}));
  EXPECT_EQ(mesh.uv_sets.at(0)[0], Vec2f(0, 0.75F));
  const Material& paint = model.palette.materials[mesh.triangles[0].material];
  EXPECT_EQ(model.palette.images.at(paint.maps.at(0).image).name, "red");
}

TEST_F(Import, BrokenObjNamesItsLine) {
  const auto error = [&](const std::string& text) {
    return error_of([&] { return read("wall.obj", text); });
  };
  EXPECT_THAT(error("o brick_17\nv 0 nan 0\n" + obj_triangle),
              HasSubstr("line 2: \"brick_17\" has a vertex that is not a number"));
  EXPECT_THAT(error("v 0,5 0 0\n" + obj_triangle), HasSubstr("(0,5)"));
  EXPECT_THAT(error(obj_triangle + "f 1 2"), HasSubstr("line 6 stops short"));
  EXPECT_THAT(error(obj_triangle + "v 1 2 3.1"), HasSubstr("cut short"));
  EXPECT_THAT(error("Dear diary\n"), HasSubstr("has no faces"));
}

TEST_F(Import, BvhGainsNoDummyMesh) {
  const Model model =
      read("walk.bvh",
           "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition "
           "Zrotation Xrotation Yrotation\n"
           "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.03\n0 0 0 0 0 0\n");
  EXPECT_EQ(model.nodes.at(0).name, "hips");
  EXPECT_TRUE(parts_of(model).empty());
}

TEST_F(Import, FilesThatAreNotModelsSayWhatTheyAre) {
  EXPECT_THAT(error_of([&] { return read("a.blend", "BLENDER-v304"); }),
              HasSubstr("Export glb or FBX"));
  EXPECT_THAT(
      error_of([&] { return read("a.fbx", "version https://git-lfs.github.com/spec/v1\n"); }),
      HasSubstr("git lfs pull"));
  EXPECT_THAT(error_of([&] { return read("a.png", red_png()); }), HasSubstr("is not a model"));
}

TEST_F(Import, AGlbCutAnywhereIsRefused) {
  const io::Bytes whole = glb_of(blocks(1, 1, 1));
  for (size_t size = 1; size < whole.size(); size += 37) {
    EXPECT_THAT(error_of([&] { return read("a.glb", whole.substr(0, size)); }),
                HasSubstr("cut short"))
        << size;
  }
}

}  // namespace
}  // namespace vatbake::test
