#include "bake/tune/session.h"

#include "bake/batch/reports.h"
#include "bake/job/job_text.h"
#include "bake/job/toml.h"
#include "bake/tune/panel.h"
#include "bake/tune/rehearse.h"

namespace vatbake::bake {
namespace {

using namespace std::chrono_literals;

constexpr size_t most_takes = 12;
constexpr size_t longest_label = 60;

std::string hash_or_none(const std::optional<std::string>& text) {
  return text ? io::hash_of(*text) : "none";
}

}  // namespace

Session::Session(Draft draft)
    : draft_(std::move(draft)), saved_(text_on_disk(draft_.path)), on_disk_(saved_) {
  panel_ = panel_json(draft_, std::nullopt);
  show("as opened");
  worker_ = std::jthread([this](const std::stop_token& closing) { work(closing); });
}

std::string Session::state(uint64_t known) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, 5s, [&] { return revision_ != known; });
  nlohmann::ordered_json takes = nlohmann::ordered_json::array();
  for (const KeptTake& take : takes_)
    takes.push_back({{"id", take.id}, {"label", take.order.label}});
  const KeptTake* shown = take_with(shown_);
  return nlohmann::ordered_json{{"revision", revision_},
                                {"job", draft_.path.filename().string()},
                                {"panel", panel_},
                                {"busy", busy_ || !orders_.empty()},
                                {"unsaved", saved_ != draft_.text},
                                {"conflict", on_disk_ && on_disk_ != saved_},
                                {"disk", hash_or_none(on_disk_)},
                                {"undo", !undo_.empty()},
                                {"redo", !redo_.empty()},
                                {"failure", failure_},
                                {"takes", takes},
                                {"take", shown_},
                                {"report", shown == nullptr ? nullptr : shown->report}}
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<std::string> Session::scene(uint64_t take, std::string_view known_mesh) {
  const std::scoped_lock lock(mutex_);
  const KeptTake* kept = take_with(take);
  if (kept == nullptr) return std::nullopt;
  return kept->scene->whole(known_mesh);
}

void Session::act(const nlohmann::json& request) {
  const std::scoped_lock lock(mutex_);
  const std::string action = request.at("action");
  if (action == "set") {
    Order changed = with_changes(draft_, request.at("changes"));
    change(std::move(changed.draft.text), std::move(changed.label));
  } else if (action == "undo") {
    step(undo_, redo_);
  } else if (action == "redo") {
    step(redo_, undo_);
  } else if (action == "take") {
    const KeptTake* take = take_with(request.at("take"));
    if (take == nullptr) throw Error(Fault::usage, "That take is no longer kept.");
    change(take->order.draft.text, take->order.label);
  } else if (action == "lock") {
    orders_.push_back({Purpose::lock, draft_, "locked"});
  } else if (action == "redo piece") {
    redo_piece(request.at("changes"));
  } else if (action == "unlock") {
    change(with_setting(with_setting(draft_.text, "lock", std::nullopt), "redo", std::nullopt),
           "unlocked");
  } else if (action == "save") {
    save(request);
  } else if (action == "reload") {
    saved_ = on_disk_;
    change(on_disk_.value_or(draft_.text), "from the file");
  } else {
    throw Error(Fault::usage, "There is no action \"{}\".", action);
  }
  announce();
}

/// Only a locked take can have one piece redone, so one that is not is locked first.
void Session::redo_piece(const nlohmann::json& changes) {
  Order changed = with_changes(draft_, changes);
  if (value_at(parse_toml(draft_.text, draft_.path), "lock") == nullptr)
    return orders_.push_back({Purpose::lock, draft_, "locked", changes});
  change(std::move(changed.draft.text), std::move(changed.label));
}

Session::Order Session::with_changes(Draft draft, const nlohmann::json& changes) {
  std::string label;
  for (const nlohmann::json& each : changes) {
    const std::string key = each.at(0);
    const auto typed = each.at(1).is_null() ? std::nullopt : std::optional<std::string>(each.at(1));
    draft = with_change(std::move(draft), key, typed);
    if (label.empty()) label = key + " = " + typed.value_or("default");
  }
  if (label.size() > longest_label) label = label.substr(0, label.find(' ')) + " = ...";
  return {Purpose::look, std::move(draft), std::move(label)};
}

void Session::step(std::vector<std::string>& from, std::vector<std::string>& to) {
  if (from.empty()) return;
  to.push_back(std::exchange(draft_.text, std::move(from.back())));
  from.pop_back();
  show("undone");
}

/// An edit on disk is overwritten only if the request names the very text that it replaces.
void Session::save(const nlohmann::json& request) {
  on_disk_ = text_on_disk(draft_.path);
  if (on_disk_ && on_disk_ != saved_ && request.value("over", "") != hash_or_none(on_disk_)) {
    announce();
    throw Error(Fault::output, "{} has changed on disk. Load that, or choose to save over it.",
                draft_.path.filename().string());
  }
  if (on_disk_ != draft_.text)
    io::write_files(
        std::array{io::OutputFile{std::filesystem::weakly_canonical(draft_.path), draft_.text}},
        {});
  saved_ = on_disk_ = draft_.text;
  orders_.push_back({Purpose::save, draft_});
}

