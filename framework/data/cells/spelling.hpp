// The ways in which people write truth values, gaps and numbers.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

/// A mark that is never a value: `?`, `NA`, `#DIV/0!`, `[Not Available]` and the like, in any
/// letter case. The empty text is not among them.
bool means_unknown(std::string_view text);

/// How surely a cell says that its value is not known. Among numbers, each of these is a gap; a
/// category may be called `unknown`, and a class `pending`.
enum class Unknown { no, dash, perhaps, in_words, mark };
Unknown unknown_in(std::string_view text);

/// The whole text as a finite number in the plain form; inline, as it runs once a cell.
inline bool read_plain_number(std::string_view text, double& number) {
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc() && result.ptr == end && std::isfinite(number);
}

/// A row number or an index, which may be written as 3.0 or 3e0.
std::optional<std::size_t> read_count(std::string_view text);

enum class DecimalMark { unknown, point, comma };

/// A number as a spreadsheet shows it: `0,5`, `1,234.5`, `1 234`, `−3`, `(3)`, `12%` or `$4`.
struct SpelledNumber {
  /// For `1,234` and `1.234`, the value if the mark is a decimal one.
  double value = 0;
  /// The decimal mark that this spelling shows, or would need for `value` to be right.
  DecimalMark mark = DecimalMark::unknown;
  /// Whether the mark may group thousands instead.
  bool ambiguous = false;

  bool is_unclear_under(DecimalMark used) const {
    return ambiguous && mark == DecimalMark::comma && used == DecimalMark::unknown;
  }
  double value_under(DecimalMark used) const {
    return ambiguous && used != DecimalMark::unknown && used != mark ? grouped_value : value;
  }
  double grouped_value = 0;
};
std::optional<SpelledNumber> read_spelled_number(std::string_view text);
/// Whether it is a number in any of those forms.
inline bool spells_number(std::string_view text) {
  double number = 0;
  return read_plain_number(text, number) || read_spelled_number(text).has_value();
}
/// Why such a number is refused.
std::string unclear_number(std::string_view text, const SpelledNumber& number);

/// `5` for `<5`, `>= 5` or `≤5`, as laboratories write a value past their range.
std::string_view without_bound(std::string_view text);

/// Whether the text starts as 2024-01-31, 1/31/24, 31 Jan 2024 or January 31, 2024 do.
bool looks_like_date(std::string_view text);

/// The unit that follows a number in every one of several texts, as in `5 mg`; else empty.
std::string_view shared_unit(const std::vector<std::string>& texts);

/// Whole numbers without an exponent, so that they serve as names.
std::string number_as_name(double number);

}  // namespace hgl
