// A change is broken down into the smallest edits that make it, and the text is parsed again after
// each, so that the parser's line and column for every value are all that an edit needs.
#include "bake/job/job_text.h"

#include <toml++/toml.h>

#include "bake/job/toml.h"

namespace vatbake::bake {
namespace {

using Steps = std::vector<std::string>;  // keys, and in a list the item's number

Steps steps_of(std::string_view key) {
  Steps steps(1);
  for (const char c : key) c == '.' ? void(steps.emplace_back()) : steps.back().push_back(c);
  return steps;
}

Steps followed_by(Steps steps, const std::string& step) {
  steps.push_back(step);
  return steps;
}

template <class AnyValue>
AnyValue* item_of(AnyValue& value, const std::string& step) {
  if (value.type == Value::Type::list)
    return std::stoul(step) < value.items.size() ? &value.items[std::stoul(step)] : nullptr;
  const auto found = std::ranges::find(value.items, step, &Value::key);
  return found == value.items.end() ? nullptr : &*found;
}

void put_in(Value& holder, std::span<const std::string> steps, const std::optional<Value>& value) {
  Value* item = item_of(holder, steps[0]);
  if (item == nullptr)
    item = &holder.items.emplace_back(Value{.type = Value::Type::table, .key = steps[0]});
  if (steps.size() > 1) return put_in(*item, steps.subspan(1), value);
  if (!value) return void(holder.items.erase(holder.items.begin() + (item - holder.items.data())));
  *item = *value;
  item->key = steps[0];
}

/// A clip's name can be a key, and may need quotes.
std::string toml_key(const std::string& key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? key : to_toml({.text = key});
}

std::string spelling_of(Value value) {
  const auto quote_keys = [](const auto& self, Value& each) -> void {
    for (Value& item : each.items) {
      item.key = toml_key(item.key);
      self(self, item);
    }
  };
  quote_keys(quote_keys, value);
  return to_toml(value);
}

bool is_list_of_tables(const Value& value) {
  return value.type == Value::Type::list && !value.items.empty() &&
         value.items[0].type == Value::Type::table;
}

std::string block_of(const std::string& name, const Value& table) {
  std::string block = "\n[[" + name + "]]\n";
  for (const Value& item : table.items)
    block += toml_key(item.key) + " = " + spelling_of(item) + "\n";
  return block;
}

/// One parse of the text, and one edit to it.
class Document {
 public:
  explicit Document(std::string text) : text_(std::move(text)), root_(toml::parse(text_)) {
    for (size_t at = 0; at < text_.size(); at = text_.find('\n', at) + 1) starts_.push_back(at);
    starts_.push_back(text_.size());
    list_statements(root_, {}, "");
    std::ranges::sort(statements_, {}, &Statement::first_line);
  }

  std::string with(const Steps& steps, const std::optional<Value>& value) && {
    const auto is_above = [&](const Statement& each) { return starts_with(steps, each.steps); };
    const auto holder = std::ranges::find_if(
        statements_, [&](const Statement& each) { return !each.is_header && is_above(each); });
    if (holder != statements_.end() && (value || holder->steps != steps))
      return change_within(*holder, steps, value);
    return value ? add(steps, *value) : take_out(steps);
  }

 private:
  /// A table's header, or a key with its value.
  struct Statement {
    Steps steps;
    std::string name;  // dotted, with no numbers of items
    const toml::node* node;
    bool is_header;
    size_t first_line;  // from 1
    size_t last_line;
  };

  static bool starts_with(const Steps& steps, const Steps& start) {
    return start.size() <= steps.size() && std::equal(start.begin(), start.end(), steps.begin());
  }

  /// Columns count letters, and not bytes.
  [[nodiscard]] size_t offset_of(const toml::source_position& position) const {
    size_t at = starts_[position.line - 1];
    for (size_t column = 1; column < position.column; ++column) {
      ++at;
      while ((text_[at] & 0xC0) == 0x80) ++at;
    }
    return at;
  }

