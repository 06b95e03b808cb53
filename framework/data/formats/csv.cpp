// CSV and its dialects as a table, and lists of one class a line.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "data/formats/csv_dialect.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Whether the numbers in a first record count the columns, as in a data frame without names.
bool counts_columns(std::span<const std::string_view> fields) {
  const auto run_from = [&](std::size_t first) {
    std::size_t run = 0;
    while (run < fields.size() && fields[run] == std::to_string(first + run)) {
      ++run;
    }
    return run;
  };
  const std::size_t run = run_from(0);
  return (run >= 3 && 2 * run > fields.size()) ||
         (run_from(1) == fields.size() && fields.size() > 5);
}

bool holds_no_word(std::string_view field) {
  return field.empty() || means_unknown(field) || read_spelled_number(field).has_value();
}

/// R's write.table gives its rows names, and that column none.
bool rows_start_with_names(CsvRecords rows, std::size_t header_width) {
  constexpr std::size_t rows_tried = 1000;
  Dictionary names;
  std::size_t count = 0;
  bool fills_last = false;
  for (; count < rows_tried && rows.next_filled(); ++count) {
    if (rows.fields().size() != header_width + 1 || names.add(rows.fields().front()) != count) {
      return false;
    }
    fills_last = fills_last || !rows.fields().back().empty();
  }
  return count > 1 && fills_last;
}

