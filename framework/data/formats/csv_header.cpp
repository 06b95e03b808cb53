// Tells the lines that name a table's columns from its rows.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "data/formats/csv_dialect.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string without_digits(std::string_view text) {
  std::string stem(text);
  std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; });
  return stem;
}

/// Weighs one cell against those below it. Returns whether it is a number far from theirs.
bool weigh_cell(const std::string& cell, const std::vector<std::string>& below,
                Likeness& likeness) {
  std::vector<double> numbers;
  std::size_t with_digits = 0;
  std::size_t same_stem = 0;
  const std::string stem = without_digits(cell);
  for (const std::string& other : below) {
    if (const auto number = read_spelled_number(without_bound(other))) {
      numbers.push_back(number->value);
    } else if (const std::string other_stem = without_digits(other); other_stem != other) {
      ++with_digits;
      same_stem += other_stem == stem && stem != cell ? 1 : 0;
    }
  }
  if (const auto number = read_spelled_number(without_bound(cell))) {
    ++likeness.numbers;
    if (numbers.empty()) {
      return false;
    }
    const auto [low, high] = std::ranges::minmax(numbers);
    const double margin = numbers.size() >= 5 ? high - low : 10 * (1 + std::max(-low, high));
    return number->value < low - margin || number->value > high + margin;
  }
  if (2 * same_stem > below.size() || std::ranges::count(below, cell) > 0) {
    ++likeness.for_row;
  } else if (2 * numbers.size() > below.size()) {
    ++likeness.words_above_numbers;
  } else if (is_named_as_id(cell) ||
             (stem == cell && below.size() > 2 && with_digits == below.size())) {
    ++likeness.for_header;
  }
  return false;
}

/// Numbers that name columns are years, doses or ids: distinct, and in order or all of one length.
void weigh_numbers(const std::vector<std::string>& cells, Likeness& likeness) {
  std::vector<double> numbers;
  std::set<std::size_t> lengths;
  for (const std::string& cell : cells) {
    if (const std::optional<SpelledNumber> number = read_spelled_number(cell)) {
      numbers.push_back(number->value);
      lengths.insert(cell.size());
    }
  }
  const std::size_t count = numbers.size();
  const bool are_whole =
      std::ranges::all_of(numbers, [](double one) { return one == std::floor(one); });
  const bool differ = std::set(numbers.begin(), numbers.end()).size() == count;
  const bool are_sorted = std::ranges::is_sorted(numbers);
  const bool run_on =
      count >= 3 && are_whole && are_sorted && numbers.back() - numbers.front() < count;
  if (differ &&
      (run_on || (count >= 6 && are_sorted) || (count >= 8 && are_whole && lengths.size() == 1))) {
    ++likeness.for_header;
  } else if (!differ || !are_whole) {
    ++likeness.for_row;
  }
}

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
  return field.empty() || means_unknown(field) || spells_number(field);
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

/// Throws if the next record may as well be a row as a header.
bool is_header(CsvRecords records, const std::string& source) {
  const Likeness likeness = likeness_of_next(records);
  records.next_filled();
  const std::vector<std::string_view>& names = records.fields();
  const bool lacks_corner = names.front().empty();
  if (likeness.words_above_numbers > 0 ||
      counts_columns(std::span(names).subspan(lacks_corner ? 1 : 0))) {
    return true;
  }
  if (std::ranges::all_of(names, holds_no_word)) {
    return lacks_corner && likeness.for_header > 0 && likeness.for_row == 0;
  }
  if (likeness.numbers == 0) {
    return !likeness.is_row() || likeness.for_row < 2;
  }
  CsvRecords second = records;
  const auto alike = [](auto a, auto b) {
    return b.empty() || holds_no_word(a) == holds_no_word(b);
  };
  if (likeness.for_header == 0 && likeness.for_row == 0 && second.next_filled() &&
      std::ranges::equal(names, second.fields(), alike)) {
    throw InputError({source, records.line()},
                     "this line may name the columns or be a row; set 'header: true' (--header) or "
                     "'header: false' (--no-header)");
  }
  return !likeness.is_row();
}

