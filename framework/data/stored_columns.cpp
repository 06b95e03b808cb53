#include "data/stored_columns.hpp"

#include <algorithm>

#include "data/columns.hpp"
#include "data/groups.hpp"
#include "data/guess_type.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

void require_sound_model(bool holds) {
  if (!holds) {
    throw InputError("the parts of the model do not fit together");
  }
}

ColumnType stored_type(const std::string& text) {
  return ColumnType::read(text.starts_with('{') ? parse_yaml(text, "model") : Value(text));
}

/// A hash, cut to what a double holds.
double row_key(std::string_view kind, std::string_view text) {
  return static_cast<double>(Fingerprint(kind).add(text).word() >> 12U);
}

double row_key(const Dataset& dataset, Index row) {
  return static_cast<double>(features_key(dataset, row) >> 12U);
}

/// Ids such as 1, 2, 3 start again in every file, and then name other rows.
bool ids_count_rows(const std::vector<std::string>& ids) {
  const auto is_integer = [](const std::string& id) { return parse_integer(id).has_value(); };
  return std::ranges::all_of(ids, is_integer) &&
         (std::ranges::count(ids, "0") > 0 || std::ranges::count(ids, "1") > 0);
}

arma::mat keys_of_labelled_rows(const Dataset& dataset, const Split& split) {
  std::unordered_set<double> distinct;
  std::vector<double> of_features;
  for (Index row = 0; row < dataset.rows(); ++row) {
    distinct.insert(of_features.emplace_back(row_key(dataset, row)));
  }
  // Equal features tell a row again only where rows, or groups of copies, are seldom equal.
  const std::size_t units = dataset.groups.empty()
                                ? dataset.rows()
                                : std::set(dataset.groups.begin(), dataset.groups.end()).size();
  const bool features_tell = distinct.size() >= std::max(20.0, 0.9 * units);
  const bool ids_tell =
      !dataset.ids.empty() && (distinct.size() == 1 || !ids_count_rows(dataset.ids));
  std::set<double> keys;
  for (const Index row : split.train) {
    if (dataset.truth.n_rows == 0 || dataset.truth.col(row).is_zero()) {
      continue;
    }
    if (features_tell) {
      keys.insert(of_features[row]);
    }
    if (ids_tell) {
      keys.insert(row_key("id", dataset.ids[row]));
    }
    if (!dataset.group_names.empty() && !dataset.group_names[row].empty()) {
      keys.insert(row_key("group", value_key(dataset.group_names[row])));
    }
  }
  return arma::vec(std::vector(keys.begin(), keys.end()));
}

/// A column for each dimension that is graded and mostly not 0: its number, least and greatest.
arma::mat ranges_of_measurements(const View& view, const ViewSource& source) {
  std::vector<CellRange> ranges(view.features.dimensions());
  const std::vector<Index> rows = view.present();
  for (const Index row : rows) {
    view.features.for_each(row, [&](Index at, double value) { ranges[at].add(value); });
  }
  for (const TypedColumn& column : source.typed) {
    if (column.type.kind != ColumnType::Kind::number) {
      std::fill_n(ranges.begin() + column.first, column.width(), CellRange());
    }
  }
  std::vector<double> cells;
  for (Index at = 0; at < ranges.size(); ++at) {
    CellRange& range = ranges[at];
    if (range.non_zeros < rows.size()) {
      range.add(0);
    }
    if (range.non_zeros >= std::max<std::size_t>(20, rows.size() / 2) &&
        range.lowest < range.highest) {
      cells.insert(cells.end(), {static_cast<double>(at), range.lowest, range.highest});
    }
  }
  return arma::reshape(arma::vec(cells), 3, cells.size() / 3);
}

/// The values are not stored again, as the features' names hold them.
State remember_view(const View& view, const ViewSource& source) {
  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<Index> firsts;
  std::vector<Index> widths;
  std::vector<std::string> units;
  State missing;
  for (const TypedColumn& column : source.typed) {
    if (!column.missing.empty()) {
      missing.put(std::to_string(column.first), arma::mat(column.missing));
    }
    units.push_back(column.unit);
    names.push_back(column.name);
    types.push_back(column.type.description().str());
    firsts.push_back(column.first);
    widths.push_back(column.width());
  }
  State state;
  return state.put("name", std::vector{view.name})
      .put("features", source.feature_names)
      .put("means", arma::mat(view_means({view})))
      .put("sparse", view.features.is_sparse() ? 1.0 : 0.0)
      .put("ranges", ranges_of_measurements(view, source))
      .put("units", std::move(units))
      .put("missing", std::move(missing))
      .put("typed", std::move(names))
      .put("types", std::move(types))
      .put_indices("firsts", firsts)
      .put_indices("widths", widths);
}

