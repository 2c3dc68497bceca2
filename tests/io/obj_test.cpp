#include "io/image/picture.h"
#include "io/obj/text.h"
#include "tests/support/imports.h"

namespace vatbake::test {
namespace {

using testing::HasSubstr;

const std::string painted_triangle = "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

io::Bytes in_utf16(std::string_view text) {
  io::Bytes bytes = "\xFF\xFE";
  for (const char letter : text) bytes += {letter, '\0'};
  return bytes;
}

struct Obj : Importing {
  Material material_from(const io::Bytes& library,
                         const io::Bytes& model = "mtllib a.mtl\n" + painted_triangle) {
    scratch.write("a.mtl", library);
    return first_material(read(scratch.write("a.obj", model)));
  }
};

TEST_F(Obj, TextReadsTheSameHoweverItWasSaved) {
  const std::string library = "newmtl m\nKd 1 0 0\nmap_Ke e.png\n";
  const std::string model = "mtllib a.mtl\n" + painted_triangle;
  scratch.write("my a.mtl", library);
  for (const auto& [its_library, its_model] :
       {std::pair(in_utf16(library), model),
        {library, in_utf16(model)},
        {"\xEF\xBB\xBF" + library, "\xEF\xBB\xBF" + model},
        {"  newmtl m\r\n\tKd 1 0 0\r\n\tmap_Ke e.png", model},
        {"", "mtllib \"my a.mtl\"\n" + painted_triangle}}) {
    const Material material = material_from(its_library, its_model);
    EXPECT_EQ(material.base_color, Vec4f(1, 0, 0, 1));
    EXPECT_NE(find_map(material, slot::emissive), nullptr);
    EXPECT_EQ(material.emissive, Vec3f(1));
  }
}

/// 7,000 squares in a row, each an object: over a megabyte, and so read in sections.
std::string many_squares(const std::function<std::string(int)>& faces) {
  std::string text;
  for (int i = 0; i < 7000; ++i) {
    text += fmt::format("o square\nv {0} 0 0\nv {0} 1 0\nv {0} 1 1\nv {0} 0 1\n", i);
    text += fmt::format("vt {} 0\nvn 1 0 0\n# {:60}\n", i, "");
    if (i % 3000 == 1000) text += fmt::format("usemtl paint {}\n", i);
    text += faces(i);
  }
  return text;
}

TEST_F(Obj, ALargeFileOfManyObjectsKeepsEachOnesVerticesAndMaterial) {
  const auto square = [](int first, int other) {
    return fmt::format("f {1}/{0}/{0} {2}/{0}/{0} {3}/{0}/{0} {4}/{0}/{0}\n", other, first,
                       first + 1, first + 2, first + 3);
  };
  const std::string counted = many_squares([&](int i) { return square(4 * i + 1, i + 1); });
  const std::string relative = many_squares([&](int) { return square(-4, -1); });
  const std::string sharing = counted + "l 1 2\n";  // the last object uses the first's vertices
  for (const std::string& text : {counted, relative, sharing}) {
    EXPECT_EQ(io::tidy_obj(text, 2, notes).sections.size(), text == sharing ? 1 : 2);
    const Model model = read(scratch.write("row.obj", text));
    const std::vector<Part> parts = parts_of(model);
    ASSERT_EQ(parts.size(), 7000);
    for (size_t i = 0; i < parts.size(); ++i) {
      const Mesh& mesh = parts[i].mesh;
      const auto x = static_cast<double>(i);
      ASSERT_EQ(parts[i].name, i == 0 ? "square" : fmt::format("square.{}", i));
      ASSERT_EQ(bounds_of(mesh.positions), Box3({x, 0, 0}, {x, 1, 1}));
      ASSERT_EQ(mesh.uv_sets.at(0).at(0).x, x);
      ASSERT_EQ(model.palette.materials.at(mesh.triangles.at(1).material).name,
                i < 1000 ? "DefaultMaterial" : fmt::format("paint {}", i < 4000 ? 1000 : 4000));
    }
  }
}

TEST_F(Obj, AFaultLateInALargeFileHasItsLineAndObject) {
  const std::string text = many_squares([](int) { return "f -1 -2 -3\n"; });
  scratch.write("row.obj", text + "v 1 x 1\nf 1 2 3\n");
  EXPECT_THAT(
      scratch.run("inspect row.obj").err,
      HasSubstr(fmt::format("line {}: \"square.6999\"", std::ranges::count(text, '\n') + 1)));
}

TEST_F(Obj, AMissingLibraryIsNamed) {
  material_from("", "mtllib lost.mtl\n" + painted_triangle);
  EXPECT_THAT(note_of(notes, "missing_materials").message, HasSubstr("lost.mtl"));
}

TEST_F(Obj, MapsKeepTheirTiling) {
  for (const char* options : {"-s 4 4 1 -o 0.5 0 0", "-o 0.5 -s 4 4"}) {
    const TextureMap map =
        material_from(fmt::format("newmtl m\nmap_Kd {} t.png\n", options)).maps.at(0);
    EXPECT_EQ(map.scale, Vec2(4));
    EXPECT_EQ(map.offset, Vec2(0.5, 1 - 4));  // glTF's v runs down
  }
  EXPECT_EQ(first_material(read("bl_material.obj")).maps.at(0).scale, Vec2(4));
}

TEST_F(Obj, RoughnessAndMetalMapsBecomeGreenAndBlue) {
  scratch.write("rough.png", io::encode_png({1, 1, {{10, 10, 10, 255}}}));
  scratch.write("metal.png", io::encode_png({1, 1, {{200, 200, 200, 255}}}));
  material_from("newmtl m\nmap_Pr rough.png\nmap_Pm metal.png\n");
  const Model model = read("a.obj");
  EXPECT_EQ(first_material(model).maps.at(0).slot, slot::metallic_roughness);
  EXPECT_THAT(io::decode_picture(model.palette.images.at(0).bytes).value().pixels.at(0),
              testing::ElementsAre(255, 10, 200, 255));
}

TEST_F(Obj, ATextureIsFoundInASiblingFolder) {
  scratch.write("Textures/wall.png", io::read_file(scratch / "t.png"));
  scratch.write("models/a.mtl", "newmtl m\nmap_Kd D:\\art\\wall.png\n");
  const Model model = read(scratch.write("models/a.obj", "mtllib a.mtl\n" + painted_triangle));
  EXPECT_EQ(model.palette.images.at(0).name, "wall");
  std::filesystem::rename(scratch / "Textures", scratch / "sourceimages");
  EXPECT_EQ(read("models/a.obj").palette.images.size(), 1);
}

TEST_F(Obj, VertexColoursAreSrgbAndMayHaveAlpha) {
  const Model model = read(scratch.write(
      "a.obj", "v 0 0 0 0.5 0 1 1\nv 1 0 0 0.5 0 1 1\nv 0 1 0 0.5 0 1 1\nf 1 2 3\nl 1 2"));
  EXPECT_THAT(xyz(model.meshes.at(0).color_sets.at(0)[0]), IsNear(Vec3(0.214, 0, 1), 1e-3));
}

TEST_F(Obj, ASequencesPartsMayTouchAndThenPart) {
  const auto write_frame = [&](int frame, const char* faces) {
    scratch.write(fmt::format("split_{}.obj", frame),
                  fmt::format("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 {0}\nv 1 1 {0}\nv 0 1 {0}\n{1}",
                              frame - 1, faces));
  };
  for (int frame = 1; frame <= 3; ++frame) write_frame(frame, "f 1 2 3\nf 4 5 6\n");
  const Motion motion = motion_of("pack split_1.obj");
  std::vector<double> rises;
  for (size_t i = 0; i < motion.pivots.size(); ++i) rises.push_back(motion.at(i, 2).offset.z);
  EXPECT_THAT(rises, testing::UnorderedElementsAre(0, 0, 0, 2, 2, 2));
  write_frame(3, "f 1 2 3\nf 2 5 6\n");
  EXPECT_THAT(scratch.run("pack split_1.obj -o out").err, HasSubstr("joined differently"));
}

TEST_F(Obj, ASequencesQuadKeepsItsVerticesWhenItCavesIn) {
  for (const auto& [frame, corner] : {std::pair(1, "4 0"), {2, "1 3"}})
    scratch.write(fmt::format("quad_{}.obj", frame),
                  fmt::format("v 0 0 0\nv {} 0\nv 4 4 0\nv -4 8 0\nvn 0 0 1\n"
                              "f 1//1 2//1 3//1 4//1\n",
                              corner));
  const Motion motion = motion_of("pack quad_1.obj");
  ASSERT_EQ(motion.pivots.size(), 4);
  for (size_t i = 0; i < 4; ++i) {
    const bool moves = motion.pivots[i] == Vec3(4, 0, 0);
    EXPECT_THAT(motion.at(i, 1).offset, IsNear(moves ? Vec3(-3, 3, 0) : Vec3(0), 1e-3));
  }
}

TEST_F(Obj, ASolidWithBackFacesIsOneSolid) {
  std::string text = "v 0 0 0\nv 0 0 2\nv 0 2 0\nv 0 2 2\nv 2 0 0\nv 2 0 2\nv 2 2 0\nv 2 2 2\n";
  for (const auto& [a, b, c, d] : std::vector<std::array<int, 4>>{
           {1, 2, 4, 3}, {5, 7, 8, 6}, {1, 5, 6, 2}, {3, 4, 8, 7}, {1, 3, 7, 5}, {2, 6, 8, 4}})
    text += fmt::format("f {0} {1} {2} {3}\nf {3} {2} {1} {0}\n", a, b, c, d);
  scratch.write("crate.obj", text);
  run("fracture crate.obj -o cut.glb --pieces 5");
  EXPECT_NEAR(volume_of(merged(parts_of(read("cut.glb")))), 8, 1e-4);
}

}  // namespace
}  // namespace vatbake::test
