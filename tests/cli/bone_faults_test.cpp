// Small rigs that once went wrong, in tests/fixtures/bones.
#include "sim/geometry/distance.h"
#include "tests/support/baked.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

/// Each named bone's place, by frame.
using Joints = std::vector<std::vector<Vec3>>;

struct BoneFaults : Baking {
  nlohmann::json report;

  Model bake(const std::string& job, const std::string& flags = "") {
    report = run("bones -o out.glb --job '" + source_file("tests/fixtures/bones/" + job).string() +
                 "' " + flags);
    Notes notes;
    return read_model(scratch / "out.glb", notes).model;
  }

  /// With `frame`, as that bone sees them.
  static Joints joints_of(const Model& model, const std::vector<std::string>& bones,
                          const std::string& frame = "") {
    const sim::Rig rig = sim::rig_of(model);
    Joints joints;
    for (const double time : frame_times(duration_of(find_clip(rig, "move")), 30)) {
      const Transform from = frame.empty() ? Transform() : pose_of(rig, "move", frame, time);
      joints.emplace_back();
      for (const std::string& bone : bones)
        joints.back().push_back(relative(from, pose_of(rig, "move", bone, time)).move);
    }
    return joints;
  }

  static Box3 bounds_of_all(const Joints& joints) {
    Box3 box;
    for (const std::vector<Vec3>& frame : joints) box.extendBy(bounds_of(frame));
    return box;
  }
};

TEST_F(BoneFaults, AChainLoweredEndOnToAFloorBuckles) {
  const Box3 box =
      bounds_of_all(joints_of(bake("chain_end_on/job.toml"), {"c0", "c1", "c2", "c3", "end"}));
  EXPECT_NEAR(box.min.y, 0.02, 0.005);  // its radius
}

TEST_F(BoneFaults, AColliderOnASimulatedBoneActsFromWhereThatBoneIs) {
  const Joints free = joints_of(bake("ghost_collider/free.toml"), {"a3", "b3"});
  const Joints meeting = joints_of(bake("ghost_collider/job.toml"), {"a3", "b3"});
  EXPECT_GT(bounds_of_all(free).size().length(), 0.3);
  for (size_t frame = 0; frame < free.size(); ++frame) {
    for (size_t i = 0; i < 2; ++i) ASSERT_THAT(meeting[frame][i], IsNear(free[frame][i], 0.005));
  }
}

TEST_F(BoneFaults, AChainWithATinyBoneSwingsAsItDoesWithout) {
  const auto swing = [&](const std::string& job) {
    return bounds_of_all(joints_of(bake("short_bone_freezes/" + job), {"end"}, "head")).size().x;
  };
  EXPECT_NEAR(swing("job.toml") / swing("without.toml"), 1, 0.15);
}

TEST_F(BoneFaults, ASlowChainHasSettledWhenTheClipStarts) {
  const double length = 4.8;
  EXPECT_LT(bounds_of_all(joints_of(bake("unsettled_start/job.toml"), {"end"})).size().length(),
            0.01 * length);
}

/// Where the VRM specification's own step leaves the fixture's tip, at 60 Hz.
Vec3 tip_by_the_vrm_specification() {
  const double length = 0.15;
  const double reach = 0.12;
  const Vec3 root(0, 1.5, -0.1);
  const Vec3 center(0, 1.4, 0);
  std::array<Vec3, 4> now;
  for (size_t i = 0; i < 4; ++i) now[i] = root - Vec3(0, length * static_cast<double>(i + 1), 0);
  std::array<Vec3, 4> old = now;
  for (int step = 0; step < 600; ++step) {
    Vec3 joint = root;
    Vec3 axis(0, -1, 0);
    for (size_t i = 0; i < 4; ++i) {
      Vec3 next = now[i] + (now[i] - old[i]) * 0.6 + axis / 60;
      next = joint + (next - joint).normalized() * length;
      if ((next - center).length() < reach) next = center + (next - center).normalized() * reach;
      axis = (next - joint).normalized();
      old[i] = now[i];
      joint = now[i] = joint + axis * length;
    }
  }
  return now[3];
}