/// Reads the header, if there is one, and leaves `records` above the first row.
void read_csv_header(CsvRecords& records, std::optional<bool> has_header, Table& table,
                     const Context& context) {
  CsvRecords first = records;
  if (!first.next_filled()) {
    throw InputError({table.source}, "the file is empty");
  }
  const std::vector<std::string_view>& names = first.fields();
  check_shape(0, names.size(), first.here());
  const std::span<const std::string_view> past_index =
      std::span(names).subspan(names.front().empty() ? 1 : 0);
  table.unnamed = !has_header.value_or(!std::ranges::all_of(names, holds_no_word) ||
                                       counts_columns(past_index));
  for (std::size_t column = 0; column < names.size(); ++column) {
    table.columns.push_back({table.unnamed ? std::to_string(column) : std::string(names[column])});
  }
  if (table.unnamed) {
    context.note(table.source + " has no header, so its columns are named 0, 1, 2 and so on" +
                 (has_header ? "" : "; if its first row names them, set 'header: true'"));
    return;
  }
  records.next_filled();
  if (rows_start_with_names(records, names.size())) {
    context.note("the header of " + table.source +
                 " is one cell shorter than the rows, so their first cells are taken as row names");
    table.columns.insert(table.columns.begin(), Column());
    return;
  }
  CsvRecords second = records;
  const auto alike = [](auto a, auto b) { return holds_no_word(a) == holds_no_word(b); };
  if (!has_header && second.next_filled() && !counts_columns(past_index) &&
      std::any_of(names.begin(), names.end(), [](auto name) { return parse_number(name); }) &&
      std::equal(names.begin(), names.end(), second.fields().begin(), second.fields().end(),
                 alike)) {
    context.warn(
        fmt::format("line {} of {} is taken as the header but looks like a row; if it is "
                    "one, set 'header: false' (or --no-header)",
                    first.line(), table.source));
  }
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

/// Reads every cell that is a number, and marks the columns that hold anything else as words. An
/// unclear number is then refused only if its column is used as numbers.
arma::mat read_csv_numbers(CsvRecords records, DecimalMark mark, Table& table) {
  const std::size_t width = table.columns.size();
  std::size_t named_width = width;
  while (named_width > 1 && table.columns[named_width - 1].name.empty()) {
    --named_width;
  }
  const std::string_view body = records.rest();
  const std::size_t lines_left =
      std::count(body.begin(), body.end(), '\n') + (body.ends_with('\n') ? 0 : 1);
  const std::size_t most_rows = std::min(lines_left, body.size() / named_width + 1);
  check_shape(most_rows, width, {table.source});
  require_memory(8.0 * most_rows * width, "reading " + table.source);
  arma::mat cells(width, most_rows, arma::fill::none);

  std::vector<Index> lines;
  while (records.next()) {
    if (records.filled() == 0) {
      table.empty_lines.push_back(lines.size());
      continue;
    }
    check_row_width(records, table, named_width);
    const std::vector<std::string_view>& fields = records.fields();
    double* row = cells.colptr(lines.size());
    for (std::size_t column = 0; column < width; ++column) {
      Column::Type& type = table.columns[column].type;
      if (column >= fields.size() || fields[column].empty()) {
        row[column] = blank_cell;
      } else if (type == Column::Type::words ||
                 (mark != DecimalMark::comma && read_plain_number(fields[column], row[column]))) {
        continue;
      } else if (means_unknown(fields[column])) {
        row[column] = unknown_cell;
      } else if (const auto number = read_spelled_number(fields[column]);
                 number && !number->is_unclear_under(mark)) {
        row[column] = number->value_under(mark);
      } else {
        type = Column::Type::words;
      }
    }
    lines.push_back(records.line());
  }
  if (lines.size() < most_rows) {
    require_memory(8.0 * lines.size() * width, "reading " + table.source);
    cells.resize(width, lines.size());
  }
  table.locate = locate_by_lines(table.source, std::move(lines));
  return cells;
}

void read_csv_words(CsvRecords records, Table& table, arma::mat& cells) {
  std::vector<std::pair<Index, Dictionary>> columns;
  for (Index column = 0; column < table.columns.size(); ++column) {
    if (table.columns[column].type == Column::Type::words) {
      columns.emplace_back(column, Dictionary());
    }
  }
  for (std::size_t row = 0; !columns.empty() && records.next_filled(); ++row) {
    for (auto& [column, levels] : columns) {
      if (column < records.fields().size() && !records.fields()[column].empty()) {
        const std::string_view field = records.fields()[column];
        cells(column, row) = means_unknown(field) ? unknown_cell : levels.add(field);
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

void warn_of_total_row(const Table& table, const Context& context) {
  const std::vector<std::string>& levels = table.columns.front().levels;
  const std::string last = levels.empty() ? "" : lowercase(levels.back());
  if ((last == "total" || last == "totals" || last == "grand total" || last == "sum") &&
      table.cell(table.rows() - 1, 0) == levels.size() - 1) {
    context.warn(fmt::format(
        "the last row of {} looks like totals; if it is no instance, remove it", table.source));
  }
}

}  // namespace

Table parse_csv(std::string text, const std::string& source, const Context& context,
                const CsvOptions& options) {
  const auto kept = std::make_shared<const std::string>(std::move(text));
  CsvStart start = sniff_csv(*kept, source, no_delimiter, options.header.value_or(true));
  if (start.titles > 0) {
    context.note(fmt::format("{} starts with a title, which is skipped (down to line {})", source,
                             start.records.line()));
  }
  Table table{source};
  read_csv_header(start.records, options.header, table, context);
  std::vector<bool> is_text;
  for (Column& column : table.columns) {
    is_text.push_back(options.keeps_text && options.keeps_text(column.name));
    column.type = is_text.back() ? Column::Type::words : Column::Type::number;
  }
  if (std::ranges::count(is_text, true) > 0) {
    find_decimal_mark(start, is_text);
  }
  table.mark = options.mark != DecimalMark::unknown ? options.mark : start.mark;
  // No warning here quotes a cell, as its column may be one that must stay out of the logs.
  if (const std::optional<Location>& cell = start.doubtful_number;
      cell && table.mark == DecimalMark::unknown) {
    context.warn(
        fmt::format("in {}, the point in numbers such as that in line {}, column {} is read as a "
                    "decimal point; if it groups thousands, save the file without grouping",
                    source, cell->line, cell->column));
  }
  arma::mat cells = read_csv_numbers(start.records, table.mark, table);
  read_csv_words(start.records, table, cells);
  table.cells = Features(std::move(cells));
  hide_unnamed_columns(table, context);
  warn_of_total_row(table, context);
  table.as_typed = [kept, top = start.records](std::size_t column) {
    std::vector<std::string> texts;
    for (CsvRecords records = top; records.next_filled();) {
      texts.emplace_back(column < records.fields().size() ? records.fields()[column] : "");
    }
    return texts;
  };
  return table;
}

Table parse_class_lines(std::string_view text, const std::string& source,
                        std::optional<bool> header) {
  Table table{source, {{"class", Column::Type::words}}};
  std::vector<std::string> names;
  std::vector<Index> lines;
  for (CsvRecords records(text, no_delimiter, source); records.next();) {
    if (records.filled() == 0) {
      table.empty_lines.push_back(names.size());
    } else if (!records.fields().front().starts_with("# ")) {
      names.emplace_back(records.fields().front());
      lines.push_back(records.line());
    }
  }
  const std::set<std::string> headers{"class", "classes", "label", "labels", "target", "category"};
  if (names.size() > 1 &&
      header.value_or(std::count(names.begin(), names.end(), names.front()) == 1 &&
                      (headers.contains(lowercase(names.front())) ||
                       (!holds_no_word(names.front()) &&
                        std::all_of(names.begin() + 1, names.end(), holds_no_word))))) {
    names.erase(names.begin());
    lines.erase(lines.begin());
    std::erase(table.empty_lines, 0);
    for (Index& rows_above : table.empty_lines) {
      --rows_above;
    }
  }
  Dictionary levels;
  arma::mat cells(1, names.size());
  for (std::size_t row = 0; row < names.size(); ++row) {
    cells[row] = means_unknown(names[row]) ? unknown_cell : levels.add(names[row]);
  }
  table.columns.front().levels = levels.words();
  table.cells = Features(std::move(cells));
  table.locate = locate_by_lines(source, std::move(lines));
  table.unnamed = true;
  return table;
}

}  // namespace hgl
