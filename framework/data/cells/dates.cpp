// Dates as people write them.
#include <algorithm>
#include <array>
#include <chrono>

#include "data/cells/cells.hpp"
#include "data/cells/spelling.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t longest_date = 64;
constexpr std::string_view date_digits = "0123456789";
constexpr std::string_view date_letters = "abcdefghijklmnopqrstuvwxyz";

std::string_view take_run(std::string_view& text, std::string_view among) {
  const std::string_view run = text.substr(0, text.find_first_not_of(among));
  text.remove_prefix(run.size());
  return run;
}

/// Of a run of digits; −1 if there are none or too many.
int date_field(std::string_view digits) {
  return digits.size() > 4 ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
}

/// The share of the day. A time zone is passed over, so the clock on the wall counts.
std::optional<double> read_time(std::string_view text) {
  int hours = date_field(take_run(text, date_digits));
  take_run(text, ":");
  const int minutes = date_field(take_run(text, date_digits));
  double seconds = 0;
  if (!take_run(text, ":").empty()) {
    seconds = parse_number(take_run(text, "0123456789.")).value_or(-1);
  }
  take_run(text, " ");
  if (const std::string_view word = take_run(text, date_letters);
      (word == "am" || word == "pm") && hours >= 0 && hours <= 12) {
    hours = hours % 12 + (word == "pm" ? 12 : 0);
  }
  take_run(text, " +-:0123456789");
  if (!text.empty() || hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 ||
      seconds >= 61) {
    return std::nullopt;
  }
  return (hours * 3600 + minutes * 60 + seconds) / 86400;
}

std::optional<double> days_since_1970(int year, int month, int day) {
  if (year < 0 || month < 1 || month > 12 || day < 1 || day > 31) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) {
    return std::nullopt;
  }
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// Two digits stand for the last such year up to `latest`.
int full_year(std::string_view digits, int latest) {
  const int year = date_field(digits);
  if (digits.size() == 2) {
    return latest - (latest - year) % 100;
  }
  return digits.size() == 4 ? year : -1;
}

struct DateFields {
  std::vector<std::string_view> numbers;
  /// From 1, if it is given by name.
  int month = 0;
};

std::optional<DateFields> date_fields(std::string_view text) {
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  constexpr std::array<std::string_view, 11> fillers{"monday", "tuesday",  "wednesday", "thursday",
                                                     "friday", "saturday", "sunday",    "st",
                                                     "nd",     "rd",       "t"};
  DateFields fields;
  for (take_run(text, " "); !text.empty(); take_run(text, " -./,")) {
    if (const std::string_view digits = take_run(text, date_digits); !digits.empty()) {
      fields.numbers.push_back(digits);
      continue;
    }
    const std::string_view word = take_run(text, date_letters);
    const auto begins = [&](std::string_view whole) {
      return !word.empty() && whole.starts_with(word);
    };
    if (const auto* month = std::ranges::find_if(months, begins);
        month != months.end() && word.size() >= 3 && fields.month == 0) {
      fields.month = static_cast<int>(month - months.begin()) + 1;
    } else if (std::ranges::none_of(fillers, begins)) {
      return std::nullopt;
    }
  }
  return fields;
}

std::optional<double> read_day(std::string_view text, DateOrder order, int latest_year) {
  const std::optional<DateFields> fields = date_fields(text);
  if (!fields || fields->numbers.empty() || fields->numbers.size() + (fields->month != 0) > 3) {
    return std::nullopt;
  }
  std::vector<std::string_view> numbers = fields->numbers;
  if (numbers.size() == 1 && numbers[0].size() == 8 && fields->month == 0) {
    numbers = {numbers[0].substr(0, 4), numbers[0].substr(4, 2), numbers[0].substr(6)};
  }
  const auto field = [&](std::size_t at) {
    return at < numbers.size() ? date_field(numbers[at]) : 1;
  };
  if (numbers[0].size() == 4) {
    return fields->month != 0 ? days_since_1970(field(0), fields->month, field(1))
                              : days_since_1970(field(0), field(1), field(2));
  }
  if (fields->month != 0) {
    return numbers.size() == 2
               ? days_since_1970(full_year(numbers[1], latest_year), fields->month, field(0))
               : std::nullopt;
  }
  // 25-01-31 could also begin with its year.
  if (numbers.size() < 3 || (numbers[2].size() == 2 && text.find('-') != std::string_view::npos)) {
    return std::nullopt;
  }
  const auto day_first = days_since_1970(full_year(numbers[2], latest_year), field(1), field(0));
  const auto month_first = days_since_1970(full_year(numbers[2], latest_year), field(0), field(1));
  if (order != DateOrder::unknown) {
    return order == DateOrder::day_first ? day_first : month_first;
  }
  if (!day_first) {
    return month_first;
  }
  const bool has_points = text.find('.') != std::string_view::npos;
  return has_points || !month_first || day_first == month_first ? day_first : std::nullopt;
}

}  // namespace

double today() {
  const auto now = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return now.time_since_epoch().count();
}

std::optional<double> read_date(std::string_view text, DateOrder order, int latest_year) {
  if (text.size() > longest_date) {
    return std::nullopt;
  }
  const std::string lowered = lowercase(text);
  text = lowered;
  std::optional<double> time = 0;
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const std::size_t start = text.substr(0, colon).find_last_not_of(date_digits) + 1;
    time = read_time(text.substr(start));
    text = text.substr(0, start);
  }
  if (latest_year == 0) {
    // Somewhere it is tomorrow already.
    const std::chrono::sys_days tomorrow{std::chrono::days(static_cast<int>(today()) + 1)};
    latest_year = static_cast<int>(std::chrono::year_month_day(tomorrow).year());
  }
  const std::optional<double> day = read_day(text, order, latest_year);
  return day && time ? std::optional(*day + *time) : std::nullopt;
}

bool spells_date(const std::string& text) {
  if (text.size() > longest_date) {
    return false;
  }
  const std::string lowered = lowercase(text);
  const std::optional<DateFields> fields = date_fields(lowered);
  // A spreadsheet shows Jan-25 or 31-Jan, and 25-01-31 has no order; none can be read.
  const bool is_partial =
      fields && (fields->month != 0 ? fields->numbers.size() == 1 &&
                                          lowered.find_first_of("- /") != std::string::npos
                                    : fields->numbers.size() == 3 && looks_like_date(text));
  return is_partial || read_date(text, DateOrder::day_first) ||
         read_date(text, DateOrder::month_first);
}

DateOrder date_order_of(std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    const bool day_first = read_date(text, DateOrder::day_first).has_value();
    if (day_first != read_date(text, DateOrder::month_first).has_value()) {
      return day_first ? DateOrder::day_first : DateOrder::month_first;
    }
  }
  return DateOrder::unknown;
}

}  // namespace hgl