  /// A table that only a dotted key or a deeper header implies has no header of its own.
  [[nodiscard]] bool has_header(const toml::table& table, const std::string& name) const {
    std::string header = text_.substr(starts_[table.source().begin.line - 1]);
    header.resize(std::min(header.find_first_of("]\n"), header.size()));
    std::erase_if(header, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == '\''; });
    return header == "[" + name || header == "[[" + name;
  }

  void list_statements(const toml::node& node, const Steps& steps, const std::string& name) {
    const toml::source_region& source = node.source();
    const toml::table* table = node.as_table();
    const toml::array* list = node.as_array();
    if (table != nullptr && !table->is_inline()) {
      if (!steps.empty() && has_header(*table, name))
        statements_.push_back({steps, name, &node, true, source.begin.line, source.begin.line});
      for (const auto& [key, item] : *table)
        list_statements(item, followed_by(steps, std::string(key)),
                        (name.empty() ? "" : name + ".") + std::string(key));
    } else if (list != nullptr && list->is_array_of_tables() &&
               !list->front().as_table()->is_inline()) {
      for (size_t i = 0; i < list->size(); ++i)
        list_statements((*list)[i], followed_by(steps, std::to_string(i)), name);
    } else {
      statements_.push_back({steps, name, &node, false, source.begin.line, source.end.line});
    }
  }

  std::string replace(const toml::node& node, const Value& value) {
    const size_t from = offset_of(node.source().begin);
    return text_.replace(from, offset_of(node.source().end) - from, spelling_of(value));
  }

  std::string change_within(const Statement& holder, const Steps& steps,
                            const std::optional<Value>& value) {
    const std::span rest = std::span(steps).subspan(holder.steps.size());
    const toml::node* node = holder.node;
    for (size_t i = 0; i < rest.size() && node != nullptr; ++i)
      node = node->is_array() ? node->as_array()->get(std::stoul(rest[i]))
                              : node->as_table()->get(rest[i]);
    if (node != nullptr && value) return replace(*node, *value);
    Value whole = parse_toml(text_, {});
    put_in(whole, steps, value);
    const Value* changed = &whole;
    for (const std::string& step : holder.steps) changed = item_of(*changed, step);
    return replace(*holder.node, *changed);
  }

  /// A comment after a setting stays, on a line of its own.
  std::string take_out(const Steps& steps) {
    for (size_t i = statements_.size(); i-- > 0;) {
      const Statement& each = statements_[i];
      if (!starts_with(each.steps, steps)) continue;
      const size_t from = starts_[each.first_line - 1];
      const size_t comment =
          text_.find('#', each.is_header ? from : offset_of(each.node->source().end));
      text_.erase(from, std::min(comment, starts_[each.last_line]) - from);
    }
    return text_;
  }

  /// The last line of all that is at or below these steps, or 0.
  [[nodiscard]] size_t last_line_of(const Steps& steps) const {
    size_t line = 0;
    for (const Statement& each : statements_)
      line = starts_with(each.steps, steps) ? each.last_line : line;
    return line;
  }

  std::string add_block(const Steps& list, const std::string& name, const Value& table) {
    const size_t line = last_line_of(list);
    return text_.insert(line == 0 ? text_.size() : starts_[line], block_of(name, table));
  }

