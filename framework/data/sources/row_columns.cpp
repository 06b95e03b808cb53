#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/encoder/guess_type.hpp"
#include "data/encoder/typed_cells.hpp"
#include "data/loader.hpp"
#include "data/table/columns.hpp"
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

RowColumns::RowColumns(const TableKeys& keys, const Sources& sources, bool optional)
    : group(find_in_sources(sources, keys.group, "group", optional)),
      split_by(find_in_sources(sources, keys.split_by, "split", optional)) {
  for (const auto& [name, choice] : keys.hyperedges) {
    if (const auto found = find_in_sources(sources, choice, "hyperedges", optional)) {
      hyperedges[name] = *found;
    }
  }
}

bool RowColumns::includes(const Source& source, Index column) const {
  const FoundColumn it{&source, column};
  return group == it || split_by == it ||
         std::ranges::any_of(hyperedges, [&](const auto& set) { return set.second == it; });
}

std::shared_ptr<const EdgeSet> rows_by_value(const FoundColumn& found, const TypedColumn& column,
                                             const Context& context) {
  const Levels levels = levels_of(found.table(), found.column);
  const std::vector<std::vector<Index>> of_level = match_values(levels, column, context);
  std::vector<std::vector<Index>> members(column.values.size());
  for (Index row = 0; row < found.source->rows.size(); ++row) {
    if (const double level = levels.cell(found.source->rows[row]); !std::isnan(level)) {
      for (const Index value : of_level[static_cast<Index>(level)]) {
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

void add_column_hyperedges(Loader& loader) {
  const Context& context = loader.context;
  for (const auto& [name, found] : loader.row_columns.hyperedges) {
    const Levels levels = levels_of(found.table(), found.column);
    TypedColumn column{found.name(), {ColumnType::Kind::category}};
    if (const ColumnType* declared = loader.plan.keys.types.find(column.name)) {
      column.type = declared->has_values() ? *declared : column.type;
    } else if (const std::optional<ColumnType> list = as_list(levels.texts)) {
      column.type = *list;
      context.note(fmt::format(
          "column {} holds lists, so each item is a hyperedge; to keep each cell whole, set '{}'",
          in_quotes(column.name), type_setting(column.name, {ColumnType::Kind::category})));
    }
    learn_column(levels, column, context);
    const auto edges = loader.dataset.task.hyperedges[name] = rows_by_value(found, column, context);
    if (std::ranges::none_of(first_numbers(edges->hyperedge_count()),
                             [&](Index edge) { return edges->members(edge).size() > 1; })) {
      context.warn(
          fmt::format("no two rows share a value of column {}, so its hyperedges join none",
                      in_quotes(column.name)));
    }
    loader.use(found, column.type.name(), "hyperedges " + name);
    loader.dataset.column_hyperedges[name] = std::move(column);
  }
}

}  // namespace hgl
