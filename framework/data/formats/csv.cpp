// CSV and its dialects as a table.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "data/formats/csv_dialect.hpp"
#include "data/formats/readers.hpp"
#include "support/system/memory.hpp"
#include "support/system/pages.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// A spreadsheet adds empty columns, which rows need not reach.
std::size_t named_width(const Table& table) {
  std::size_t width = table.columns.size();
  while (width > 1 && table.columns[width - 1].name.empty()) {
    --width;
  }
  return width;
}

using RowPlaces = std::vector<CsvRecords::Place>;

/// Where each row starts. If `tidies`, comments, repeats of the header and the remarks below the
/// table are no rows.
RowPlaces find_rows(CsvRecords records, bool tidies, Table& table, const Context& context) {
  const std::size_t width = named_width(table);
  RowPlaces rows;
  std::vector<std::string> passed;
  const auto is_lone_cell = [&] { return records.filled() == 1 && width > 2; };
  for (CsvRecords::Place at = records.place(); records.next(1); at = records.place()) {
    const std::string_view first = records.fields().front();
    if (first.empty() || is_comment(first) || first == table.columns[0].name) {
      records.seek(at);
      records.next();
      const std::vector<std::string_view>& fields = records.fields();
      if (records.filled() == 0) {
        table.empty_lines.push_back(rows.size());
        continue;
      }
      const bool is_remark =
          is_comment(fields[0]) && (fields.size() < width || is_lone_cell() ||
                                    (fields[0].size() == 1 && records.delimiter() == ' '));
      const bool is_repeat = !table.unnamed && width > 1 &&
                             std::ranges::equal(fields, table.columns, {}, {}, &Column::name);
      if (tidies && (is_remark || is_repeat)) {
        passed.push_back(std::to_string(at.line));
        continue;
      }
    }
    rows.push_back(at);
  }
  std::size_t end = rows.size();
  for (std::size_t row = rows.size(); tidies && row-- > 1;) {
    records.seek(rows[row]);
    records.next();
    if (!is_lone_cell() || records.fields()[0].find(' ') == std::string_view::npos) {
      break;
    }
    end = std::ranges::binary_search(table.empty_lines, row) ? row : end;
  }
  for (; rows.size() > end; rows.pop_back()) {
    passed.push_back(std::to_string(rows.back().line));
  }
  if (!passed.empty()) {
    context.note(fmt::format("{} holds comments or its header again, which are skipped: line {}",
                             table.source, list_names(passed, 5)));
  }
  check_shape(rows.size(), table.columns.size(), {table.source});
  return rows;
}

void check_row_width(const CsvRecords& record, const Table& table, std::size_t named_width) {
  const std::vector<std::string_view>& fields = record.fields();
  const std::size_t width = table.columns.size();
  if (fields.size() < named_width) {
    throw InputError(
        record.here(fields.size() + 1),
        fmt::format("the row ends after {} of {} cells, before column {}", fields.size(),
                    named_width, in_quotes(table.columns[fields.size()].name)));
  }
  for (std::size_t column = width; column < fields.size(); ++column) {
    if (!fields[column].empty()) {
      throw InputError(record.here(column + 1),
                       fmt::format("the row has {} cells, but the {} has {}; a cell that holds the "
                                   "delimiter needs quotes",
                                   fields.size(), table.unnamed ? "first row" : "header", width));
    }
  }
}

using WordColumns = std::vector<std::atomic<bool>>;

/// As std::from_chars, in a third of its time for a short decimal. Up to 15 digits and their power
/// of ten are exact doubles, so one division rounds rightly (Clinger, 1990).
std::from_chars_result read_decimal(const char* first, const char* end, double& number) {
  static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool is_negative = first != end && *first == '-';
  const char* next = first + (is_negative ? 1 : 0);
  std::uint64_t whole = 0;
  const auto take_digits = [&] {
    const char* const start = next;
    for (; next != end && *next >= '0' && *next <= '9'; ++next) {
      whole = 10 * whole + (*next - '0');
    }
    return next - start;
  };
  const std::ptrdiff_t digits = take_digits();
  const bool has_point = next != end && *next == '.';
  next += has_point ? 1 : 0;
  const std::ptrdiff_t decimals = take_digits();
  if (digits == 0 || digits + decimals > 15 || (next != end && (*next == 'e' || *next == 'E'))) {
    return std::from_chars(first, end, number);
  }
  number = (is_negative ? -1.0 : 1.0) * static_cast<double>(static_cast<std::int64_t>(whole)) /
           powers[decimals];
  return {next, std::errc()};
}

