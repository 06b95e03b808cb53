#include "data/encoder/typed_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "data/cells/cells.hpp"
#include "data/cells/spelling.hpp"
#include "data/table/columns.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<double> read_number_levels(const Levels& levels, std::string_view unit,
                                       const Context& context) {
  const std::string name = in_quotes(levels.name());
  std::vector<double> numbers(levels.texts.size());
  const std::string* bound = nullptr;
  for (Index level = 0; level < numbers.size(); ++level) {
    const std::string& text = levels.texts[level];
    const std::size_t end = text.size() - (text.ends_with(unit) ? unit.size() : 0);
    const std::optional<SpelledNumber> number =
        read_spelled_number(without_bound(trim(std::string_view(text).substr(0, end))));
    if (!number) {
      levels.refuse(
          level, fmt::format("column {} holds numbers{}, but {} is not a finite number; correct "
                             "it or, if it stands for a missing value, set 'missing: {}'. To fit "
                             "on the cells as codes, set '{}'",
                             name, unit.empty() ? "" : " in " + in_quotes(unit), in_quotes(text),
                             printable(Value::list({text}).str()),
                             type_setting(levels.name(), {ColumnType::Kind::category})));
      continue;
    }
    if (number->is_unclear_under(levels.table.mark)) {
      levels.refuse(level, unclear_number(text, *number));
    }
    numbers[level] = number->value_under(levels.table.mark);
    bound = bound == nullptr && without_bound(text) != text ? &text : bound;
  }
  if (bound != nullptr) {
    context.note(fmt::format("in column {}, a bound such as {} is read as the number itself", name,
                             in_quotes(*bound)));
  }
  return numbers;
}

std::vector<double> read_date_levels(const Levels& levels, const TypedColumn& column) {
  const ColumnType& type = column.type;
  std::vector<double> days(levels.texts.size());
  for (Index level = 0; level < days.size(); ++level) {
    const std::string& text = levels.texts[level];
    if (const std::optional<double> day = read_date(text, type.order, column.latest_year)) {
      days[level] = *day;
    } else if (type.order == DateOrder::unknown && read_date(text, DateOrder::day_first)) {
      levels.refuse(
          level, fmt::format("{} may begin with the day or the month, and no other date shows "
                             "which; write dates as 2025-01-31, or set '{}' or mdy",
                             in_quotes(text),
                             type_setting(levels.name(), {type.kind, {}, DateOrder::day_first})));
    } else {
      const char* order = type.order == DateOrder::day_first ? "day" : "month";
      levels.refuse(level, fmt::format("column {} holds dates{}, but {} is none; write it as "
                                       "2025-01-31, or leave the cell empty",
                                       in_quotes(levels.name()),
                                       type.order == DateOrder::unknown
                                           ? ""
                                           : fmt::format(" with the {} first", order),
                                       in_quotes(text)));
    }
  }
  return days;
}

}  // namespace

Levels levels_of(const Table& table, Index column) {
  if (table.columns[column].type != Column::Type::number) {
    return {table, column, table.columns[column].levels};
  }
  Dictionary distinct;
  std::vector<double> cells;
  for (const std::string& text : table.texts(column)) {
    const double cell = table.cell(cells.size(), column);
    cells.push_back(std::isnan(cell) ? cell : distinct.add(text));
  }
  return {table, column, distinct.words(), std::move(cells)};
}

Levels levels_for(const Table& table, Index column, const ColumnType& type) {
  return type.kind == ColumnType::Kind::number || type.kind == ColumnType::Kind::flag
             ? Levels{table, column, table.columns[column].levels}
             : levels_of(table, column);
}

void Levels::refuse(Index level, const std::string& cause) const {
  const std::vector<std::string> cells = table.texts(column);
  if (const auto found = std::ranges::find(cells, texts[level]); found != cells.end()) {
    throw InputError(table.locate(found - cells.begin(), column), cause);
  }
}

std::string not_a_flag(const std::string& column, const std::string& cell) {
  return fmt::format(
      "column {} is a flag, but {} is neither true nor false; write 1 or 0, yes or no",
      in_quotes(column), in_quotes(cell));
}

std::vector<double> numbers_of(const Levels& levels, const TypedColumn& column,
                               const Context& context) {
  if (column.type.kind == ColumnType::Kind::date) {
    return read_date_levels(levels, column);
  }
  if (column.type.kind == ColumnType::Kind::number) {
    return read_number_levels(levels, column.unit, context);
  }
  std::vector<double> flags;
  for (const std::string& text : levels.texts) {
    const std::optional<bool> truth = lowercase(text) == "x" ? true : truth_of(text);
    if (!truth) {
      levels.refuse(flags.size(), not_a_flag(levels.name(), text));
    }
    flags.push_back(truth.value_or(false) ? 1 : 0);
  }
  return flags;
}