/// Passes over lines of units, types or descriptions. A line that names the columns under a
/// heading for several of them gives them its names.
void pass_further_headers(CsvRecords& records, Table& table, const Context& context) {
  constexpr int max_lines = 3;
  for (int passed = 0; passed < max_lines; ++passed) {
    const Likeness likeness = likeness_of_next(records);
    CsvRecords next = records;
    if (!next.next_filled() || likeness.numbers + likeness.for_row > 0) {
      return;
    }
    const std::vector<std::string_view>& fields = next.fields();
    CsvRecords after = next;
    const bool is_marked =
        is_comment(fields[0]) && after.next_filled() && !is_comment(after.fields()[0]);
    // One word among numbers may be a slip in a row, and a dash stands for no unit.
    const auto is_dash = [](std::string_view field) { return unknown_in(field) == Unknown::dash; };
    const bool is_unnamed = fields[0].empty() && (likeness.words_above_numbers > 0 ||
                                                  std::ranges::any_of(fields, is_dash));
    const bool is_wordy =
        likeness.words_above_numbers >= (likeness.for_header + passed > 0 ? 1 : 2);
    if (!is_marked && !is_unnamed && !is_wordy) {
      return;
    }
    const std::size_t width = std::min(fields.size(), table.columns.size());
    bool gives_names = false;
    for (std::size_t at = 1; at < width; ++at) {
      gives_names = gives_names || (table.columns[at].name.empty() && !fields[at].empty());
    }
    for (std::size_t at = 0; at < width && gives_names; ++at) {
      table.columns[at].name = fields[at].empty() ? table.columns[at].name : fields[at];
    }
    context.note(
        fmt::format("line {} of {} is a part of the header; 'skip: N' takes the header to "
                    "be line N + 1 alone",
                    next.line(), table.source));
    records.seek(next.place());
  }
}

}  // namespace

Likeness likeness_of_next(CsvRecords records) {
  constexpr std::size_t columns_weighed = 100;
  constexpr std::size_t rows_weighed = 60;
  if (!records.next_filled()) {
    return {};
  }
  std::vector<std::string> cells(
      records.fields().begin(),
      records.fields().begin() + std::min(records.fields().size(), columns_weighed));
  std::vector<std::vector<std::string>> below(cells.size());
  for (std::size_t row = 0; row < rows_weighed && records.next(cells.size() + 1); ++row) {
    const std::vector<std::string_view>& fields = records.fields();
    // Files that were joined end to end repeat their header.
    const bool repeats =
        std::ranges::mismatch(cells, fields).in1 == cells.end() && cells.size() > 1;
    for (std::size_t at = 0; at < std::min(cells.size(), fields.size()) && !repeats; ++at) {
      if (!fields[at].empty() && unknown_in(fields[at]) == Unknown::no) {
        below[at].emplace_back(fields[at]);
      }
    }
  }
  Likeness likeness;
  std::size_t far_numbers = 0;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!cells[at].empty() && unknown_in(cells[at]) == Unknown::no) {
      far_numbers += weigh_cell(cells[at], below[at], likeness) ? 1 : 0;
    }
  }
  likeness.for_header += 2 * far_numbers > likeness.numbers ? 1 : 0;
  weigh_numbers(cells, likeness);
  return likeness;
}

void read_csv_header(CsvRecords& records, const CsvOptions& options, Table& table,
                     const Context& context) {
  CsvRecords first = records;
  if (!first.next_filled()) {
    throw InputError({table.source}, "the file is empty");
  }
  const std::vector<std::string_view>& names = first.fields();
  check_shape(0, names.size(), first.here());
  const bool lacks_first_name = rows_start_with_names(first, names.size());
  table.unnamed =
      !(options.header ? *options.header : lacks_first_name || is_header(records, table.source));
  for (std::size_t column = 0; column < names.size(); ++column) {
    table.columns.push_back({table.unnamed ? std::to_string(column) : std::string(names[column])});
  }
  if (table.unnamed) {
    context.note(table.source + " has no header, so its columns are named 0, 1, 2 and so on" +
                 (options.header ? "" : "; if its first row names them, set 'header: true'"));
    return;
  }
  records.next_filled();
  if (lacks_first_name) {
    context.note("the header of " + table.source +
                 " is one cell shorter than the rows, so their first cells are taken as row names");
    table.columns.insert(table.columns.begin(), Column());
  }
  if (!options.skip) {
    pass_further_headers(records, table, context);
  }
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
