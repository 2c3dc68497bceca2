#include "sim/fracture/made_of/rules.h"

#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

Codec<MadeOfRule> made_of_rule() {
  using namespace codec;
  const std::vector<std::string> names = made_of_names();
  const Codec<std::optional<MadeOf>> kind = or_auto(choice<MadeOf>(names));
  Codec<MadeOfRule> rule = converted<MadeOfRule>(
      "KIND or NAME=KIND, where KIND is " + kind.allowed, text(),
      [kind](const std::string& given) -> std::optional<MadeOfRule> {
        const size_t equals = given.rfind('=');
        const auto named = kind.read({.text = given.substr(equals + 1)});
        if (!named || equals == 0) return std::nullopt;
        return MadeOfRule{equals == std::string::npos ? "*" : given.substr(0, equals), *named};
      },
      [kind](const MadeOfRule& given) {
        return (given.pattern == "*" ? "" : given.pattern + "=") + kind.write(given.kind).text;
      });
  rule.choices = names;
  rule.choices.emplace_back("auto");
  return rule;
}

}  // namespace

std::optional<MadeOf> MadeOfSettings::kind_of(std::string_view node,
                                              std::string_view material) const {
  const MadeOfRule* best = nullptr;
  for (const MadeOfRule& rule : rules) {
    const bool is_outranked = rule.pattern == "*" && best != nullptr && best->pattern != "*";
    if (!is_outranked && (matches(rule.pattern, node) || matches(rule.pattern, material)))
      best = &rule;
  }
  return best == nullptr ? MadeOf::stone : best->kind;
}

Settings settings_of(MadeOfSettings& made_of) {
  return {
      Setting("made_of", made_of.rules, codec::list_of(made_of_rule()),
              "What the model is made of, which decides how it cracks, and how its pieces weigh "
              "and slide. NAME picks materials or nodes, with * and ? as wildcards. With auto, "
              "it is guessed. What no rule covers is stone.")
          .shown_as(R"(made_of = ["auto", "roof*=wood", "bell=whole"])")};
}

}  // namespace vatbake::sim
