#include "data/table/columns.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "data/cells/cells.hpp"
#include "data/cells/spelling.hpp"
#include "data/encoder/guess_type.hpp"
#include "data/encoder/typed_cells.hpp"
#include "data/table/limits.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<Index> columns_fitting(const Table& table, const std::string& pattern) {
  std::vector<Index> found = visible_columns(table);
  std::erase_if(found, [&](Index at) { return !fits_pattern(pattern, table.columns[at].name); });
  if (found.empty()) {
    const std::string loose = loose_name(pattern);
    found = visible_columns(table);
    std::erase_if(
        found, [&](Index at) { return !fits_pattern(loose, loose_name(table.columns[at].name)); });
  }
  return found;
}

std::vector<Index> columns_of_hierarchy(const Table& table, const std::string& name) {
  std::vector<Index> found = name.empty() ? std::vector<Index>() : visible_columns(table);
  const std::string loose = loose_name(name);
  std::erase_if(found, [&](Index at) { return loose_name(table.columns[at].hierarchy) != loose; });
  return found;
}

std::vector<Index> columns_at_an_end(const Table& table, const Value& choice) {
  std::vector<Index> columns = visible_columns(table);
  const auto& [end, amount] = choice.entries().front();
  const std::size_t count = whole_number(amount, end, 1, limits::columns);
  if (count > columns.size()) {
    throw InputError(amount.location(),
                     fmt::format("the {} {} columns are asked for, but {} has only {}", end, count,
                                 table.source, columns.size()));
  }
  if (end == "last") {
    columns.erase(columns.begin(), columns.end() - count);
  }
  columns.resize(count);
  // A hierarchy is one attribute of its file.
  const std::string& hierarchy =
      table.columns[end == "last" ? columns.front() : columns.back()].hierarchy;
  const std::vector<Index> whole = columns_of_hierarchy(table, hierarchy);
  std::vector<Index> both;
  std::ranges::set_union(columns, whole, std::back_inserter(both));
  return both;
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string loose = folded(trim(name));
  std::replace(loose.begin(), loose.end(), ' ', '_');
  return loose;
}

bool fits_pattern(std::string_view pattern, std::string_view name) {
  // A bracket or a backslash in a column's name is only itself.
  std::string escaped;
  for (const char letter : pattern) {
    escaped.append(letter == '[' || letter == '\\' ? "\\" : "").push_back(letter);
  }
  return fnmatch(escaped.c_str(), std::string(name).c_str(), 0) == 0;
}

bool is_pattern(std::string_view name) {
  return name.find_first_of("*?") != std::string_view::npos;
}