StoredView recall_view(const State& state) {
  const std::vector<std::string>& features = state.texts("features");
  require_sound_model(state.texts("name").size() == 1 &&
                      state.matrix("means").n_elem == features.size());
  StoredView view{state.texts("name")[0],
                  {features},
                  {arma::vectorise(state.matrix("means")), state.number("sparse") != 0}};
  if (!state.has("typed")) {
    const arma::mat& indicators = state.matrix("indicators");
    require_sound_model(indicators.n_elem == features.size());
    view.is_indicator.emplace(indicators.begin(), indicators.end());
    return view;
  }
  const std::vector<std::string>& names = state.texts("typed");
  const std::vector<std::string>& types = state.texts("types");
  const std::vector<Index> firsts = state.indices("firsts", features.size());
  const std::vector<Index> widths = state.indices("widths", features.size() + 1);
  require_sound_model(types.size() == names.size() && firsts.size() == names.size() &&
                      widths.size() == names.size());
  std::size_t end = 0;
  for (std::size_t at = 0; at < names.size(); ++at) {
    TypedColumn column{names[at], stored_type(types[at]), {}, firsts[at]};
    require_sound_model(column.first >= end && widths[at] > 0);
    end = column.first + widths[at];
    require_sound_model(end <= features.size());
    for (std::size_t value = column.first; column.type.has_values() && value < end; ++value) {
      require_sound_model(features[value].size() > column.name.size());
      column.values.push_back(features[value].substr(column.name.size() + 1));
    }
    if (!state.has("units")) {
      column.latest_year = 2068;
    } else {
      require_sound_model(state.texts("units").size() == names.size());
      column.unit = state.texts("units")[at];
      if (const std::string key = std::to_string(column.first); state.nested("missing").has(key)) {
        const arma::mat& codes = state.nested("missing").matrix(key);
        column.missing.assign(codes.begin(), codes.end());
      }
    }
    view.source.typed.push_back(std::move(column));
  }
  const arma::mat ranges = state.has("ranges") ? state.matrix("ranges") : arma::mat(3, 0);
  require_sound_model(ranges.n_rows == 3);
  for (Index at = 0; at < ranges.n_cols; ++at) {
    require_sound_model(ranges(0, at) >= 0 && ranges(0, at) < features.size());
    view.ranges[static_cast<Index>(ranges(0, at))] = {ranges(1, at), ranges(2, at)};
  }
  return view;
}

/// Release 1.0 named a category's features "column=value", where either may hold a `=` itself.
std::vector<TypedColumn> columns_of_first_release(const StoredView& view, const Table& fresh) {
  std::set<std::string> names;
  for (const Index column : visible_columns(fresh)) {
    names.insert(loose_name(fresh.columns[column].name));
  }
  std::vector<TypedColumn> columns;
  for (std::size_t dimension = 0; dimension < view.source.feature_names.size(); ++dimension) {
    const std::string& feature = view.source.feature_names[dimension];
    std::size_t equals = feature.find('=');
    if (!(*view.is_indicator)[dimension] || equals == std::string::npos) {
      columns.push_back({feature, {}, {}, dimension});
      continue;
    }
    std::size_t fitting = equals;
    while (fitting != std::string::npos &&
           !names.contains(loose_name(feature.substr(0, fitting)))) {
      fitting = feature.find('=', fitting + 1);
    }
    equals = fitting == std::string::npos ? equals : fitting;
    const std::string name = feature.substr(0, equals);
    if (columns.empty() || columns.back().name != name || columns.back().values.empty()) {
      columns.push_back({name, {ColumnType::Kind::category}, {}, dimension});
    }
    columns.back().values.push_back(feature.substr(equals + 1));
  }
  return columns;
}

}  // namespace

std::vector<TypedColumn> StoredView::columns(const Table& fresh) const {
  if (is_indicator) {
    return columns_of_first_release(*this, fresh);
  }
  std::vector<TypedColumn> all;
  auto typed = source.typed.begin();
  for (std::size_t first = 0; first < source.feature_names.size(); first += all.back().width()) {
    const bool is_typed = typed != source.typed.end() && typed->first == first;
    all.push_back(is_typed ? *typed++ : TypedColumn{source.feature_names[first], {}, {}, first});
  }
  return all;
}

