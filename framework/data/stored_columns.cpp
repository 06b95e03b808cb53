#include "data/stored_columns.hpp"

#include <algorithm>

#include "core/yaml.hpp"
#include "data/columns.hpp"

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

/// The values are not stored again, as the features' names hold them.
State remember_view(const View& view, const ViewSource& source) {
  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<Index> firsts;
  std::vector<Index> widths;
  for (const TypedColumn& column : source.typed) {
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
    view.source.typed.push_back(std::move(column));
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

State remember_table(const Dataset& dataset) {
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
  State state;
  state.put("views", std::move(views))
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
    if (column.type.kind != ColumnType::Kind::flag) {
      text_columns.insert(loose_name(column.name));
    }
  };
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
  for (const char* key : {"unknown", "labels", "class", "task"}) {
    const bool applies = key == std::string_view("unknown") || (finds_labels && !names_labels);
    if (applies && !is_given(key) && reading.find(key) != nullptr) {
      description.set(key, reading.at(key));
    }
  }
  return description;
}

}  // namespace hgl
