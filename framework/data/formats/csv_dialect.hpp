// Finds the table in a text: its delimiter, its header and its decimal mark.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/formats/readers.hpp"
#include "support/text/csv_records.hpp"

namespace hgl {

/// Whether a line or its first cell starts as comments do: with #, !, % or ^.
bool is_comment(std::string_view start);

struct CsvStart {
  /// Its next filled record is the header or, if there is none, the first row.
  CsvRecords records;
  /// Whether titles or comments stand above it.
  bool has_titles = false;
};

/// `fallback` is the delimiter if none stands out.
CsvStart sniff_csv(std::string_view text, const std::string& source, const CsvOptions& options,
                   char fallback = no_delimiter);

/// What speaks for a record being one of the rows below it, and what against.
struct Likeness {
  std::size_t numbers = 0;
  std::size_t words_above_numbers = 0;
  /// Other signs, each worth less than a word above numbers.
  std::size_t for_header = 0;
  std::size_t for_row = 0;

  bool is_row() const { return words_above_numbers + for_header == 0 && for_row > 0; }
};
/// Of the next filled record.
Likeness likeness_of_next(CsvRecords records);

/// Names the table's columns, and leaves `records` above the first row.
void read_csv_header(CsvRecords& records, const CsvOptions& options, Table& table,
                     const Context& context);

struct ShownMark {
  DecimalMark mark = DecimalMark::unknown;
  /// Where a cell such as 1.234 is, in a file with semicolons whose numbers do not show what a
  /// point means.
  std::optional<Location> doubtful = {};
};
/// From the records ahead, in the columns that are not text.
ShownMark find_decimal_mark(CsvRecords records, const std::vector<bool>& is_text = {});

}  // namespace hgl