TEST_F(BoneFaults, AStrandThatStartsInAColliderGoesOnHanging) {
  EXPECT_THAT(joints_of(bake("vrm_strand_flips/job.toml"), {"end"}).back()[0],
              IsNear(tip_by_the_vrm_specification(), 0.2));
}

/// By the signs of the volumes that the segment makes with the triangle and its edges.
bool pierces(const Vec3& from, const Vec3& to, const Vec3& a, const Vec3& b, const Vec3& c) {
  const auto side = [](const Vec3& p, const Vec3& q, const Vec3& r, const Vec3& s) {
    return (q - p).cross(r - p).dot(s - p) > 0;
  };
  return side(a, b, c, from) != side(a, b, c, to) && side(from, to, a, b) == side(from, to, b, c) &&
         side(from, to, b, c) == side(from, to, c, a);
}

struct SkirtFaults : BoneFaults {
  int frames_with_the_leg_through(const std::string& flags) {
    std::vector<std::string> bones;
    for (int i = 0; i < 32; ++i) bones.push_back(fmt::format("s{}_{}", i / 4, i % 4));
    bones.insert(bones.end(), {"leg_l", "foot_l"});
    int count = 0;
    for (const std::vector<Vec3>& p : joints_of(bake("leg_through_skirt/job.toml", flags), bones)) {
      bool is_through = false;
      for (size_t i = 0; i < 32; ++i) {
        const size_t k = (i + 4) % 32;
        if (i % 4 < 3 && (pierces(p[32], p[33], p[i], p[i + 1], p[k + 1]) ||
                          pierces(p[32], p[33], p[i], p[k + 1], p[k])))
          is_through = true;
      }
      count += is_through ? 1 : 0;
    }
    return count;
  }
};

TEST_F(SkirtFaults, ALegPushesLinkedChainsAndSlipsBetweenLooseOnes) {
  EXPECT_EQ(frames_with_the_leg_through(""), 0);
  EXPECT_THAT(codes_in(report), testing::IsEmpty());
  EXPECT_GT(frames_with_the_leg_through(R"(--set 'node=[{chain="s?_0", radius=0.05}]')"), 10);
}

TEST_F(SkirtFaults, TheReportedPenetrationIncludesTheSurface) {
  const auto penetration = [&](const std::string& link) {
    bake("leg_through_skirt/job.toml",
         R"(--set 'node=[{chain="s?_0", radius=0.01, cone=0, link=)" + link + "}]'");
    return report["clips"][0]["nodes"][0]["penetration_m"].get<double>();
  };
  EXPECT_GT(penetration("true"), penetration("false") + 0.02);
}

TEST_F(BoneFaults, AChainFrozenInItsColliderWarnsAndFailsVerify) {
  bake("chain_end_on/job.toml", R"(--set 'node=[{chain="c0:c3", cone=0}]')"
                                R"( --set 'collider=[{name="floor", shape="plane"}]')");
  EXPECT_THAT(codes_in(report), testing::Contains("deep_penetration"));
  const Outcome verified = scratch.run("verify out.glb");
  EXPECT_EQ(verified.code, 1);
  EXPECT_THAT(verified.out,
              has_pattern(R"(c3 is [0-9.]+ cm inside "floor", in frame [0-9]+ of move)"));
  EXPECT_EQ(scratch.run("preview out.glb -o sheet.png --width 256").code, 0);
}

TEST_F(BoneFaults, ACappedSolverWarnsAndShowsInVerify) {
  bake("chain_end_on/job.toml", "--set solver.max_substeps=1");
  EXPECT_THAT(codes_in(report), testing::Contains("substep_cap"));
  EXPECT_THAT(scratch.run("verify out.glb").out,
              has_pattern("first at c[0-3].*, in frame [0-9]+ of move"));
}

}  // namespace
}  // namespace vatbake::test
