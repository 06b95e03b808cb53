// Which values of a class column, or of a column of label lists, name a class or a label at all.
#include "data/targets/label_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/encoder/typed_cells.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Replaces each cell by a text, or by the empty one to make its rows unknown.
void replace_cells(const std::vector<std::string>& texts, LabelCells& cells) {
  Dictionary distinct;
  std::vector<Index> places;
  std::size_t in_training = 0;
  for (const std::string& text : texts) {
    places.push_back(text.empty() ? no_index : distinct.add(text));
    in_training = places.size() <= cells.in_training ? distinct.words().size() : in_training;
  }
  for (Index& place : cells.of_row) {
    place = place == no_index ? place : places[place];
  }
  cells.all = distinct.words();
  cells.in_training = in_training;
}

/// The classes that new rows are expected to have.
std::vector<std::string> known_values(const LabelReading& reading, const LabelCells& cells) {
  return reading.fitted.empty() ? std::vector(cells.training().begin(), cells.training().end())
                                : reading.fitted;
}

/// Whether the counts of neighbouring values rise and fall smoothly, from a thin tail to another.
bool is_bell_shaped(const std::vector<double>& counts) {
  const double rows = std::accumulate(counts.begin(), counts.end(), 0.0);
  const auto tail = std::ssize(counts) / 10;
  double jumps = 0;
  for (std::size_t at = 1; at < counts.size(); ++at) {
    jumps += std::abs(counts[at] - counts[at - 1]);
  }
  return jumps < 0.7 * rows &&
         std::accumulate(counts.begin(), counts.begin() + tail, 0.0) < rows / 30 &&
         std::accumulate(counts.end() - tail, counts.end(), 0.0) < rows / 30;
}

}  // namespace

std::string unknown_code(const std::vector<std::string>& classes, bool is_libsvm) {
  std::map<double, std::string> numbers;
  std::set<std::string> distinct;
  for (const std::string& name : classes) {
    distinct.insert(value_key(name));
    if (const std::optional<double> number = parse_number(name)) {
      numbers.emplace(*number, name);
    }
  }
  if (distinct.size() < 3 || numbers.empty()) {
    return "";
  }
  const double least = numbers.begin()->first;
  const double most = numbers.rbegin()->first;
  if (is_libsvm && numbers.size() == 3 && least == -1 && numbers.contains(0) && most == 1) {
    return numbers.at(0);
  }
  const auto is_nines = [](double number) {
    return number >= 9 && number_as_name(number).find_first_not_of('9') == std::string::npos;
  };
  const bool is_alone = numbers.size() == 1;
  if ((least == -1 || is_nines(-least)) && (is_alone || std::next(numbers.begin())->first >= 0)) {
    return numbers.at(least);
  }
  return is_nines(most) && (is_alone || 3 * std::next(numbers.rbegin())->first < most)
             ? numbers.at(most)
             : "";
}

// Classes are numbered from 0 or 1, or by codes that lie far apart and each serve several rows.
bool are_measurements(const std::map<double, double>& rows_of_value) {
  constexpr std::size_t max_plain_classes = 12;
  if (rows_of_value.size() <= max_plain_classes) {
    return false;
  }
  std::vector<double> counts;
  std::int64_t step = 0;
  const double least = rows_of_value.begin()->first;
  const double span = rows_of_value.rbegin()->first - least;
  for (const auto& [value, rows] : rows_of_value) {
    if (value != std::round(value)) {
      return true;
    }
    counts.push_back(rows);
    step = std::gcd(step, span < 1e15 ? std::llround(value - least) : 1);
  }
  const auto distinct = static_cast<double>(counts.size());
  if ((least == 0 || least == 1) && span < 1.25 * distinct) {
    return is_bell_shaped(counts);
  }
  return span < 3 * distinct * static_cast<double>(step) ||
         4 * std::ranges::count(counts, 1) > std::ssize(counts);
}

LabelCells::LabelCells(Index column, const LabelReading& reading) {
  const Source& source = reading.source;
  const std::optional<UnknownValues>& unknown = reading.plan.keys.unknown;
  const Levels text = levels_of(*source.table, column);
  Dictionary distinct;
  std::vector<Index> places(text.texts.size(), no_index);
  const auto place_of = [&](Index level) {
    if (places[level] == no_index && !text.texts[level].empty() &&
        !(unknown && unknown->has(text.texts[level]))) {
      places[level] = distinct.add(text.texts[level]);
    }
    return places[level];
  };
  if (source.table->columns[column].type == Column::Type::nominal) {
    for (Index level = 0; level < places.size(); ++level) {
      place_of(level);
    }
  }
  for (std::size_t row = 0; row < source.rows.size(); ++row) {
    const double cell = text.cell(source.rows[row]);
    of_row.push_back(std::isnan(cell) ? no_index : place_of(static_cast<Index>(cell)));
    blank.push_back(is_blank(cell));
    in_training = row < reading.first_test_row ? distinct.words().size() : in_training;
  }
  all = distinct.words();
}