LevelValues values_in(const Levels& levels, const ColumnType& type, const Context& context) {
  LevelValues values;
  Dictionary names;
  if (type.kind == ColumnType::Kind::text) {
    values.of_level = split_words(levels.texts, names, context);
  }
  for (Index level = values.of_level.size(); level < levels.texts.size(); ++level) {
    const std::string& text = levels.texts[level];
    std::vector<Index>& held = values.of_level.emplace_back();
    if (type.kind != ColumnType::Kind::list) {
      held.push_back(names.add(text));
    } else if (const auto items = split_list(text, type.separator)) {
      for (const std::string& item : *items) {
        held.push_back(names.add(composed(item)));
      }
    } else {
      levels.refuse(level, fmt::format("in column {}, the list {} leaves a quote or a bracket open",
                                       in_quotes(levels.name()), in_quotes(text)));
    }
  }
  check_shape(0, names.words().size(), {levels.table.source});
  values.names = names.words();
  return values;
}

void learn_column(const Levels& levels, TypedColumn& column, const Context& context) {
  ColumnType& type = column.type;
  if (type.kind == ColumnType::Kind::date && type.order == DateOrder::unknown) {
    type.order = date_order_of(levels.texts);
  } else if (type.kind == ColumnType::Kind::list && type.separator.empty()) {
    type.separator = usual_separator(levels.texts);
    if (type.separator.empty() && std::ranges::none_of(levels.texts, is_bracketed_list)) {
      type.separator = likely_separator(levels.texts);
      if (!type.separator.empty()) {
        context.note(fmt::format("the lists of column {} are parted at {}; else set '{}'",
                                 in_quotes(column.name), in_quotes(type.separator),
                                 type_setting(column.name, {type.kind, ";"})));
      }
    }
  } else if (type.kind == ColumnType::Kind::number) {
    column.unit = shared_unit(levels.texts);
    if (!column.unit.empty()) {
      context.note(fmt::format("column {} is read as numbers in {}; if they are codes, set '{}'",
                               in_quotes(column.name), in_quotes(column.unit),
                               type_setting(column.name, {ColumnType::Kind::category})));
    }
  }
  if (type.has_values()) {
    column.values = categories_of(values_in(levels, type, context).names,
                                  levels.table.columns[levels.column], context)
                        .names;
  }
}

std::vector<std::vector<Index>> match_values(const Levels& levels, const TypedColumn& column,
                                             const Context& context) {
  LevelValues values = values_in(levels, column.type, context);
  std::vector<Index> places = places_among(values.names, column.values);
  // A spreadsheet turns the category 07 into 7.
  std::multimap<double, Index> by_number;
  if (column.type.kind == ColumnType::Kind::category) {
    for (Index place = 0; place < column.values.size(); ++place) {
      if (const std::optional<double> number = parse_number(column.values[place])) {
        by_number.emplace(*number, place);
      }
    }
  }
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (places[at] != no_index) {
      continue;
    }
    const std::optional<double> number = parse_number(values.names[at]);
    if (number && std::abs(*number) < 1e15 && by_number.count(*number) == 1) {
      places[at] = by_number.find(*number)->second;
    }
  }
  for (std::vector<Index>& held : values.of_level) {
    std::ranges::transform(held, held.begin(), [&](Index value) { return places[value]; });
    std::erase(held, no_index);
    std::ranges::sort(held);
    // Only words count more than once.
    if (column.type.kind != ColumnType::Kind::text) {
      held.erase(std::unique(held.begin(), held.end()), held.end());
    }
  }
  return std::move(values.of_level);
}

Encoding::Encoding(Levels given, const TypedColumn& typed, const Context& context)
    : levels(std::move(given)), kind(typed.type.kind), first(typed.first), width(typed.width()) {
  if (typed.type.has_values()) {
    for (const std::vector<Index>& values : match_values(levels, typed, context)) {
      std::vector<Entry>& entries = of_level.emplace_back();
      for (const Index value : values) {
        if (entries.empty() || entries.back().first != first + value) {
          entries.emplace_back(first + value, 0);
        }
        ++entries.back().second;
      }
    }
    return;
  }
  for (const double value : numbers_of(levels, typed, context)) {
    of_level.emplace_back(value != 0 ? 1 : 0, Entry{first, value});
  }
  if (!typed.missing.empty()) {
    std::vector<double> numbers(levels.table.rows());
    for (Index row = 0; row < numbers.size(); ++row) {
      const double value = number(levels.cell(row));
      numbers[row] = std::ranges::count(typed.missing, value) > 0 ? unknown_cell : value;
    }
    levels.recoded = std::move(numbers);
    of_level.clear();
  }
}

double Encoding::number(double cell) const {
  if (of_level.empty() || std::isnan(cell)) {
    return cell;
  }
  const std::vector<Entry>& entries = of_level[static_cast<Index>(cell)];
  return entries.empty() ? 0 : entries.front().second;
}

}  // namespace hgl