/// Most lines hold only plain numbers, gaps and words, and are read without being split first.
/// Returns false for any other line.
bool read_plain_line(std::string_view text, char delimiter, const WordColumns& holds_words,
                     double* row) {
  const char* next = text.data();
  const char* const end = next + std::min(text.find('\n'), text.size());
  for (std::size_t column = 0; column < holds_words.size(); ++column) {
    const auto [stop, error] = read_decimal(next, end, row[column]);
    const char* last = stop;
    if (error != std::errc() || !std::isfinite(row[column]) ||
        (last != end && *last != delimiter)) {
      last = std::find(next, end, delimiter);
      const std::string_view field(next, last);
      const bool is_whole = !field.starts_with(' ') && std::ranges::count(field, '"') % 2 == 0;
      if (!field.empty() && !(holds_words[column] ? is_whole : means_unknown(field))) {
        return false;
      }
      row[column] = field.empty() || holds_words[column] ? blank_cell : unknown_cell;
    }
    if (last == end) {
      return column + 1 == holds_words.size();
    }
    next = last + 1;
  }
  return false;
}

/// Reads every cell that is a number, and marks the columns that hold anything else as words. An
/// unclear number is then refused only if its column is used as numbers.
arma::mat read_csv_numbers(const CsvRecords& text, const RowPlaces& rows, Table& table,
                           const Context& context) {
  const std::size_t width = table.columns.size();
  const std::size_t min_width = named_width(table);
  const DecimalMark mark = table.mark;
  require_memory(8.0 * rows.size() * width, "reading " + table.source);
  arma::mat cells(width, rows.size(), arma::fill::none);
  prefer_huge_pages(cells.memptr(), cells.n_elem * sizeof(double));
  const bool may_be_plain = mark != DecimalMark::comma && text.delimiter() != ' ';
  WordColumns holds_words(width);
  for (std::size_t column = 0; column < width; ++column) {
    holds_words[column] = table.columns[column].type == Column::Type::words;
  }
  context.parallel_blocks(
      rows.size(), 1 + 100'000 / width, [&](std::size_t begin, std::size_t end) {
        CsvRecords records = text;
        for (std::size_t at = begin; at < end; ++at) {
          records.seek(rows[at]);
          double* row = cells.colptr(at);
          if (may_be_plain &&
              read_plain_line(records.rest(), records.delimiter(), holds_words, row)) {
            continue;
          }
          records.next();
          check_row_width(records, table, min_width);
          const std::vector<std::string_view>& fields = records.fields();
          for (std::size_t column = 0; column < width; ++column) {
            if (column >= fields.size() || fields[column].empty()) {
              row[column] = blank_cell;
            } else if (holds_words[column] || (mark != DecimalMark::comma &&
                                               read_plain_number(fields[column], row[column]))) {
              continue;
            } else if (means_unknown(fields[column])) {
              row[column] = unknown_cell;
            } else if (const auto number = read_spelled_number(fields[column]);
                       number && !number->is_unclear_under(mark)) {
              row[column] = number->value_under(mark);
            } else {
              holds_words[column] = true;
            }
          }
        }
      });
  for (std::size_t column = 0; column < width; ++column) {
    table.columns[column].type = holds_words[column] ? Column::Type::words : Column::Type::number;
  }
  return cells;
}

/// Whether the last row is called a total, or adds up the rows above it in every column.
bool ends_in_totals(CsvRecords records, const RowPlaces& rows, const Table& table,
                    const arma::mat& cells) {
  const auto name_of = [&](std::size_t row) {
    records.seek(rows[row]);
    records.next(1);
    return lowercase(records.fields().front());
  };
  const std::size_t last = rows.size() - 1;
  const std::string name = name_of(last);
  if (name == "total" || name == "totals" || name == "grand total" || name == "sum") {
    std::size_t same = 0;
    while (name_of(same) != name) {
      ++same;
    }
    return same == last && table.columns.size() > 1;
  }
  std::size_t sums = 0;
  for (std::size_t column = 0; column < table.columns.size() && last >= 5; ++column) {
    if (table.columns[column].type != Column::Type::number || std::isnan(cells(column, last))) {
      continue;
    }
    arma::rowvec above = cells.row(column).head(last);
    const double sum = arma::accu(above.replace(arma::datum::nan, 0));
    if (std::abs(cells(column, last) - sum) > 1e-4 * std::abs(sum)) {
      return false;
    }
    sums += arma::accu(above != 0) > 2 ? 1 : 0;
  }
  return sums >= 2;
}