void Session::change(std::string text, std::string label) {
  if (text == draft_.text) return;
  undo_.push_back(std::exchange(draft_.text, std::move(text)));
  redo_.clear();
  show(std::move(label));
}

/// Shows the take of this draft if one is kept, and otherwise has it baked.
void Session::show(std::string label) {
  std::erase_if(orders_, [](const Order& order) { return order.purpose == Purpose::look; });
  if (busy_ == Purpose::look) cancel_.request_stop();
  failure_ = nullptr;
  const auto kept = std::ranges::find_if(takes_, [&](const KeptTake& take) {
    return take.order.draft.text == draft_.text && take.inputs.are_unchanged();
  });
  if (kept == takes_.end()) {
    orders_.push_back({Purpose::look, draft_, std::move(label)});
  } else {
    shown_ = kept->id;
    watched_ = kept->inputs;
  }
  try {
    const KeptTake* last = take_with(shown_);
    panel_ = panel_json(draft_, last == nullptr ? std::nullopt : last->chosen);
  } catch (const Error&) {
    return;  // it was spoilt on disk, and its bake will say how
  }
}

void Session::watch_disk() {
  const std::optional<std::string> now = text_on_disk(draft_.path);
  if (now != on_disk_) {
    on_disk_ = now;
    if (now && (saved_ == draft_.text || now == draft_.text)) {
      saved_ = now;
      change(*now, "from the file");
    }
    announce();
  }
  if (busy_ || !orders_.empty() || watched_.are_unchanged()) return;
  watched_ = {};
  show("a file changed");
  announce();
}

void Session::announce() {
  ++revision_;
  changed_.notify_all();
}

const Session::KeptTake* Session::take_with(uint64_t id) const {
  const auto found = std::ranges::find(takes_, id, &KeptTake::id);
  return found == takes_.end() ? nullptr : &*found;
}

void Session::keep(KeptTake take) {
  take.id = takes_.empty() ? 1 : takes_.back().id + 1;
  if (take.order.draft.text != draft_.text) return;
  shown_ = take.id;
  panel_ = panel_json(draft_, take.chosen);
  takes_.push_back(std::move(take));
  if (takes_.size() > most_takes) takes_.pop_front();
}

void Session::work(const std::stop_token& closing) {
  const std::stop_callback on_closing(closing, [&] {
    const std::scoped_lock lock(mutex_);
    cancel_.request_stop();
  });
  std::unique_lock lock(mutex_);
  while (!closing.stop_requested()) {
    if (!changed_.wait_for(lock, closing, 200ms, [&] { return !orders_.empty(); })) {
      watch_disk();
      continue;
    }
    const Order order = std::move(orders_.front());
    orders_.pop_front();
    busy_ = order.purpose;
    cancel_ = {};
    const std::stop_token stop = cancel_.get_token();
    lock.unlock();
    carry_out(order, stop);
    lock.lock();
    busy_.reset();
    announce();
  }
}

void Session::carry_out(const Order& order, std::stop_token stop) {
  const auto start = std::chrono::steady_clock::now();
  Notes notes;
  io::Inputs inputs;
  cache_.ran.clear();
  const Progress progress = no_progress;
  Context context{notes, progress, inputs, &cache_, std::move(stop)};
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    if (order.purpose == Purpose::save) return perform(order.draft, context);
    if (order.purpose == Purpose::lock) {
      Draft locked = lock_take(order.draft, context);
      lock.lock();
      change(locked.text, order.label);
      Order changed = with_changes(std::move(locked), order.changes);
      return change(std::move(changed.draft.text), std::move(changed.label));
    }
    Rehearsed made = rehearse(order.draft, camera_, context);
    camera_ = made.show.camera;
    auto scene = std::make_shared<const SceneText>(scene_text(made.show));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    nlohmann::ordered_json stages = nlohmann::ordered_json::object();
    for (const std::string& name : cache_.ran) stages[name] = cache_.records.at(name).seconds;
    lock.lock();
    keep({0,
          order,
          std::move(scene),
          std::move(made.chosen),
          {{"notes", json_of(notes.all)}, {"stages", stages}, {"seconds", taken.count()}},
          inputs});
  } catch (const std::exception& error) {
    if (!lock) lock.lock();
    if (context.stop.stop_requested()) return;
    failure_ = {{"key", order.label.substr(0, order.label.find(" = "))}, {"message", error.what()}};
  }
  if (order.purpose == Purpose::look && order.draft.text == draft_.text)
    watched_ = std::move(inputs);
}

}  // namespace vatbake::bake
