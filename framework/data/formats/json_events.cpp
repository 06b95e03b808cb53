#include "data/formats/json_events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "data/cells/spelling.hpp"
#include "data/table/limits.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {

/// It is the parser's stream too, so that it sees how far the parser has come.
class JsonReader::Events final : public nlohmann::json_sax<nlohmann::json>, public std::streambuf {
 public:
  explicit Events(JsonReader& reader) : reader_(reader) {
    char* first = const_cast<char*>(reader.text_.data());
    setg(first, first, first + reader.text_.size());
  }

  bool null() override { return send({Type::null, "null"}); }
  bool boolean(bool value) override { return send({Type::boolean, value ? "true" : "false"}); }
  bool binary(binary_t& /*bytes*/) override { return null(); }
  // An accent may have been escaped, and so have passed decode_text().
  bool string(string_t& text) override { return send({Type::string, composed(std::move(text))}); }
  bool number_integer(number_integer_t value) override {
    return send({Type::integer, std::to_string(value), static_cast<double>(value)});
  }
  bool number_unsigned(number_unsigned_t value) override {
    return send({Type::integer, std::to_string(value), static_cast<double>(value)});
  }
  bool number_float(number_float_t value, const string_t& text) override {
    const bool whole = value == std::floor(value);
    return send({whole ? Type::integer : Type::fraction,
                 whole && std::abs(value) < 1e15 ? number_as_name(value) : text, value});
  }

  bool start_object(std::size_t /*size*/) override { return open({Type::object, "an object"}); }
  bool start_array(std::size_t /*size*/) override { return open({Type::array, "a list"}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& name) override {
    reader_.path_.back() = composed(std::move(name));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::size_t cause = what.find(" - ");
    // Python writes NaN, which JSON does not have.
    const bool is_nan = token.ends_with('N') && std::string_view(gptr(), egptr()).starts_with("aN");
    caught_up().fail(
        "this is not valid JSON: " +
        (is_nan ? "write null in place of NaN"
                : printable(what.substr(
                      cause == std::string_view::npos ? what.find(' ') + 1 : cause + 3, 200))));
  }

 private:
  using Type = JsonToken::Type;

  JsonReader& caught_up() {
    reader_.read_ = gptr() - eback();
    return reader_;
  }

  bool send(const JsonToken& token) {
    caught_up().take(token);
    return true;
  }

  bool open(const JsonToken& token) {
    send(token);
    reader_.path_.emplace_back();
    if (reader_.path_.size() > limits::nesting) {
      reader_.fail(fmt::format("it nests deeper than the limit of {}", limits::nesting));
    }
    return true;
  }

  bool close() {
    reader_.path_.pop_back();
    caught_up().finish();
    return true;
  }

  JsonReader& reader_;
};

void JsonReader::parse() {
  Events events(*this);
  std::istream stream(&events);
  nlohmann::json::sax_parse(stream, &events);
}

std::size_t JsonReader::line() {
  // The last character that was read may be the line end after a number.
  const std::size_t end = std::max(counted_ + 1, read_) - 1;
  line_ += std::count(text_.begin() + counted_, text_.begin() + end, '\n');
  counted_ = end;
  return line_;
}

void JsonReader::fail(const std::string& cause) { throw InputError({source_, line()}, cause); }

void JsonReader::expect(bool holds, std::string_view name, std::string_view need,
                        const JsonToken& token) {
  if (!holds) {
    fail(fmt::format("{} must be {}, not {}", in_quotes(name), need,
                     token.type == JsonToken::Type::string ? in_quotes(token.text) : token.text));
  }
}

}  // namespace hgl