/// R quotes names and leaves its NA bare. Where every cell has quotes, they say nothing.
bool quotes_only_names(CsvRecords records) {
  for (int row = 0; row < 100 && records.next_filled(); ++row) {
    for (std::size_t at = 0; at < records.fields().size(); ++at) {
      if (!records.fields()[at].empty() && !records.is_quoted(at)) {
        return true;
      }
    }
  }
  return false;
}

void read_csv_words(CsvRecords records, const RowPlaces& rows, Table& table, arma::mat& cells) {
  std::vector<std::pair<Index, Dictionary>> columns;
  for (Index column = 0; column < table.columns.size(); ++column) {
    if (table.columns[column].type == Column::Type::words) {
      columns.emplace_back(column, Dictionary());
    }
  }
  const bool quotes_tell = quotes_only_names(records);
  for (std::size_t row = 0; !columns.empty() && row < rows.size(); ++row) {
    records.seek(rows[row]);
    records.next(columns.back().first + 1);
    for (auto& [column, levels] : columns) {
      if (column < records.fields().size() && !records.fields()[column].empty()) {
        const std::string_view field = records.fields()[column];
        const bool is_gap = means_unknown(field) &&
                            !(quotes_tell && records.is_quoted(column) && lowercase(field) == "na");
        cells(column, row) = is_gap ? unknown_cell : levels.add(field);
      }
    }
  }
  for (const auto& [column, levels] : columns) {
    table.columns[column].levels = levels.words();
  }
}

/// Hides the index that a data frame writes first, and the empty columns that a spreadsheet adds.
void hide_unnamed_columns(Table& table, const Context& context) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    Column& about = table.columns[column];
    if (!about.name.empty() && !about.name.starts_with("Unnamed: ")) {
      continue;
    }
    bool is_empty = true;
    for (std::size_t row = 0; row < table.rows() && is_empty; ++row) {
      is_empty = is_blank(table.cell(row, column));
    }
    const bool leads = column == 0 || table.columns[column - 1].hidden;
    about.hidden = is_empty || (leads && about.type == Column::Type::number);
    about.name = fmt::format("column {}", column + 1);
    if (about.hidden && !is_empty) {
      context.note(fmt::format("{} of {} has no name, so it is taken as an index and left out",
                               about.name, table.source));
    }
  }
}

}  // namespace

Table parse_csv(std::string text, const std::string& source, const Context& context,
                const CsvOptions& options) {
  const auto kept = std::make_shared<const std::string>(std::move(text));
  auto [records, has_titles] = sniff_csv(*kept, source, options);
  if (has_titles) {
    context.note(fmt::format("{} starts with a title or comments, which are skipped ('skip: {}')",
                             source, records.place().line - 1));
  }
  Table table{source};
  read_csv_header(records, options, table, context);
  std::vector<bool> is_text;
  for (Column& column : table.columns) {
    is_text.push_back(options.keeps_text && options.keeps_text(column.name));
    column.type = is_text.back() ? Column::Type::words : Column::Type::number;
  }
  const ShownMark shown = options.mark != DecimalMark::unknown
                              ? ShownMark{options.mark}
                              : find_decimal_mark(records, is_text);
  if (shown.doubtful) {
    // The cell is not quoted, as its column may be one that must stay out of the logs.
    throw InputError(*shown.doubtful,
                     "the point in this number may group thousands, and the other numbers do not "
                     "show it; set 'decimal: point' or 'decimal: comma' (or --decimal)");
  }
  table.mark = shown.mark;
  const auto rows = std::make_shared<RowPlaces>(find_rows(records, !options.skip, table, context));
  arma::mat cells = read_csv_numbers(records, *rows, table, context);
  if (!options.skip && rows->size() > 1 && ends_in_totals(records, *rows, table, cells)) {
    context.note(
        fmt::format("line {} of {} holds totals, so it is no row; 'skip: N' keeps every "
                    "line below the first N",
                    rows->back().line, source));
    rows->pop_back();
    cells.shed_col(rows->size());
  }
  read_csv_words(records, *rows, table, cells);
  table.cells = Features(std::move(cells));
  hide_unnamed_columns(table, context);
  table.locate = [source, rows](std::size_t row, std::size_t column) {
    return Location{source, (*rows)[row].line, column + 1};
  };
  table.as_typed = [kept, rows, top = records](std::size_t column) {
    std::vector<std::string> texts;
    CsvRecords row = top;
    for (const CsvRecords::Place place : *rows) {
      row.seek(place);
      row.next(column + 1);
      texts.emplace_back(column < row.fields().size() ? row.fields()[column] : "");
    }
    return texts;
  };
  return table;
}

}  // namespace hgl
