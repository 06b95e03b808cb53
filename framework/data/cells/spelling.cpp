#include "data/cells/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "support/text/text.hpp"

namespace hgl {
namespace {

using Words = std::initializer_list<std::string_view>;

bool among(std::string_view text, Words words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool strip_prefix(std::string_view& text, Words prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (text.starts_with(prefix)) {
      text.remove_prefix(prefix.size());
      return true;
    }
  }
  return false;
}

bool strip_suffix(std::string_view& text, Words suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (text.ends_with(suffix)) {
      text.remove_suffix(suffix.size());
      return true;
    }
  }
  return false;
}

/// Digits, perhaps in groups of three, then perhaps the decimal mark and the rest of a number.
std::optional<double> number_with_mark(std::string_view text, char mark) {
  std::string plain;
  std::size_t groups = 0;
  std::size_t run = 0;
  while (!text.empty()) {
    if (text.front() >= '0' && text.front() <= '9') {
      plain += text.front();
      text.remove_prefix(1);
      ++run;
    } else if (strip_prefix(text, {mark == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F"})) {
      if (groups++ == 0 ? (run == 0 || run > 3 || plain.front() == '0') : run != 3) {
        return std::nullopt;
      }
      run = 0;
    } else {
      break;
    }
  }
  if (groups > 0 && run != 3) {
    return std::nullopt;
  }
  if (text.starts_with(mark)) {
    plain.append(".").append(text.substr(1));
  } else if (text.empty() || text.front() == 'e' || text.front() == 'E') {
    plain.append(text);
  } else {
    return std::nullopt;
  }
  double number = 0;
  return read_plain_number(plain, number) ? std::optional(number) : std::nullopt;
}

/// `11.6` for `１１．６`, as East Asian keyboards type it: U+FF01 to U+FF5E repeat ASCII.
std::string without_full_width(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const bool is_low = text.starts_with("\xEF\xBC");
    const bool is_wide = text.size() > 2 && (is_low || text.starts_with("\xEF\xBD"));
    narrow += is_wide ? static_cast<char>((text[2] & 0x3F) + (is_low ? 0x20 : 0x60)) : text[0];
    text.remove_prefix(is_wide ? 3 : 1);
  }
  return narrow;
}

}  // namespace

bool means_unknown(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) {
    const std::string inside = lowercase(text.substr(1, text.size() - 2));
    return inside.starts_with("not ") || among(inside, {"unknown", "discrepancy", "pending"});
  }
  if (text.starts_with('#')) {
    return among(lowercase(text), {"#n/a", "#n/a n/a", "#na", "#nv", "#n/d", "#n/b", "#null!",
                                   "#div/0!", "#value!", "#num!", "#ref!", "#name?"});
  }
  return text.size() <= 6 &&
         (text == "NaT" || among(lowercase(text), {"?", "na", "n/a", "<na>", "nan", "-nan", "null",
                                                   "(null)", "<null>", "\\n", ".", "'--"}));
}

Unknown unknown_in(std::string_view text) {
  if (text.size() > 24 || means_unknown(text)) {
    return means_unknown(text) ? Unknown::mark : Unknown::no;
  }
  if (among(text, {"-", "--", "---", "–", "—", "..", "...", "…"})) {
    return Unknown::dash;
  }
  // `Not_Done` and `(not done)` are one phrase.
  std::string phrase;
  for (const char letter : lowercase(text)) {
    if (std::string_view(" _-./'()[]<>").find(letter) == std::string_view::npos) {
      phrase += letter;
    }
  }
  const auto is_in = [&](std::string_view phrases) {
    return phrases.find(" " + phrase + " ") != std::string_view::npos;
  };
  if (is_in(" unknown unk unkn notknown missing nodata notavailable unavailable notrecorded "
            "notreported notstated notgiven notprovided notcollected nottested untested "
            "notmeasured notassessed notevaluated notdone notlabelled notlabeled unlabelled "
            "unlabeled dontknow donotknow ?? ??? unbekannt inconnu desconocido ")) {
    return Unknown::in_words;
  }
  return is_in(
             " undetermined notdetermined indeterminate inconclusive uncertain unclear unsure "
             "unclassified unassigned unspecified notspecified undefined notapplicable pending "
             "tbd refused ") ||
                 among(lowercase(text), {"n.a.", "n.a", "k.a."})
             ? Unknown::perhaps
             : Unknown::no;
}

