// JSON as a stream of events, so that errors know their line and no tree is built.
#pragma once

#include <hgl/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

/// A value, or the start of an object or a list.
struct JsonToken {
  enum class Type { object, array, string, integer, fraction, boolean, null };

  Type type = Type::null;
  /// For an object or a list, those words.
  std::string text = {};
  double number = 0;

  bool is_number() const { return type == Type::integer || type == Type::fraction; }
  bool is_scalar() const { return type != Type::object && type != Type::array; }
};

class JsonReader {
 public:
  JsonReader(std::string_view text, std::string source) : text_(text), source_(std::move(source)) {}
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;
  virtual ~JsonReader() = default;

 protected:
  /// Sends every event of the text.
  void parse();
  virtual void take(const JsonToken& token) = 0;
  /// The end of an object or a list, with the path that take() saw at its start.
  virtual void finish() {}

  /// The key in each object, or "" in each list, on the way down to the token.
  const std::vector<std::string>& path() const { return path_; }
  const std::string& source() const { return source_; }
  std::size_t line();
  [[noreturn]] void fail(const std::string& cause);
  void expect(bool holds, std::string_view name, std::string_view need, const JsonToken& token);

 private:
  class Events;

  std::string_view text_;
  std::string source_;
  std::vector<std::string> path_;
  /// How far the parser has come, and how far lines have been counted.
  std::size_t read_ = 0;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace hgl
