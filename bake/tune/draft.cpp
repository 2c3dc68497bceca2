#include "bake/tune/draft.h"

#include "bake/job/job_text.h"
#include "bake/job/toml.h"
#include "io/files/text.h"

namespace vatbake::bake {
namespace {

/// Every path is a setting that the manifest leaves out, as are the limits on this machine.
void list_unrecorded(const Value& value, std::set<std::string>& found) {
  if (!value.is_recorded && value.text != "none") found.insert(value.key + "=" + to_toml(value));
  for (const Value& item : value.items) list_unrecorded(item, found);
}

std::set<std::string> paths_in(const Settings& settings) {
  std::set<std::string> found;
  list_unrecorded(current_values(settings), found);
  return found;
}

}  // namespace

std::string kind_for(const io::Path& model, Notes& notes) {
  io::Inputs inputs;
  const Model read = io::read_model(model, {}, inputs, notes).model;
  return read.skins.empty() || read.clips.empty() ? "collapse" : "pack";
}

OpenDraft::OpenDraft(const Draft& draft, io::Inputs& inputs)
    : file(job_file_of(parse_toml(draft.text, draft.path), draft.path, inputs)),
      settings(choose_kind(file, job)) {
  apply_job_file(settings, file, file.kind->text);
}

std::optional<std::string> text_on_disk(const io::Path& path) {
  constexpr size_t longest_job = 16 << 20;
  std::error_code failure;
  const size_t size = std::filesystem::file_size(path, failure);
  const std::string text =
      io::as_utf8(io::read_start(path, failure ? 0 : std::min(size, longest_job)));
  return text.empty() ? std::nullopt : std::optional(text);
}

Draft draft_for(const io::Path& target, const std::optional<std::string>& kind, Notes& notes) {
  if (io::extension_of(target) == ".toml") return {target, io::as_utf8(io::read_file(target))};
  const io::Path path = io::Path(target).replace_extension(".toml");
  if (const std::optional<std::string> text = text_on_disk(path)) {
    io::Inputs inputs;
    OpenDraft open({path, *text}, inputs);
    if (io::full_path(common_part(open.job).input) != io::full_path(target) ||
        kind.value_or(open.file.kind->text) != open.file.kind->text)
      throw Error(Fault::usage, "{}: is another job, and tuning {} would save over it. Rename it.",
                  path.string(), target.string());
    notes.info("job_found", fmt::format("Opening {}, the job beside the model.", path.string()));
    return {path, *text};
  }
  const std::string chosen = kind ? *kind : kind_for(target, notes);
  const bool writes_model = chosen == "fracture" || chosen == "bones";
  const std::string output =
      target.stem().string() + (writes_model ? "_" + chosen + ".glb" : "_vat");
  return {path,
          fmt::format("kind = \"{}\"\ninput = {}\noutput = {}\n", chosen,
                      to_toml({.text = target.filename().string()}), to_toml({.text = output}))};
}

Draft with_change(Draft draft, const std::string& key, const std::optional<std::string>& typed) {
  io::Inputs inputs;
  const OpenDraft before(draft, inputs);
  const std::set<std::string> paths = paths_in(before.settings);
  const auto setting = std::ranges::find(before.settings, key, &Setting::key);
  if (setting == before.settings.end()) throw Error(Fault::usage, "There is no setting {}.", key);
  const Error refusal(Fault::usage,
                      "The page cannot change paths or limits. Change {} in the job file.", key);
  if (!setting->shapes_result) throw Error(refusal);
  std::optional<Value> value;
  if (typed) {
    value = parse_argument(*typed, draft.path.filename().string());
    // A name such as 12 was typed as text, and must be saved as text.
    if (setting->get().type == Value::Type::text && setting->allowed == "text")
      value = {.text = value->text};
    apply(before.settings, key, *value);
  }
  draft.text = with_setting(std::move(draft.text), key, value);
  if (paths_in(OpenDraft(draft, inputs).settings) != paths) throw Error(refusal);
  return draft;
}

}  // namespace vatbake::bake