std::optional<std::size_t> read_count(std::string_view text) {
  std::size_t count = 0;
  const char* end = text.data() + text.size();
  if (const auto result = std::from_chars(text.data(), end, count);
      result.ec == std::errc() && result.ptr == end) {
    return count;
  }
  double number = 0;
  if (read_plain_number(text, number) && number >= 0 && number < 1e15 &&
      number == std::floor(number)) {
    return static_cast<std::size_t>(number);
  }
  return std::nullopt;
}

std::optional<SpelledNumber> read_spelled_number(std::string_view text) {
  std::string narrow;
  if (text.find('\xEF') != std::string_view::npos) {
    text = narrow = without_full_width(text);
  }
  if (text.find_first_of("0123456789") == std::string_view::npos) {
    return std::nullopt;
  }
  const auto strip_currency = [&] {
    strip_prefix(text, {"$", "€", "£", "¥"});
    strip_prefix(text, {" ", "\u00A0"});
  };
  bool negative = text.starts_with('(') && text.ends_with(')');
  if (negative) {
    text = text.substr(1, text.size() - 2);
  }
  strip_currency();
  if (strip_prefix(text, {"-", "−"})) {
    negative = true;
  } else {
    strip_prefix(text, {"+"});
  }
  strip_currency();
  const double divisor = (strip_suffix(text, {"%"}) ? 100.0 : 1.0) * (negative ? -1 : 1);
  strip_suffix(text, {"$", "€", "£", "¥"});
  strip_suffix(text, {" ", "\u00A0", "\u202F"});

  const std::optional<double> by_point = number_with_mark(text, '.');
  const std::optional<double> by_comma = number_with_mark(text, ',');
  if (by_point && by_comma) {
    if (text.find(',') != std::string_view::npos) {
      return SpelledNumber{*by_comma / divisor, DecimalMark::comma, true, *by_point / divisor};
    }
    if (text.find('.') != std::string_view::npos) {
      return SpelledNumber{*by_point / divisor, DecimalMark::point, true, *by_comma / divisor};
    }
    return SpelledNumber{*by_point / divisor};
  }
  if (by_point) {
    return SpelledNumber{*by_point / divisor, DecimalMark::point};
  }
  if (by_comma) {
    return SpelledNumber{*by_comma / divisor, DecimalMark::comma};
  }
  return std::nullopt;
}

std::string unclear_number(std::string_view text, const SpelledNumber& number) {
  return fmt::format(
      "{} may be {} or {}, and the other numbers do not show which; set 'decimal: point' or "
      "'decimal: comma' (or --decimal)",
      in_quotes(text), format_number(number.value), number_as_name(number.grouped_value));
}

std::string_view without_bound(std::string_view text) {
  return strip_prefix(text, {"<=", ">=", "=<", "=>", "<", ">", "≤", "≥", "＜", "＞"}) ? trim(text)
                                                                                      : text;
}

bool looks_like_date(std::string_view text) {
  std::size_t months = 0;
  for (int part = 0; part < 3; ++part) {
    const std::size_t end = std::min(text.find_first_of(part < 2 ? "-./, " : "T, "), text.size());
    const std::string_view word = text.substr(0, end);
    if (among(lowercase(word.substr(0, 3)), {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug",
                                             "sep", "oct", "nov", "dec"})) {
      ++months;
    } else if (word.size() > 4 || !read_count(word)) {
      return false;
    }
    text.remove_prefix(std::min(text.find_first_not_of("-./, ", end), text.size()));
  }
  return months < 2;
}

std::string_view shared_unit(const std::vector<std::string>& texts) {
  std::string_view unit;
  for (const std::string_view text : texts) {
    const std::size_t end = text.find_last_of("0123456789") + 1;
    if (!read_spelled_number(text.substr(0, end)) || end == text.size() ||
        (!unit.empty() && trim(text.substr(end)) != unit)) {
      return {};
    }
    unit = trim(text.substr(end));
  }
  return texts.size() > 2 ? unit : std::string_view();
}

std::string number_as_name(double number) {
  if (number == std::floor(number) && std::abs(number) < 1e18) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  return format_number(number);
}

}  // namespace hgl
