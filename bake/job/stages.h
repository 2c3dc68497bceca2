// Runs the stages of a bake, and keeps their results so that unchanged ones need not run again.
//
// A stage is a plain function. Its arguments are the results of earlier stages, settings and simple
// values, and its key is made from exactly those, so it cannot depend on anything that its key
// leaves out. After them it may take `Notes&`, or `Notes&, const Progress&`. A stage that reads
// files takes `io::Inputs&, Notes&`, and runs again when one of those files changes.
#pragma once

#include <map>
#include <memory>
#include <stop_token>

#include "io/files/inputs.h"
#include "sim/core/notes.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

/// What a stage gave when it last ran.
struct StageRecord {
  std::string arguments;  // their keys
  std::string key;
  std::shared_ptr<void> value;
  std::vector<Note> notes;
  io::Inputs inputs;
  double seconds = 0;  // that it took
};

struct StageCache {
  std::map<std::string, StageRecord, std::less<>> records;  // by the stage's name
  std::vector<std::string> ran;                             // the stages that were not reused
};

struct Bake;

/// What a bake would have written.
struct Rehearsal {
  std::shared_ptr<Bake> bake;         // of a command that writes textures
  std::vector<io::OutputFile> files;  // of any other
  std::optional<Value> chosen;        // its settings, if it has filled some in
};

/// All that a bake shares with its caller.
struct Context {
  Notes& notes;
  const Progress& progress;
  io::Inputs& inputs;
  StageCache* cache = nullptr;  // with none, a result lives only while the bake needs it
  std::stop_token stop;
  Rehearsal* rehearsal = nullptr;  // with one, nothing is written
};

/// A stage's result. Two with the same key are equal.
template <class T>
class Staged {
 public:
  explicit Staged(const StageRecord& record)
      : key_(record.key), value_(std::static_pointer_cast<T>(record.value)) {}

  [[nodiscard]] const T& operator*() const { return *value_; }
  [[nodiscard]] const T* operator->() const { return value_.get(); }
  [[nodiscard]] const std::string& key() const { return key_; }

  /// The value itself if nothing else holds it, and otherwise a copy.
  [[nodiscard]] T take() && {
    const std::shared_ptr<T> value = std::move(value_);
    return value.use_count() == 1 ? std::move(*value) : T(*value);
  }

 private:
  std::string key_;
  std::shared_ptr<T> value_;
};

namespace detail {

using ErasedStage = std::function<std::shared_ptr<void>(io::Inputs&, Notes&)>;

StageRecord run_or_reuse(Context& context, std::string_view name, std::string arguments,
                         const ErasedStage& stage);

template <class T>
std::string key_of(const T& argument) {
  if constexpr (requires { argument.key(); }) {
    return argument.key();
  } else if constexpr (requires(T & copy) { settings_of(copy); }) {
    T copy = argument;
    return to_toml(current_values(settings_of(copy)));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return io::hash_of(argument);
  } else if constexpr (std::is_same_v<T, io::Path>) {
    return key_of(argument.string());
  } else if constexpr (requires { argument.has_value(); }) {
    return argument ? key_of(*argument) : "none";
  } else if constexpr (requires { argument.begin(); }) {
    std::string key = "[";
    for (const auto& item : argument) key += key_of(item) + ",";
    return key + "]";
  } else {
    return to_toml({.type = Value::Type::number, .number = static_cast<double>(argument)});
  }
}

template <class T>
const T& value_of(const T& argument) {
  return argument;
}

template <class T>
const T& value_of(const Staged<T>& result) {
  return *result;
}

template <class T>
T value_of(Staged<T>&& result) {
  return std::move(result).take();
}

template <class Stage, class... Values>
auto call(Stage stage, io::Inputs& inputs, Notes& notes, const Progress& progress,
          Values&&... values) {
  if constexpr (std::is_invocable_v<Stage, Values..., io::Inputs&, Notes&>) {
    return stage(std::forward<Values>(values)..., inputs, notes);
  } else if constexpr (std::is_invocable_v<Stage, Values..., Notes&, const Progress&>) {
    return stage(std::forward<Values>(values)..., notes, progress);
  } else if constexpr (std::is_invocable_v<Stage, Values..., Notes&>) {
    return stage(std::forward<Values>(values)..., notes);
  } else {
    return stage(std::forward<Values>(values)...);
  }
}

}  // namespace detail

/// Gives the kept result, and says its notes again, if there is one for these arguments. Move in an
/// earlier result that is not needed again, and the stage can have it without a copy.
template <class Result, class... Parameters, class... Arguments>
[[nodiscard]] Staged<Result> run_stage(Context& context, std::string_view name,
                                       Result (*stage)(Parameters...), Arguments&&... arguments) {
  return Staged<Result>(
      detail::run_or_reuse(context, name, (... + (detail::key_of(arguments) + "\n")),
                           [&](io::Inputs& inputs, Notes& notes) {
                             return std::make_shared<Result>(detail::call(
                                 stage, inputs, notes, context.progress,
                                 detail::value_of(std::forward<Arguments>(arguments))...));
                           }));
}

}  // namespace vatbake::bake
