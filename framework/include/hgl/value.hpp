// A tree of settings that remembers where each part was typed.
#pragma once

#include <concepts>
#include <cstdint>
#include <hgl/error.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hgl {

/// Null, a scalar, a list or an ordered map. A scalar keeps its text as typed and gets a type only
/// when it is read; reading it as the wrong type throws an InputError with its location.
class HGL_API Value {
 public:
  using Entry = std::pair<std::string, Value>;

  Value();
  // Implicit, so that a description reads like its YAML: Value::map({{"type", "knn"}, {"k", 5}}).
  Value(std::string text);
  Value(const char* text);
  Value(double number);
  Value(bool flag);
  template <std::integral Integer>
  Value(Integer integer) : Value(std::to_string(integer)) {}

  static Value list(std::vector<Value> items = {});
  static Value map(std::vector<Entry> entries);
  static Value map();

  bool is_null() const { return shape_ == Shape::null; }
  bool is_scalar() const { return shape_ == Shape::scalar; }
  bool is_list() const { return shape_ == Shape::list; }
  bool is_map() const { return shape_ == Shape::map; }

  const std::string& text() const;
  double number() const;
  std::int64_t integer() const;
  bool flag() const;
  const std::vector<Value>& items() const;
  const std::vector<Entry>& entries() const;

  /// The value under a key, or nullptr if this is no map or lacks the key.
  const Value* find(std::string_view key) const;
  const Value& at(std::string_view key) const;

  /// Adds or replaces a key. A null value becomes a map first.
  void set(const std::string& key, Value value);
  void erase(std::string_view key);

  const Location& location() const { return location_; }
  Value& locate(Location where);

  /// The whole tree on one line, as YAML that reads back the same.
  std::string str() const;

 private:
  enum class Shape { null, scalar, list, map };

  Shape shape_ = Shape::null;
  std::string text_;
  std::vector<Value> items_;
  std::vector<Entry> entries_;
  Location location_;
};

}  // namespace hgl