std::vector<Index> visible_columns(const Table& table) {
  std::vector<Index> columns;
  for (Index column = 0; column < table.columns.size(); ++column) {
    if (!table.columns[column].hidden) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::vector<std::string> column_names(const Table& table, const std::vector<Index>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Index column : columns) {
    names.push_back(table.columns[column].name);
  }
  return names;
}

ColumnFinder::ColumnFinder(const Table& table) : table_(table) {
  for (const Index column : visible_columns(table)) {
    by_loose_name_.emplace(loose_name(table.columns[column].name), column);
  }
}

Index ColumnFinder::find(const std::string& name) const {
  const auto range = by_loose_name_.equal_range(loose_name(name));
  std::vector<Index> loose;
  std::vector<Index> exact;
  for (auto entry = range.first; entry != range.second; ++entry) {
    (table_.columns[entry->second].name == name ? exact : loose).push_back(entry->second);
  }
  const std::vector<Index>& found = exact.empty() ? loose : exact;
  if (found.size() > 1) {
    throw InputError({table_.source},
                     fmt::format("{} columns are named {}; rename them, or choose by position "
                                 "with {{first: N}} or {{last: N}}",
                                 found.size(), in_quotes(name)));
  }
  return found.empty() ? no_index : found.front();
}

void check_column_choice(const Value& choice) {
  if (choice.is_map()) {
    check_keys(choice, {"first", "last"}, "a choice of columns");
    if (choice.entries().size() != 1) {
      throw InputError(choice.location(), "choose columns with either 'first' or 'last'");
    }
    const auto& [end, amount] = choice.entries().front();
    whole_number(amount, end, 1, limits::columns);
    return;
  }
  const std::vector<Value> names = one_or_many(choice);
  const auto is_name = [](const Value& name) { return name.is_scalar(); };
  if (names.empty() || !std::all_of(names.begin(), names.end(), is_name)) {
    throw InputError(
        choice.location(),
        "choose columns by a name or pattern, a list of them, {first: N} or {last: N}");
  }
}

std::vector<Index> choose_columns(const Table& table, const Value& choice, bool optional) {
  if (choice.is_map()) {
    return columns_at_an_end(table, choice);
  }
  const ColumnFinder finder(table);
  std::vector<Index> columns;
  for (const Value& item : one_or_many(choice)) {
    const std::string& name = item.text();
    std::vector<Index> found{finder.find(name)};
    if (found.front() == no_index) {
      found = is_pattern(name) ? columns_fitting(table, name) : columns_of_hierarchy(table, name);
    }
    if (found.empty() && !optional) {
      throw InputError(item.location(),
                       fmt::format("{} has no column {}{}; {}", table.source, in_quotes(name),
                                   table.unnamed ? " (it has no header)" : "",
                                   suggest(name, column_names(table, visible_columns(table)))));
    }
    columns.insert(columns.end(), found.begin(), found.end());
  }
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

Index choose_column(const Table& table, const Value& choice, bool optional) {
  const std::vector<Index> columns = choose_columns(table, choice, optional);
  if (columns.size() > 1) {
    throw InputError(choice.location(),
                     fmt::format("one column is needed here, but {} fits {} in {}", choice.str(),
                                 list_names(column_names(table, columns), 5), table.source));
  }
  return columns.empty() ? no_index : columns.front();
}

std::string as_whole_number(const std::string& text) {
  const std::optional<double> number = parse_number(text);
  const bool whole = number && *number == std::floor(*number) && std::abs(*number) < 1e15;
  return whole && text.find_first_of("+.") != std::string::npos ? number_as_name(*number) : text;
}

std::string value_key(const std::string& text) { return folded(as_whole_number(text)); }

std::vector<Index> places_among(const std::vector<std::string>& texts,
                                const std::vector<std::string>& known) {
  std::unordered_map<std::string_view, Index> exact;
  std::unordered_map<std::string, Index> loose;
  for (Index place = 0; place < known.size(); ++place) {
    exact.emplace(known[place], place);
    loose.emplace(value_key(known[place]), place);
  }
  std::vector<Index> places;
  for (const std::string& text : texts) {
    if (const auto same = exact.find(text); same != exact.end()) {
      places.push_back(same->second);
    } else {
      const auto alike = loose.find(value_key(text));
      places.push_back(alike == loose.end() ? no_index : alike->second);
    }
  }
  return places;
}

Categories categories_of(const std::vector<std::string>& texts, const Column& column,
                         const Context& context) {
  Categories result{{}, std::vector<Index>(texts.size())};
  if (column.type == Column::Type::nominal && texts == column.levels) {
    result.names = texts;
    std::iota(result.places.begin(), result.places.end(), 0);
    return result;
  }
  // Numbers by value, then words whatever their letter case.
  std::vector<std::tuple<double, std::string, std::string, Index>> order;
  order.reserve(texts.size());
  for (const std::string& text : texts) {
    const std::string name = as_whole_number(text);
    order.emplace_back(parse_number(name).value_or(HUGE_VAL), folded(name), name, order.size());
  }
  std::sort(order.begin(), order.end());
  bool warned = false;
  for (const auto& [number, lowered, name, at] : order) {
    if (result.names.empty() || folded(result.names.back()) != lowered) {
      result.names.push_back(name);
    } else if (result.names.back() != name && !std::exchange(warned, true)) {
      context.warn(fmt::format(
          "in column {}, values that differ only in letter case or encoding, such as {} and {}, "
          "count as one",
          in_quotes(column.name), in_quotes(result.names.back()), in_quotes(name)));
    }
    result.places[at] = result.names.size() - 1;
  }
  return result;
}

std::size_t distinct_values(const Table& table, std::size_t column) {
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const double cell = table.cell(row, column); !std::isnan(cell)) {
      values.push_back(cell);
    }
  }
  // A double does not tell such long numbers apart.
  if (std::ranges::any_of(values, [](double value) { return value > 1e15; })) {
    return levels_of(table, column).texts.size();
  }
  return distinct_numbers(values).size();
}

bool differs_in_every_row(const Table& table, std::size_t column) {
  return distinct_values(table, column) == table.rows();
}

bool is_named_as_id(const std::string& name) {
  const NameHint hint = hint_in_name(name);
  return hint == NameHint::id || hint == NameHint::individual;
}

Index guess_id_column(const Table& table, const std::vector<bool>& taken, bool by_values) {
  Index guess = no_index;
  for (const Index column : visible_columns(table)) {
    const Column& about = table.columns[column];
    if (taken[column]) {
      continue;
    }
    if (!table.unnamed && is_named_as_id(about.name) && differs_in_every_row(table, column)) {
      return column;
    }
    if (guess == no_index && by_values && about.levels.size() >= table.rows() &&
        differs_in_every_row(table, column)) {
      const ColumnType::Kind kind = guess_words(table, column).type.kind;
      const bool may_be_values = about.type == Column::Type::nominal && table.rows() <= 2;
      guess = kind == ColumnType::Kind::category && !may_be_values ? column : no_index;
    }
  }
  return guess;
}

}  // namespace hgl
