#include "data/row_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/cells/dates.hpp"
#include "data/columns.hpp"
#include "data/guess_type.hpp"
#include "data/typed_cells.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::optional<FoundColumn> find_in_sources(const Sources& sources, const Value& choice,
                                           const char* key, bool optional) {
  if (choice.is_null()) {
    return std::nullopt;
  }
  for (const Source& source : sources.all) {
    const FoundColumn found{&source, choose_column(*source.table, choice, true)};
    if (found.column == no_index) {
      continue;
    }
    if (source.taken[found.column]) {
      throw InputError(choice.location(), fmt::format("column {} is a label, so '{}' cannot use it",
                                                      in_quotes(found.name()), key));
    }
    return found;
  }
  if (!optional) {
    if (sources.all.empty()) {
      throw InputError(choice.location(),
                       "there is no table to take this column from; give 'data'");
    }
    choose_column(*sources.all.front().table, choice);  // throws, and suggests the nearest name
  }
  return std::nullopt;
}

/// The level of a row of the data set, or no_index.
Index level_in_row(const FoundColumn& found, const TextColumn& text, std::size_t row) {
  const Index own = found.source->rows[row];
  return own == no_index || std::isnan(text.cells[own]) ? no_index
                                                        : static_cast<Index>(text.cells[own]);
}

std::shared_ptr<const EdgeSet> rows_by_value(const FoundColumn& found, const TextColumn& text,
                                             const std::vector<std::vector<Index>>& of_level,
                                             std::size_t values) {
  std::vector<std::vector<Index>> members(values);
  for (Index row = 0; row < found.source->rows.size(); ++row) {
    if (const Index level = level_in_row(found, text, row); level != no_index) {
      for (const Index value : of_level[level]) {
        members[value].push_back(row);
      }
    }
  }
  auto edges = std::make_shared<EdgeSet>();
  for (const std::vector<Index>& rows : members) {
    edges->add_hyperedge(rows);
  }
  return edges;
}

double first_test_value(const Value& from, const ColumnType& type) {
  const std::optional<double> value = type.kind == ColumnType::Kind::date
                                          ? read_date(from.text(), type.order)
                                          : parse_number(from.text());
  if (!value) {
    throw InputError(from.location(),
                     "'from' must be a date such as 2025-12-01, or a number for a column of "
                     "numbers, not " +
                         in_quotes(from.text()));
  }
  return *value;
}

}  // namespace

std::vector<double> FoundColumn::cells() const {
  std::vector<double> all(source->rows.size());
  for (Index row = 0; row < all.size(); ++row) {
    all[row] = cell(row);
  }
  return all;
}

std::vector<std::string> FoundColumn::texts() const {
  const std::vector<std::string> own = table().texts(column);
  std::vector<std::string> all;
  for (const Index row : source->rows) {
    all.push_back(row == no_index ? "" : own[row]);
  }
  return all;
}

RowColumns::RowColumns(const TableKeys& keys, const Sources& sources, const StoredTable* model)
    : group(find_in_sources(sources, keys.group, "group", model != nullptr)),
      split_by(find_in_sources(sources, keys.split_by, "split", model != nullptr)) {
  std::map<std::string, Value> choices = keys.hyperedges;
  if (model != nullptr) {
    for (const auto& [name, column] : model->hyperedges) {
      choices.emplace(name, column.name);
    }
  }
  for (const auto& [name, choice] : choices) {
    if (const auto found = find_in_sources(sources, choice, "hyperedges", model != nullptr)) {
      hyperedges[name] = *found;
    }
  }
}

bool RowColumns::includes(const Source& source, Index column) const {
  const FoundColumn it{&source, column};
  return group == it || split_by == it ||
         std::ranges::any_of(hyperedges, [&](const auto& set) { return set.second == it; });
}

SplitRule split_by_column(const FoundColumn& by, const TableKeys& keys, ColumnUses& uses,
                          const Context& context, const Dataset& dataset) {
  TypedColumn column{by.name()};
  if (keys.types.is(by.name(), ColumnType::Kind::date)) {
    column.type = *keys.types.find(by.name());
  } else if (!parse_number(keys.split_from.text()) ||
             guess_words(by.table(), by.column).type.kind == ColumnType::Kind::date) {
    column.type.kind = ColumnType::Kind::date;
  }
  const TextColumn text(by.table(), by.column);
  const Levels levels{by.table(), by.column, text.levels};
  learn_column(levels, column, context);
  const std::vector<double> values = numbers_of(levels, column, context);
  const double from = first_test_value(keys.split_from, column.type);
  uses.add(*by.source, by.column, column.type.name(), "split");

  SplitRule rule{SplitRule::Type::listed, {{}}};
  std::vector<Index>& train = rule.train_rows.front();
  for (Index row = 0; row < dataset.rows(); ++row) {
    const Index level = level_in_row(by, text, row);
    if (level == no_index) {
      const Index own = by.source->rows[row];
      throw InputError(
          own == no_index ? Location{by.table().source} : by.table().locate(own, by.column),
          fmt::format("row {} has no value in column {}, by which the rows are split",
                      in_quotes(dataset.id(row)), in_quotes(by.name())));
    }
    (values[level] < from ? train : rule.test_rows).push_back(row);
  }
  return rule;
}

void add_column_hyperedges(const RowColumns& found, const DeclaredTypes& types, ColumnUses& uses,
                           const Context& context, Dataset& dataset) {
  for (const auto& [name, place] : found.hyperedges) {
    const TextColumn text(place.table(), place.column);
    TypedColumn column{place.name(), {ColumnType::Kind::category}};
    if (const ColumnType* declared = types.find(column.name);
        declared != nullptr && declared->has_values()) {
      column.type = *declared;
    } else if (const auto list = declared == nullptr ? as_list(text.levels) : std::nullopt) {
      column.type = *list;
      context.note(fmt::format(
          "column {} holds lists, so each item is a hyperedge; to keep each cell whole, set '{}'",
          in_quotes(column.name), type_setting(column.name, {ColumnType::Kind::category})));
    }
    const Levels levels{place.table(), place.column, text.levels};
    learn_column(levels, column, context);
    const auto of_level = match_values(levels, column, context);
    const auto edges = rows_by_value(place, text, of_level, column.values.size());
    std::size_t largest = 0;
    for (std::size_t hyperedge = 0; hyperedge < edges->hyperedge_count(); ++hyperedge) {
      largest = std::max(largest, edges->members(hyperedge).size());
    }
    if (largest < 2) {
      context.warn(
          fmt::format("no two rows share a value of column {}, so its hyperedges join none",
                      in_quotes(column.name)));
    }
    uses.add(*place.source, place.column, column.type.name(), "hyperedges " + name);
    dataset.hyperedges[name] = edges;
    dataset.column_hyperedges[name] = std::move(column);
  }
}

void join_stored_hyperedges(const RowColumns& found, const StoredTable& model,
                            const Context& context, Dataset& dataset) {
  for (const auto& [name, column] : model.hyperedges) {
    const auto place = found.hyperedges.find(name);
    if (place == found.hyperedges.end()) {
      continue;
    }
    const FoundColumn& given = place->second;
    const TextColumn text(given.table(), given.column);
    const auto of_level = match_values({given.table(), given.column, text.levels}, column, context);
    dataset.hyperedges[name] = rows_by_value(given, text, of_level, column.values.size());
    dataset.column_hyperedges[name] = column;
  }
}

}  // namespace hgl
