#include "data/row_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "data/cells/dates.hpp"
#include "data/columns.hpp"
#include "data/guess_type.hpp"
#include "data/splits.hpp"
#include "data/typed_cells.hpp"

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
  const auto is_it = [&](const FoundColumn& one) {
    return one.source == &source && one.column == column;
  };
  return (group && is_it(*group)) || (split_by && is_it(*split_by)) ||
         std::ranges::any_of(hyperedges, [&](const auto& set) { return is_it(set.second); });
}

void add_groups(const FoundColumn& group, ColumnUses& uses, const Context& context,
                Dataset& dataset) {
  const TextColumn text(group.table(), group.column);
  const Categories values =
      categories_of(text.levels, group.table().columns[group.column], context);
  std::size_t alone = 0;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const Index level = level_in_row(group, text, row);
    dataset.groups.push_back(level == no_index ? values.names.size() + alone++
                                               : values.places[level]);
  }
  if (alone > 0) {
    context.warn(fmt::format("column {} is empty in {}; each such row is a group by itself",
                             in_quotes(group.name()), counted(alone, "row")));
  }
  uses.add(*group.source, group.column, "category", "group");
}

SplitRule split_by_column(const FoundColumn& by, const TableKeys& keys, bool for_model,
                          ColumnUses& uses, const Context& context, const Dataset& dataset) {
  ColumnType type;
  if (keys.types.is(by.name(), ColumnType::Kind::date)) {
    type = *keys.types.find(by.name());
  } else if (!parse_number(keys.split_from.text()) ||
             guess_type(by.table(), by.column).kind == ColumnType::Kind::date) {
    type.kind = ColumnType::Kind::date;
  }
  const TextColumn text(by.table(), by.column);
  const std::vector<double> values =
      numbers_of({by.table(), by.column, text.levels}, type, for_model, context);
  const double from = first_test_value(keys.split_from, type);
  uses.add(*by.source, by.column, type.name(), "split");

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
  if (for_model) {
    return rule;
  }
  const std::string start = in_quotes(keys.split_from.text());
  if (train.empty() || rule.test_rows.empty()) {
    throw InputError(keys.split_from.location(),
                     fmt::format("{} row is before {} in column {}, which leaves no {} rows",
                                 train.empty() ? "no" : "every", start, in_quotes(by.name()),
                                 train.empty() ? "training" : "test"));
  }
  const std::size_t earlier = train.size();
  train = without_groups_of(train, rule.test_rows, dataset.groups);
  if (train.empty()) {
    throw InputError(keys.split_from.location(),
                     fmt::format("every group has rows from {} on, and a group is never parted, so "
                                 "no training rows are left; to test on the later rows of known "
                                 "groups, remove 'group'",
                                 start));
  }
  if (train.size() < earlier) {
    context.note(
        fmt::format("the labels of {} before {} are hidden, as their groups have test rows",
                    counted(earlier - train.size(), "row"), start));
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
    } else if (const auto list = as_list(text.levels)) {
      context.warn(
          fmt::format("each cell of column {} names one hyperedge, but they look like "
                      "lists; for a hyperedge an item, set '{}'",
                      in_quotes(column.name), type_setting(column.name, *list)));
    }
    const auto of_level = learn_values({place.table(), place.column, text.levels}, column, context);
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
      context.warn(
          fmt::format("the new data has no column {}, so its rows join none of the "
                      "hyperedges {}",
                      in_quotes(column.name), in_quotes(name)));
      dataset.hyperedges[name] = std::make_shared<const EdgeSet>();
      continue;
    }
    const FoundColumn& given = place->second;
    const TextColumn text(given.table(), given.column);
    std::vector<std::string> unseen;
    const auto of_level =
        match_values({given.table(), given.column, text.levels}, column, unseen, context);
    if (!unseen.empty()) {
      context.note(fmt::format("column {} has {} that the model has no hyperedge for",
                               in_quotes(given.name()), counted(unseen.size(), "value")));
    }
    dataset.hyperedges[name] = rows_by_value(given, text, of_level, column.values.size());
    dataset.column_hyperedges[name] = column;
  }
}

}  // namespace hgl
