// Each test damages a sound bake in one way. Hashes are written after the damage, so that only the
// check in question can notice it.
#include "bake/verify/verify.h"

#include <OpenEXR/ImfRgbaFile.h>

#include <nlohmann/json.hpp>

#include "bake/export/write.h"
#include "tests/support/files.h"
#include "tests/support/motions.h"

namespace vatbake::test {
namespace {

using bake::Status;
using OrderedJson = nlohmann::ordered_json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Verify : testing::Test {
  Scratch scratch;
  io::Path manifest = scratch / "a.vat.json";
  std::vector<Part> pieces = blocks(5, 1, 1);
  bake::Bake baked = packed(pieces, tumbling(pieces, 20));

  void write() const {
    Notes notes;
    EXPECT_FALSE(
        bake::write_bake(baked, OrderedJson::object(), {manifest.parent_path(), "a"}, notes)
            .files.empty());
  }

  void edit_manifest(const std::function<void(OrderedJson&)>& edit) {
    OrderedJson json = OrderedJson::parse(io::read_file(manifest));
    edit(json);
    scratch.write(manifest, json.dump());
  }

  [[nodiscard]] std::vector<std::string> checks_with(Status status) const {
    std::vector<std::string> names;
    for (const bake::Check& check : bake::verify(manifest).checks) {
      if (check.status == status) names.push_back(check.name);
    }
    return names;
  }

  [[nodiscard]] std::vector<std::string> faults_once_written() const {
    write();
    return checks_with(Status::fault);
  }

  void resave_position(Imf::RgbaChannels channels, Imf::Compression compression) {
    baked = packed(pieces, tumbling(pieces, 20), {{bake::Precision::half}});
    write();
    std::vector<Imf::Rgba> pixels;
    for (const Vec4f& texel : baked.position.texels)
      pixels.emplace_back(texel.x, texel.y, texel.z, texel.w);
    Imf::Header header(5, 20);
    header.compression() = compression;
    Imf::RgbaOutputFile file((scratch / "a_position.exr").string().c_str(), header, channels);
    file.setFrameBuffer(pixels.data(), 1, 5);
    file.writePixels(20);
  }
};

TEST_F(Verify, PassesEveryLayoutAndPrecision) {
  for (unsigned bits = 0; bits < 16; ++bits) {
    const auto has = [&](unsigned bit) { return (bits & bit) != 0; };
    baked = packed(pieces, tumbling(pieces, 20),
                   {{has(1) ? bake::Precision::half : bake::Precision::full,
                     has(2) ? bake::Order::piece_rows : bake::Order::frame_rows,
                     has(4) ? 2UL : 4096UL, has(8)}});
    EXPECT_THAT(faults_once_written(), IsEmpty()) << bits;
    EXPECT_THAT(checks_with(Status::warning), IsEmpty()) << bits;
  }
}

TEST_F(Verify, FindsAChangedByte) {
  write();
  io::Bytes bytes = io::read_file(scratch / "a_position.exr");
  bytes[bytes.size() - 4] ^= 1;
  scratch.write("a_position.exr", bytes);
  EXPECT_THAT(checks_with(Status::fault), ElementsAre("hashes"));
}

TEST_F(Verify, FindsAMissingOrTruncatedFile) {
  for (const std::string name : {"a.glb", "a_rotation.exr"}) {
    write();
    scratch.write(name, io::read_file(scratch / name).substr(0, 700));
    EXPECT_THAT(checks_with(Status::fault), ElementsAre("files"));
    std::filesystem::remove(scratch / name);
    EXPECT_THAT(checks_with(Status::fault), ElementsAre("files"));
  }
}

TEST_F(Verify, FindsCompression) {
  resave_position(Imf::WRITE_RGBA, Imf::ZIP_COMPRESSION);
  EXPECT_THAT(checks_with(Status::fault), ElementsAre("hashes", "exr"));
}

TEST_F(Verify, FindsALostAlphaChannel) {
  resave_position(Imf::WRITE_RGB, Imf::NO_COMPRESSION);
  EXPECT_THAT(checks_with(Status::fault), testing::Contains("exr"));
}

TEST_F(Verify, FindsSizesThatDisagree) {
  for (const char* key :
       {"/frames", "/texture/width", "/texture/height", "/texture/rows_per_frame"}) {
    write();
    edit_manifest([&](OrderedJson& json) { json[OrderedJson::json_pointer(key)] = 21; });
    EXPECT_THAT(checks_with(Status::fault), ElementsAre("sizes")) << key;
  }
  baked.rotation.height = 19;
  EXPECT_THAT(faults_once_written(), ElementsAre("sizes"));
}

TEST_F(Verify, FindsANaN) {
  baked.position.at(2, 9).y = NAN;
  EXPECT_THAT(faults_once_written(), ElementsAre("finite"));
}

TEST_F(Verify, FindsALongQuaternion) {
  baked.rotation.at(2, 9) *= 1.01F;
  EXPECT_THAT(faults_once_written(), ElementsAre("rotation"));
}

TEST_F(Verify, FindsAFlippedQuaternion) {
  baked.rotation.at(2, 9) *= -1;
  EXPECT_THAT(faults_once_written(), ElementsAre("rotation"));
}

TEST_F(Verify, FindsACrackBeforeRelease) {
  baked.position.at(4, 2).x = 1e-6F;
  EXPECT_THAT(faults_once_written(), ElementsAre("rest"));
}

TEST_F(Verify, FindsAnUnroundedPivotAndAWrongRestFrame) {
  const Vec4f sound = baked.pieces.at(3, 0);
  for (const Vec4f& damage : {Vec4f(1e-5F, 0, 0, 0), Vec4f(0, 0, 0, -1), Vec4f(0, 0, 0, 100)}) {
    baked.pieces.at(3, 0) = sound + damage;
    EXPECT_THAT(faults_once_written(), ElementsAre("rest"));
  }
}

TEST_F(Verify, FindsTightBounds) {
  baked.manifest.bounds.min.y = bake::played_bounds(baked, false).min.y + 0.001;
  EXPECT_THAT(faults_once_written(), ElementsAre("bounds"));
}

TEST_F(Verify, FindsATriangleInTwoPieces) {
  baked.mesh.uv_sets[1][0] = bake::lookup_uv(1);
  EXPECT_THAT(faults_once_written(), ElementsAre("mesh"));
}

TEST_F(Verify, FindsALookupPastTheLastPiece) {
  std::fill_n(baked.mesh.uv_sets[1].begin(), 4, bake::lookup_uv(5));
  EXPECT_THAT(faults_once_written(), ElementsAre("mesh"));
}

TEST_F(Verify, FindsALookupThatHalfPrecisionBreaks) {
  std::fill_n(baked.mesh.uv_sets[1].begin(), 24, Vec2f(0.99999F / 1024, 0.5F));
  EXPECT_THAT(faults_once_written(), ElementsAre("lookup"));
}

TEST_F(Verify, WarnsOfAJumpAndOfAFastTurn) {
  Motion motion = tumbling(pieces, 20);
  for (size_t frame = 10; frame < 20; ++frame) motion.at(0, frame).offset.x += 5;
  motion.at(1, 19).rotation *= Imath::Quatf(axis_angle({0, 1, 0}, 2.5));
  baked = packed(pieces, motion);
  EXPECT_THAT(faults_once_written(), IsEmpty());
  EXPECT_THAT(checks_with(Status::warning), ElementsAre("jumps", "turns"));
}

TEST_F(Verify, ReportsWhatHalvingCosts) {
  Motion motion{30, 2, std::vector(5, Vec3(0)), std::vector<Placement>(10)};
  motion.at(0, 1).offset.y = -1000.2F;  // halves are 0.5 apart there
  baked = packed(pieces, motion);
  write();
  EXPECT_NEAR(bake::verify(manifest).half_error.value(), 0.2, 1e-4);
  EXPECT_THAT(checks_with(Status::warning), testing::Contains("half"));
}

TEST_F(Verify, NeedsOnlyTheRequiredKeys) {
  write();
  edit_manifest([](OrderedJson& json) {
    for (const char* key :
         {"generator", "version", "origin", "hashes", "stage", "settings", "piece_names"})
      json.erase(key);
    json["texture"].erase("precision");
  });
  EXPECT_THAT(checks_with(Status::fault), IsEmpty());
  EXPECT_THAT(checks_with(Status::warning), ElementsAre("hashes"));
}

TEST_F(Verify, RefusesAManifestThatItCannotHonourAndSaysWhy) {
  const std::vector<std::tuple<std::string, OrderedJson, std::string>> cases{
      {"/format", 2, "format 2"},
      {"/mode", "fluid", "mode \"fluid\""},
      {"/requires", {"wobble"}, "requirement \"wobble\""},
      {"/pieces", -1, "\"pieces\" is -1"},
      {"/files/mesh", "../a.glb", "not the name of a file beside it"},
      {"/fps", "fast", "not a sound manifest"}};
  for (const auto& one : cases) {
    write();
    edit_manifest([&](OrderedJson& json) {
      json[OrderedJson::json_pointer(std::get<0>(one))] = std::get<1>(one);
    });
    EXPECT_THAT(error_of([&] { return bake::verify(manifest); }), HasSubstr(std::get<2>(one)));
  }
}

}  // namespace
}  // namespace vatbake::test