  std::string add(const Steps& steps, const Value& value) {
    const Steps list(steps.begin(), steps.end() - 1);
    Steps section;
    size_t line = 0;
    for (const Statement& each : statements_) {
      if (each.is_header && each.steps == followed_by(list, "0"))
        return add_block(list, each.name, value);
      if (!each.is_header || !starts_with(steps, each.steps) || each.steps.size() < section.size())
        continue;
      section = each.steps;
      line = each.first_line;
    }
    size_t end = text_.size();  // of the section
    const size_t start = starts_[line];
    for (const Statement& each : statements_) {
      if (each.first_line <= line) continue;
      if (each.is_header) {
        end = starts_[each.first_line - 1];
        break;
      }
      line = each.last_line;
    }
    std::string key;
    for (const std::string& step : std::span(steps).subspan(section.size()))
      key += (key.empty() ? "" : ".") + toml_key(step);
    // `init` shows each setting as a comment, and that is where a reader will look for it.
    const size_t shown = text_.find("\n# " + key + " = ", std::max<size_t>(start, 1) - 1);
    return text_.insert(shown < end ? text_.find('\n', shown + 1) + 1 : starts_[line],
                        key + " = " + spelling_of(value) + "\n");
  }

  std::string text_;
  toml::table root_;
  std::vector<size_t> starts_;  // of each line, and then the end
  std::vector<Statement> statements_;
};

/// A new list of tables reads best as [[blocks]].
bool add_as_blocks(std::string& text, const Steps& steps, const Value& value) {
  if (steps.size() > 1 || !is_list_of_tables(value)) return false;
  for (const Value& table : value.items) text += block_of(steps[0], table);
  return true;
}

void update(std::string& text, const Steps& steps, const Value* old, const Value* value);

void update_table(std::string& text, const Steps& steps, const Value& old, const Value& table) {
  for (const Value& item : table.items)
    update(text, followed_by(steps, item.key), item_of(old, item.key), &item);
  for (const Value& item : old.items) {
    if (item_of(table, item.key) == nullptr)
      update(text, followed_by(steps, item.key), &item, nullptr);
  }
}

/// Those that are gone go first, so that the ones after them keep their own comments.
void update_tables(std::string& text, const Steps& steps, std::vector<Value> kept,
                   std::span<const Value> tables) {
  for (size_t i = 0; kept.size() > tables.size();) {
    if (i < tables.size() && to_toml(kept[i]) == to_toml(tables[i])) {
      ++i;
      continue;
    }
    update(text, followed_by(steps, std::to_string(i)), &kept[i], nullptr);
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(i));
  }
  for (size_t i = 0; i < tables.size(); ++i)
    update(text, followed_by(steps, std::to_string(i)), i < kept.size() ? &kept[i] : nullptr,
           &tables[i]);
}

void update(std::string& text, const Steps& steps, const Value* old, const Value* value) {
  if (value == nullptr) {
    if (old != nullptr) text = Document(text).with(steps, std::nullopt);
  } else if (old == nullptr) {
    if (!add_as_blocks(text, steps, *value)) text = Document(text).with(steps, *value);
  } else if (old->type == Value::Type::table && value->type == Value::Type::table) {
    update_table(text, steps, *old, *value);
  } else if (is_list_of_tables(*old) && is_list_of_tables(*value)) {
    update_tables(text, steps, old->items, value->items);
  } else if (old->type == Value::Type::table || is_list_of_tables(*old)) {
    update(text, steps, old, nullptr);
    update(text, steps, nullptr, value);
  } else if (to_toml(*old) != to_toml(*value)) {
    text = Document(text).with(steps, *value);
  }
}

}  // namespace

const Value* value_at(const Value& table, std::string_view key) {
  const Value* value = &table;
  for (const std::string& step : steps_of(key))
    value = value != nullptr && value->type == Value::Type::table ? item_of(*value, step) : nullptr;
  return value;
}

std::string with_setting(std::string text, const std::string& key,
                         const std::optional<Value>& value) {
  const bool is_from_windows = text.find("\r\n") != std::string::npos;
  std::erase(text, '\r');
  if (!text.ends_with('\n')) text += '\n';
  const Value old = parse_toml(text, {});
  update(text, steps_of(key), value_at(old, key), value ? &*value : nullptr);
  for (size_t at = 0; is_from_windows && (at = text.find('\n', at)) != std::string::npos; at += 2)
    text.insert(at, "\r");
  return text;
}

}  // namespace vatbake::bake
