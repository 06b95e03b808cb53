// Numbers that are no amounts: ids, counters, dates in digits, and codes for a missing value.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/cells/cells.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Year, month and day in any usual order, perhaps with no day, a short year or a time of day.
bool are_calendar_digits(const std::vector<double>& distinct) {
  const auto is_day = [](std::int64_t year, std::int64_t month, std::int64_t day) {
    return year >= 1880 && year <= 2100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
  };
  const auto all = [&](auto fits) {
    return std::ranges::all_of(distinct, [&](double number) {
      return number < 1e14 && number == std::floor(number) &&
             fits(static_cast<std::int64_t>(number));
    });
  };
  const auto year_first = [&](std::int64_t n) { return is_day(n / 10000, n / 100 % 100, n % 100); };
  const auto year_last = [&](std::int64_t n) {
    return is_day(n % 10000, n / 10000 % 100, n / 1000000) ||
           is_day(n % 10000, n / 1000000, n / 10000 % 100);
  };
  return all(year_first) || all([&](std::int64_t n) { return year_first(n / 10000); }) ||
         all([&](std::int64_t n) { return year_first(n / 1000000); }) ||
         (distinct.size() >= 5 &&
          (all(year_last) || all([&](std::int64_t n) { return year_first(100 * n + 1); }))) ||
         (distinct.size() >= fewest_for_a_pattern && distinct.back() > 1e4 &&
          all([&](std::int64_t n) { return n < 1000000 && year_first(20000000 + n); }));
}

}  // namespace

std::vector<double> distinct_numbers(std::span<const double> numbers) {
  std::vector<double> distinct(numbers.begin(), numbers.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

bool numbers_the_rows(std::span<const double> numbers, NameHint hint, bool is_first_column) {
  const std::vector<double> distinct = distinct_numbers(numbers);
  const auto count = static_cast<double>(numbers.size());
  const bool hardly_repeats = distinct.size() >= 0.9 * count;
  if (hint == NameHint::individual || hint == NameHint::id) {
    return hardly_repeats || distinct.size() > (hint == NameHint::id ? 100 : 4);
  }
  if (numbers.size() < fewest_for_a_pattern) {
    return false;
  }
  // A counter may start again, as it does in a test file.
  std::vector<double> steps(numbers.size());
  std::adjacent_difference(numbers.begin(), numbers.end(), steps.begin());
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, middle);
  // Planned doses rise evenly too, but are given more than once.
  if (static_cast<double>(std::ranges::count(steps, *middle)) >= 0.9 * count &&
      (*middle == 1 ? 2.0 * distinct.size() >= count : hardly_repeats)) {
    return true;
  }
  const bool are_long_alike =
      distinct.front() >= 1e6 &&
      std::floor(std::log10(distinct.front())) == std::floor(std::log10(distinct.back()));
  if (distinct.front() >= 1e15 ||
      (hardly_repeats && (hint == NameHint::serial || are_long_alike))) {
    return true;
  }
  if (distinct.size() < numbers.size()) {
    return false;
  }
  // Measurements that are packed so closely would have about this many ties.
  const double density = count / (distinct.back() - distinct.front() + 1);
  const double ties = density * count / 2;
  return ties >= (density >= 0.25 ? 5 : 35) || (is_first_column && std::ranges::is_sorted(numbers));
}

bool are_dates(std::span<const double> numbers, NameHint hint) {
  const std::vector<double> distinct = distinct_numbers(numbers);
  if (are_calendar_digits(distinct)) {
    return true;
  }
  // A spreadsheet counts days from 1900, and other programs seconds or thousandths from 1970.
  const auto lie_between = [&](double first_day, double last_day) {
    const auto fit = [&](double zero, double per_day) {
      return distinct.front() >= zero + first_day * per_day &&
             distinct.back() <= zero + last_day * per_day;
    };
    return fit(25569, 1) || (distinct.front() > 1e8 && (fit(0, 86400) || fit(0, 86400e3)));
  };
  if (hint == NameHint::date) {
    return lie_between(-22000, today() + 3650);
  }
  const auto is_whole = [](double number) { return number == std::floor(number); };
  return distinct.size() >= fewest_for_a_pattern && lie_between(10957, today() + 1) &&
         std::ranges::all_of(distinct, is_whole) &&
         !std::ranges::all_of(distinct,
                              [&](double number) { return number < 1e5 && is_whole(number / 10); });
}

bool is_usual_code(double number) {
  if (number == -1 || number == -7 || number == -8 || number == -9) {
    return true;
  }
  if (std::abs(number) < 77 || std::abs(number) > 1e10) {
    return false;
  }
  std::string digits = format_number(std::abs(number));
  std::erase(digits, '.');
  const std::size_t run = digits.find_first_not_of(digits.front());
  return run == std::string::npos
             ? digits.front() >= '7'
             : digits.front() == '9' && run + 1 == digits.size() && digits.back() >= '6';
}

std::vector<double> missing_codes(std::span<const double> numbers) {
  const std::vector<double> distinct = distinct_numbers(numbers);
  std::span<const double> rest = distinct;
  const auto codes_at = [](auto first, auto last) {
    return static_cast<std::size_t>(std::find_if_not(first, last, is_usual_code) - first);
  };
  const auto is_repeated = [&](double code) { return std::ranges::count(numbers, code) > 1; };
  std::vector<double> codes;
  const std::size_t high = codes_at(rest.rbegin(), rest.rend());
  for (std::size_t low = codes_at(rest.begin(), rest.end()); low > 0; --low) {
    if (low + 2 > rest.size() || rest[low - 1] > 0) {
      continue;
    }
    const double code = rest[low - 1];
    const double gap = rest[low] - code;
    const double span = rest[std::max(low + 1, rest.size() - 1 - high)] - rest[low];
    // A small code must be the only thing below 0, and no mere step on a scale.
    const bool is_below_all = rest[low] >= 0 && is_repeated(code) &&
                              (code < -1 || (rest.size() >= 8 && gap >= 2 && gap > 0.1 * span));
    if (is_below_all || (code <= -77 && (rest[low] >= 0 || gap > span))) {
      codes.assign(rest.begin(), rest.begin() + low);
      rest = rest.subspan(low);
      break;
    }
  }
  for (std::size_t top = high; top > 0; --top) {
    if (top + 2 > rest.size()) {
      continue;
    }
    const double code = rest[rest.size() - top];
    const double greatest = rest[rest.size() - top - 1];
    if (code > 0 && code - greatest > (is_repeated(code) ? 1.5 : 5) * (greatest - rest.front()) &&
        (code > 100 || is_repeated(code))) {
      codes.insert(codes.end(), rest.end() - top, rest.end());
      break;
    }
  }
  return codes;
}

}  // namespace hgl
