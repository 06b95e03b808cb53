// What cells hold beyond plain numbers: ids and codes, dates, lists and words.
#pragma once

#include <span>

#include "data/cells/column_type.hpp"
#include "data/table/table.hpp"

namespace hgl {

/// What a column's name says of its cells. It only ever adds to the evidence of the cells.
enum class NameHint : std::uint8_t {
  none,
  individual,  ///< `patient`, `subject#`, `SubjectNo`, `mrn`
  id,          ///< `id`, `site_id`, `sample number`
  serial,      ///< `no`, `index`, `pmid`: an id if it hardly repeats
  code,        ///< `zip`, `ward`, `dx_code`
  date,        ///< `dob`, `visit_date`
};

NameHint hint_in_name(const std::string& name);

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

/// Days since 1 January 1970, from 2025-01-31, 20250131, 31/1/25, 31.01.2025, Jan 31, 2025 or
/// 2025-01, with or without a time of day. With no order, 01/02/2025 is nothing, as it is unclear.
/// A year of two digits is not after `latest_year`, which by default is this one.
std::optional<double> read_date(std::string_view text, DateOrder order, int latest_year = 0);

/// In days since 1 January 1970.
double today();

/// Whether the text is a date, even if too little of one to be read.
bool spells_date(const std::string& text);

/// The order that the first date such as 31/01/2025 shows, if there is one.
DateOrder date_order_of(std::span<const std::string> texts);

/// A cell's items, none of them empty; nothing if a quote or a bracket is left open. With no
/// separator, the cell's own usual one counts.
std::optional<std::vector<std::string>> split_list(std::string_view cell,
                                                   std::string_view separator);

bool is_bracketed_list(std::string_view cell);

/// The first of `;`, `|` and `,` that a cell without brackets holds; else empty.
std::string usual_separator(std::span<const std::string> cells);

/// Advice rests on the first so many distinct cells.
inline constexpr std::size_t cells_sampled = 2000;

/// Any mark that seems to part items in these distinct cells, for advice; else empty.
std::string likely_separator(std::span<const std::string> cells);

/// In lower case, with accents composed and no-break spaces made plain.
std::string folded(std::string_view text);

/// Each text's folded words, as places in `vocabulary`. Words end where Unicode says (UAX 29).
std::vector<std::vector<Index>> split_words(std::span<const std::string> texts,
                                            Dictionary& vocabulary, const Context& context);

}  // namespace hgl
