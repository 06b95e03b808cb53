// Telling which dialect of CSV a text is in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/spelling.hpp"
#include "support/text/csv_records.hpp"

namespace hgl {

struct CsvStart {
  /// Its next filled record is the header or, if there is none, the first row.
  CsvRecords records;
  DecimalMark mark = DecimalMark::unknown;
  /// The lines of title that were passed over.
  std::size_t titles = 0;
  /// Where a cell such as 1.234 is, in a file with semicolons whose numbers do not show what a
  /// point means.
  std::optional<Location> doubtful_number = {};
};

/// Finds the delimiter, the decimal mark and the start of the table from the first records.
/// `fallback` is the delimiter if none stands out. With no header, a row with few cells filled is
/// no title.
CsvStart sniff_csv(std::string_view text, const std::string& source, char fallback = no_delimiter,
                   bool may_have_header = true);

/// Finds the mark anew, from the columns that are not text.
void find_decimal_mark(CsvStart& start, const std::vector<bool>& is_text);

/// A cell's number under the file's decimal mark. Throws if it could be read in two ways.
std::optional<double> csv_number(const CsvRecords& record, std::size_t column, DecimalMark mark);

}  // namespace hgl
