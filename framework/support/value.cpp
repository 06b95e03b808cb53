#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <hgl/value.hpp>

#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string describe(const Value& value) {
  if (value.is_scalar()) {
    return in_quotes(value.text());
  }
  if (value.is_null()) {
    return "nothing";
  }
  return value.is_list() ? "a list" : "a map";
}

[[noreturn]] void expected(const std::string& what, const Value& found) {
  throw InputError(found.location(), fmt::format("expected {}, found {}", what, describe(found)));
}

bool can_stand_unquoted(const std::string& text) {
  if (parse_number(text)) {
    return true;
  }
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '/'; };
  const auto is_inner = [&](unsigned char c) { return is_word(c) || c == '.' || c == '-'; };
  return !text.empty() && is_word(text.front()) && std::ranges::all_of(text, is_inner) &&
         lowercase(text) != "null";
}

std::string yaml_scalar(const std::string& text) {
  if (can_stand_unquoted(text)) {
    return text;
  }
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      quoted += {'\\', c};
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace

Value::Value() = default;
Value::Value(std::string text) : shape_(Shape::scalar), text_(std::move(text)) {}
Value::Value(const char* text) : Value(std::string(text)) {}
Value::Value(double number) : Value(format_number(number)) {}
Value::Value(bool flag) : Value(flag ? "true" : "false") {}

Value Value::list(std::vector<Value> items) {
  Value value;
  value.shape_ = Shape::list;
  value.items_ = std::move(items);
  return value;
}

Value Value::map(std::vector<Entry> entries) {
  Value value;
  value.shape_ = Shape::map;
  value.entries_ = std::move(entries);
  return value;
}

Value Value::map() { return map({}); }

const std::string& Value::text() const {
  if (!is_scalar()) {
    expected("a single value", *this);
  }
  return text_;
}

double Value::number() const {
  const std::optional<double> number = parse_number(text_);
  if (!number) {
    expected("a number", *this);
  }
  return *number;
}

std::int64_t Value::integer() const {
  if (const auto integer = parse_integer(text_)) {
    return *integer;
  }
  constexpr double largest_exact = 0x1p53;
  const std::optional<double> number = parse_number(text_);
  if (!number || *number != std::floor(*number) || std::abs(*number) > largest_exact) {
    expected("a whole number", *this);
  }
  return static_cast<std::int64_t>(*number);
}

bool Value::flag() const {
  const std::string word = lowercase(text_);
  if (word == "true" || word == "yes") {
    return true;
  }
  if (word != "false" && word != "no") {
    expected("true or false", *this);
  }
  return false;
}

const std::vector<Value>& Value::items() const {
  if (!is_list()) {
    expected("a list", *this);
  }
  return items_;
}

const std::vector<Value::Entry>& Value::entries() const {
  if (!is_map()) {
    expected("a map of keys and values", *this);
  }
  return entries_;
}

const Value* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::first);
  return found == entries_.end() ? nullptr : &found->second;
}

const Value& Value::at(std::string_view key) const {
  const Value* found = find(key);
  if (found == nullptr) {
    throw InputError(location_, fmt::format("the key {} is missing", in_quotes(key)));
  }
  return *found;
}

void Value::set(const std::string& key, Value value) {
  if (!is_null() && !is_map()) {
    expected("a map of keys and values", *this);
  }
  shape_ = Shape::map;
  const auto found = std::ranges::find(entries_, key, &Entry::first);
  if (found == entries_.end()) {
    entries_.emplace_back(key, std::move(value));
  } else {
    found->second = std::move(value);
  }
}

void Value::erase(std::string_view key) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == key; });
}

Value& Value::locate(Location where) {
  location_ = std::move(where);
  return *this;
}

std::string Value::str() const {
  if (is_null()) {
    return "null";
  }
  if (is_scalar()) {
    return yaml_scalar(text_);
  }
  std::string inside;
  for (const Value& item : items_) {
    inside.append(inside.empty() ? "" : ", ").append(item.str());
  }
  for (const auto& [key, value] : entries_) {
    inside.append(inside.empty() ? "" : ", ").append(yaml_scalar(key) + ": " + value.str());
  }
  return is_list() ? "[" + inside + "]" : "{" + inside + "}";
}

}  // namespace hgl
