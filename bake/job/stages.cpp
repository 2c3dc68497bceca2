#include "bake/job/stages.h"

#include <chrono>

#include "sim/core/parallel.h"

namespace vatbake::bake::detail {
namespace {

const StageRecord* reusable(const StageCache* cache, std::string_view name,
                            const std::string& arguments) {
  if (cache == nullptr) return nullptr;
  const auto kept = cache->records.find(name);
  const bool is_current = kept != cache->records.end() && kept->second.arguments == arguments &&
                          kept->second.inputs.are_unchanged();
  return is_current ? &kept->second : nullptr;
}

}  // namespace

StageRecord run_or_reuse(Context& context, std::string_view name, std::string arguments,
                         const ErasedStage& stage) {
  stop_if_cancelled();
  if (const StageRecord* kept = reusable(context.cache, name, arguments)) {
    for (const Note& note : kept->notes) context.notes.add(note);
    context.inputs.include(kept->inputs);
    return *kept;
  }

  StageRecord record{std::move(arguments)};
  Notes notes{.listener = [&](const Note& note) { context.notes.add(note); }};
  const auto start = std::chrono::steady_clock::now();
  try {
    record.value = stage(record.inputs, notes);
  } catch (...) {
    context.inputs.include(record.inputs);  // so that a watcher tries again when one is mended
    throw;
  }
  context.inputs.include(record.inputs);
  record.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  record.notes = std::move(notes.all);
  record.key = io::hash_of(std::string(name) + record.arguments + record.inputs.fingerprint());
  if (context.cache != nullptr) {
    context.cache->records.insert_or_assign(std::string(name), record);
    context.cache->ran.emplace_back(name);
  }
  return record;
}

}  // namespace vatbake::bake::detail
