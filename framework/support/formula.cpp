#include <fmt/format.h>

#include <charconv>
#include <hgl/toolkit/formula.hpp>

#include "support/text/text.hpp"

namespace hgl {
namespace {

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Location& where)
      : text_(text), rest_(text), where_(where) {}

  Formula whole() {
    // This also bounds the depth of the recursion.
    constexpr std::size_t max_length = 1000;
    if (text_.size() > max_length) {
      throw InputError(where_, fmt::format("a formula may have up to {} characters", max_length));
    }
    Formula formula = operation(0);
    if (!trim(rest_).empty()) {
      refuse("an operator");
    }
    return formula;
  }

 private:
  static Formula call(std::string_view name, std::vector<Formula> arguments) {
    return {Formula::Type::call, std::string(name), 0, std::move(arguments)};
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(where_,
                     fmt::format("in the formula {}, expected {} {}", in_quotes(text_), expected,
                                 rest_.empty() ? "at the end" : "at " + in_quotes(rest_)));
  }

  bool takes(std::string_view sign) {
    rest_ = trim(rest_);
    const bool is_next = rest_.starts_with(sign);
    rest_.remove_prefix(is_next ? sign.size() : 0);
    return is_next;
  }

  /// Operators that bind from the left, the loosest at level 0.
  Formula operation(std::size_t level) {
    static const std::vector<std::vector<std::string_view>> levels{
        {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/"}};
    if (level == levels.size()) {
      return power();
    }
    Formula left = operation(level + 1);
    for (bool goes_on = true; goes_on;) {
      goes_on = false;
      for (const std::string_view sign : levels[level]) {
        if (takes(sign)) {
          left = call(sign, {std::move(left), operation(level + 1)});
          goes_on = true;
          break;
        }
      }
    }
    return left;
  }

  Formula power() {
    if (takes("-")) {
      return call("-", {Formula(), power()});
    }
    Formula base = operand();
    return takes("^") ? call("^", {std::move(base), power()}) : base;
  }

  Formula operand() {
    if (takes("(")) {
      return closed(operation(0));
    }
    const auto is_digit = [](char c) { return (c >= '0' && c <= '9') || c == '.'; };
    Formula found;
    if (!rest_.empty() && is_digit(rest_[0])) {
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), found.number);
      if (error != std::errc()) {
        refuse("a number");
      }
      rest_ = {end, rest_.end()};
      return found;
    }
    std::size_t length = rest_.starts_with('$') ? 1 : 0;
    while (length < rest_.size() &&
           (std::isalnum(static_cast<unsigned char>(rest_[length])) != 0 || rest_[length] == '_')) {
      ++length;
    }
    if (length == 0) {
      refuse("a number or a name");
    }
    found = {Formula::Type::name, std::string(rest_.substr(0, length))};
    rest_.remove_prefix(length);
    if (!takes("(")) {
      return found;
    }
    found.type = Formula::Type::call;
    do {
      found.arguments.push_back(operation(0));
    } while (takes(","));
    return closed(std::move(found));
  }

  Formula closed(Formula formula) {
    if (!takes(")")) {
      refuse("')'");
    }
    return formula;
  }

  std::string_view text_;
  std::string_view rest_;
  const Location& where_;
};

}  // namespace

Formula parse_formula(std::string_view text, const Location& where) {
  return FormulaParser(text, where).whole();
}

}  // namespace hgl