void drop_unknown_values(Index column, bool are_classes, const LabelReading& reading,
                         LabelCells& cells) {
  const Table& table = *reading.source.table;
  const Column& about = table.columns[column];
  if (reading.plan.keys.unknown || about.type == Column::Type::nominal) {
    return;
  }
  std::vector<std::string> classes = known_values(reading, cells);
  const std::vector<Index> places = places_among(cells.all, classes);
  const bool is_libsvm = table.libsvm_labels.has_value();
  std::erase_if(classes, says_unknown);
  const std::string known_code = are_classes ? unknown_code(classes, is_libsvm) : "";
  std::vector<std::string> texts = cells.all;
  std::vector<std::string> dropped;
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const std::string& text = cells.all[at];
    const bool is_new = places[at] == no_index;
    if (!is_new && !reading.fitted.empty()) {
      continue;
    }
    bool is_doubtful = are_classes && (text == known_code || may_say_unknown(text));
    if (is_new && are_classes && (text.starts_with('-') || text.starts_with('9') || text == "0")) {
      classes.push_back(text);
      is_doubtful = unknown_code(classes, is_libsvm) == text;
      classes.pop_back();
    }
    if (is_doubtful && !is_new) {
      const std::size_t row = std::ranges::find(cells.of_row, at) - cells.of_row.begin();
      throw InputError(
          table.locate(reading.source.rows[row], column),
          fmt::format("is {0} a class of column {1}, or does it mark rows whose class is unknown? "
                      "If it marks them, set 'unknown: [{2}]' (--unknown '{2}'); if it is a class, "
                      "'unknown: []' (--unknown '?')",
                      in_quotes(text), in_quotes(about.name), printable(text)));
    }
    if (is_doubtful || says_unknown(text)) {
      dropped.push_back(in_quotes(std::exchange(texts[at], "")));
    }
  }
  if (!dropped.empty()) {
    reading.context.note(fmt::format(
        "{} in column {} is read as unknown; 'unknown: []' (--unknown '?') makes it a {}",
        list_names(dropped), in_quotes(about.name), are_classes ? "class" : "label"));
    replace_cells(texts, cells);
  }
}

void respell_values(const LabelReading& reading, LabelCells& cells) {
  const std::vector<std::string> known = known_values(reading, cells);
  std::vector<std::string> plain_known;
  std::vector<std::string> texts;
  std::ranges::transform(known, std::back_inserter(plain_known), plain_spelling);
  std::ranges::transform(cells.all, std::back_inserter(texts), plain_spelling);
  const std::vector<Index> exact = places_among(cells.all, known);
  const std::vector<Index> plain = places_among(texts, known);
  const std::vector<Index> loose = places_among(texts, plain_known);
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const bool is_variant =
        reading.fitted.empty() && plain[at] != no_index && texts[at] != cells.all[at];
    const Index place = is_variant ? plain[at] : (exact[at] == no_index ? loose[at] : no_index);
    texts[at] = place != no_index ? known[place] : cells.all[at];
  }
  replace_cells(texts, cells);
}

void check_are_classes(Index column, const LabelCells& cells, const LabelReading& reading) {
  const Table& table = *reading.source.table;
  const Column& about = table.columns[column];
  if (reading.plan.multiclass || about.type == Column::Type::nominal ||
      reading.plan.keys.types.find_by_name(about.name) != nullptr) {
    return;
  }
  std::vector<double> rows(cells.all.size());
  for (const Index place : cells.of_row) {
    if (place != no_index) {
      ++rows[place];
    }
  }
  std::map<double, double> rows_of_value;
  std::size_t words = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (const auto number = read_spelled_number(without_bound(cells.all[at]))) {
      rows_of_value[number->value] += rows[at];
    } else {
      ++words;
    }
  }
  const std::string otherwise =
      fmt::format("if each one is a class, set 'task: multiclass' (--type '{}=category')",
                  printable(about.name));
  if (10 * words < rows.size() && are_measurements(rows_of_value)) {
    throw InputError(
        {table.source},
        fmt::format("column {} holds {} different values from {} to {}, which look like "
                    "measurements and not classes. To predict them, name the column under "
                    "'values' (--values); {}",
                    in_quotes(about.name), rows_of_value.size(), rows_of_value.begin()->first,
                    rows_of_value.rbegin()->first, otherwise));
  }
  if (rows.size() > 20 && 2 * rows.size() > cells.of_row.size()) {
    throw InputError(
        {table.source},
        fmt::format("column {} holds {} different values in {} rows, as ids or free "
                    "text do. Name another column as the class; or {}",
                    in_quotes(about.name), rows.size(), cells.of_row.size(), otherwise));
  }
}

}  // namespace hgl
