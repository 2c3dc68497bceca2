// One job being tuned: its draft, its takes and its history, and a thread that bakes it.
#pragma once

#include <condition_variable>
#include <deque>
#include <nlohmann/json.hpp>
#include <thread>

#include "bake/preview/scene.h"
#include "bake/tune/draft.h"

namespace vatbake::bake {

/// Any thread may call it. docs/internals/tune.md gives the JSON.
class Session {
 public:
  explicit Session(Draft draft);

  /// Waits a few seconds, at most, for a revision other than `known`.
  [[nodiscard]] std::string state(uint64_t known);

  /// Leaves out the mesh if it is the one with that hash. Nothing if the take is no longer kept.
  [[nodiscard]] std::optional<std::string> scene(uint64_t take, std::string_view known_mesh);

  /// Fails, and changes nothing, if it cannot be done.
  void act(const nlohmann::json& request);

 private:
  enum class Purpose { look, save, lock };

  struct Order {
    Purpose purpose;
    Draft draft;
    std::string label;       // what was changed
    nlohmann::json changes;  // to make once the take is locked
  };

  struct KeptTake {
    uint64_t id;
    Order order;
    std::shared_ptr<const SceneText> scene;
    std::optional<Value> chosen;
    nlohmann::ordered_json report;
    io::Inputs inputs;
  };

  [[nodiscard]] static Order with_changes(Draft draft, const nlohmann::json& changes);

  // All but `work` and `carry_out` need the mutex held.
  void redo_piece(const nlohmann::json& changes);
  void step(std::vector<std::string>& from, std::vector<std::string>& to);
  void save(const nlohmann::json& request);
  void change(std::string text, std::string label);
  void show(std::string label);
  void watch_disk();
  void announce();
  [[nodiscard]] const KeptTake* take_with(uint64_t id) const;
  void keep(KeptTake take);
  void work(const std::stop_token& closing);
  void carry_out(const Order& order, std::stop_token stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  uint64_t revision_ = 1;

  Draft draft_;
  std::optional<std::string> saved_;  // the file's text, when the draft last agreed with it
  std::optional<std::string> on_disk_;
  std::vector<std::string> undo_;
  std::vector<std::string> redo_;
  nlohmann::ordered_json panel_;

  std::deque<KeptTake> takes_;
  uint64_t shown_ = 0;
  std::optional<Camera> camera_;
  nlohmann::ordered_json failure_;  // of the last bake

  std::deque<Order> orders_;
  std::optional<Purpose> busy_;
  std::stop_source cancel_;
  io::Inputs watched_;
  StageCache cache_;  // only the worker uses it
  std::jthread worker_;
};

}  // namespace vatbake::bake
