// Numbers that are no amounts: ids, counters, dates in digits, and codes for a missing value.
#pragma once

#include <span>
#include <vector>

#include "data/column_names.hpp"

namespace hgl {

/// From this many numbers, their pattern is evidence.
inline constexpr std::size_t fewest_for_a_pattern = 20;

/// The distinct numbers, in rising order.
std::vector<double> distinct_numbers(std::span<const double> numbers);

/// Whether whole numbers, in the order of the rows, count or name those rows.
bool numbers_the_rows(std::span<const double> numbers, NameHint hint, bool is_first_column);

/// Whether they are dates such as 20250131, a spreadsheet's 45688, or the seconds since 1970.
bool are_dates(std::span<const double> numbers, NameHint hint);

/// Whether the number is one that people write for "missing": -999, 9999, 99.9, 888, -1.
bool is_usual_code(double number);

/// The usual codes among the numbers that lie well apart from all the others.
std::vector<double> missing_codes(std::span<const double> numbers);

}  // namespace hgl
