// Changing a setting in a job's text.
#include "bake/job/job_text.h"

#include <gmock/gmock.h>

#include "bake/job/toml.h"
#include "sim/core/random.h"

namespace vatbake::test {
namespace {

constexpr const char* commented_job = R"(# Ünïcode at the top
name = "tür"  # after a name
pieces   = 40 # spaced
physics.friction = 0.5
events = {count = 3, kinds = ["é", "b"]}  # inline

[[sweep.box]]  # the box
keys = [
  {time = 0, position = [0, 1, 0]},  # first key
  {time = 1, position = [0, 2, 0]},
]

[floor]
# kind = "bowl"
friction = 1

# the first blast
[[blast]]
position = [1, 2, 3]  # aimed
[[blast]]
speed = 4  # fast

[[damage]]
name = "a"
[[damage.blast]]
radius = 2  # small
[damage.sweep]
start = 1
)";

std::string after_setting(const std::string& text, const std::string& key, const char* value) {
  return bake::with_setting(
      text, key, value == nullptr ? std::nullopt : std::optional(bake::parse_argument(value, "")));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(JobText, OnlyTheValueThatChangesIsTouched) {
  const std::vector<std::array<const char*, 4>> cases{
      {"pieces", "80", "= 40 #", "= 80 #"},
      {"name", "\"x\"", "\"tür\"", "\"x\""},
      {"events.count", "12", "count = 3", "count = 12"},
      {"seed", "2", "# inline\n", "# inline\nseed = 2\n"},
      {"physics.bounce", "0.25", "# inline\n", "# inline\nphysics.bounce = 0.25\n"},
      {"floor.kind", "ground", "\"bowl\"\n", "\"bowl\"\nkind = \"ground\"\n"},
      {"floor.friction", nullptr, "friction = 1\n", ""},
      {"pieces", nullptr, "pieces   = 40 #", "#"},
      {"blast", "[{position=[4,5,6]},{speed=4}]", "[1, 2, 3]", "[4, 5, 6]"},
      {"blast", "[{position=[1,2,3]},{speed=4},{time=1}]", "# fast\n",
       "# fast\n\n[[blast]]\ntime = 1\n"},
      {"blast", "[{speed=4}]", "[[blast]]\nposition = [1, 2, 3]  ", ""},
      {"sweep.box", "[{keys=[{time=0,position=[0,1,0]},{time=1,position=[7,2,0]}]}]", "[0, 2, 0]",
       "[7, 2, 0]"},
      {"damage", R"([{name="a",blast=[{radius=3}],sweep={start=1}}])", "radius = 2", "radius = 3"},
      {"collider", "[{radius=1}]", "start = 1\n", "start = 1\n\n[[collider]]\nradius = 1\n"}};
  for (const auto& [key, value, from, to] : cases)
    EXPECT_EQ(after_setting(commented_job, key, value), replaced(commented_job, from, to)) << key;
}

TEST(JobText, WindowsLineEndsStay) {
  EXPECT_EQ(after_setting("a = 1\r\n# b\r\nc = 2", "d", "3"), "a = 1\r\n# b\r\nc = 2\r\nd = 3\r\n");
}

TEST(JobText, AnyRunOfChangesReadsBackAndKeepsEveryOtherKey) {
  const std::vector<std::string> keys{
      "name",        "pieces",    "physics.friction", "physics.bounce", "events.count",
      "events.more", "sweep.box", "sweep.start",      "floor.kind",     "floor.friction",
      "blast",       "damage",    "new.key",          "a.b.c"};
  const std::array<const char*, 9> values{nullptr,
                                          "1",
                                          "\"é#\"",
                                          "[1,2]",
                                          R"({x=1,"Run 2.0"={"a|b"=2}})",
                                          "[{x=1},{y={z=2}}]",
                                          "[{blast=[{radius=1},{x=2}],y=1}]",
                                          "[]",
                                          "[{}]"};
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    std::string text = commented_job;
    for (int step = 0; step < 12; ++step) {
      const std::string& key = keys[random.bits() % keys.size()];
      const char* value = values.at(random.bits() % values.size());
      const Value before = bake::parse_toml(text, "before");
      SCOPED_TRACE(text + key + " = " + (value == nullptr ? "nothing" : value));
      text = after_setting(text, key, value);
      const Value after = bake::parse_toml(text, "after");
      const auto spelling = [](const Value* found) {
        return found == nullptr ? "nothing" : to_toml(*found);
      };
      for (const std::string& each : keys) {
        const std::string wanted =
            value == nullptr ? "nothing" : to_toml(bake::parse_argument(value, ""));
        ASSERT_EQ(spelling(bake::value_at(after, each)),
                  each == key ? wanted : spelling(bake::value_at(before, each)));
      }
      ASSERT_THAT(text, testing::AllOf(testing::HasSubstr("# the first blast"),
                                       testing::HasSubstr("# aimed")));
    }
  }
}

}  // namespace
}  // namespace vatbake::test