State remember_table(const Dataset& dataset, const Split& split) {
  State views;
  for (std::size_t view = 0; view < dataset.views.size(); ++view) {
    views.put(std::to_string(view), remember_view(dataset.views[view], dataset.sources[view]));
  }
  State sets;
  for (const auto& [name, column] : dataset.column_hyperedges) {
    sets.put(name, State()
                       .put("column", std::vector{column.name, column.type.description().str()})
                       .put("values", column.values));
  }
  std::vector<std::string> others;
  for (const ColumnRun& run : dataset.columns) {
    if (!run.role.starts_with("view") && run.role != "label") {
      others.insert(others.end(), run.names.begin(), run.names.end());
    }
  }
  arma::mat positives = visible_task(dataset, split).labels;
  positives.replace(-1, 0);
  State state;
  state.put("views", std::move(views))
      .put("ids", dataset.ids)
      .put("positives", Features(arma::sp_mat(positives)))
      .put("row keys", keys_of_labelled_rows(dataset, split))
      .put("hyperedges", std::move(sets))
      .put("other columns", std::move(others))
      .put("keys", std::vector{dataset.reading.str()});
  if (!dataset.id_column.empty()) {
    state.put("id column", std::vector{dataset.id_column});
  }
  return state;
}

StoredTable::StoredTable(const State& state) {
  const auto know = [&](const TypedColumn& column) {
    known_columns.insert(loose_name(column.name));
    if (column.type.kind != ColumnType::Kind::flag &&
        column.type.kind != ColumnType::Kind::number) {
      text_columns.insert(loose_name(column.name));
    }
    if (column.type.kind == ColumnType::Kind::category) {
      category_values.insert(column.values.begin(), column.values.end());
    }
  };
  ids = state.texts("ids");
  rows = state.features("positives").instances();
  require_sound_model(ids.empty() || ids.size() == rows);
  if (state.has("row keys")) {
    row_keys.insert(state.matrix("row keys").begin(), state.matrix("row keys").end());
  } else if (!ids_count_rows(ids)) {
    std::ranges::for_each(ids, [&](const std::string& id) { row_keys.insert(row_key("id", id)); });
  }
  const State& stored_views = state.nested("views");
  for (std::size_t at = 0; at < stored_views.items().size(); ++at) {
    const StoredView& view =
        views.emplace_back(recall_view(stored_views.nested(std::to_string(at))));
    std::ranges::for_each(view.source.typed, know);
    for (const std::string& feature : view.source.feature_names) {
      if (is_named_as_id(feature)) {
        known_columns.insert(loose_name(feature));
      }
    }
  }
  require_sound_model(!views.empty());
  if (state.has("id column")) {
    require_sound_model(state.texts("id column").size() == 1);
    id_column = state.texts("id column")[0];
  }
  if (!state.has("keys")) {
    return;
  }
  require_sound_model(state.texts("keys").size() == 1);
  reading = parse_yaml(state.texts("keys")[0], "model");
  for (const std::string& name : state.texts("other columns")) {
    known_columns.insert(loose_name(name));
  }
  for (const auto& item : state.nested("hyperedges").items()) {
    const State& set = state.nested("hyperedges").nested(item.first);
    const std::vector<std::string>& column = set.texts("column");
    require_sound_model(column.size() == 2 && stored_type(column[1]).has_values());
    know(hyperedges[item.first] = {column[0], stored_type(column[1]), set.texts("values")});
  }
}

Value StoredTable::complete(Value description) const {
  if (!description.is_map() || !reading.is_map()) {
    return description;
  }
  const auto is_given = [&](const char* key) { return given_in(description, key) != nullptr; };
  if (const Value* stored = reading.find("types"); stored != nullptr) {
    Value types = *stored;
    if (is_given("types")) {
      for (const auto& [name, type] : description.at("types").entries()) {
        types.set(name, type);
      }
    }
    description.set("types", std::move(types));
  }
  const bool finds_labels = is_given("data") || is_given("train");
  const bool names_labels = is_given("labels") || is_given("class");
  std::vector keys{"unknown", "missing", "decimal", "group"};
  if (finds_labels && !names_labels) {
    keys.insert(keys.end(), {"labels", "class", "task"});
  }
  for (const char* key : keys) {
    if (!is_given(key) && reading.find(key) != nullptr) {
      description.set(key, reading.at(key));
    }
  }
  return description;
}

std::vector<Index> StoredTable::fitted_among(const Dataset& fresh) const {
  std::vector<Index> found;
  for (Index row = 0; row < fresh.rows(); ++row) {
    if (row_keys.contains(row_key(fresh, row)) ||
        (!fresh.ids.empty() && row_keys.contains(row_key("id", fresh.ids[row]))) ||
        (!fresh.group_names.empty() &&
         row_keys.contains(row_key("group", value_key(fresh.group_names[row]))))) {
      found.push_back(row);
    }
  }
  return found;
}

}  // namespace hgl
