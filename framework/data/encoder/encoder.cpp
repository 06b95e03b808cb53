#include "data/encoder/encoder.hpp"

#include <algorithm>

#include "data/encoder/guess_type.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

/// That of the model file. migrated() marks what an earlier one holds with its own.
constexpr double table_format = 3;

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
  return static_cast<double>(dataset.features_key(row) >> 12U);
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
  const std::size_t units =
      dataset.task.groups.empty()
          ? dataset.rows()
          : std::set(dataset.task.groups.begin(), dataset.task.groups.end()).size();
  const bool features_tell = distinct.size() >= std::max(20.0, 0.9 * units);
  const bool ids_tell =
      !dataset.ids.empty() && (distinct.size() == 1 || !ids_count_rows(dataset.ids));
  std::set<double> keys;
  for (const Index row : split.train) {
    if (!dataset.is_labelled(row)) {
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
  if (view.is_similarity) {
    return arma::zeros(3, 0);
  }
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
State with_columns(State state, const std::vector<TypedColumn>& typed) {
  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<Index> firsts;
  std::vector<Index> widths;
  std::vector<std::string> units;
  State missing;
  for (const TypedColumn& column : typed) {
    if (!column.missing.empty()) {
      missing.put(std::to_string(column.first), arma::mat(column.missing));
    }
    units.push_back(column.unit);
    names.push_back(column.name);
    types.push_back(column.type.description().str());
    firsts.push_back(column.first);
    widths.push_back(column.width());
  }
  return state.put("units", std::move(units))
      .put("missing", std::move(missing))
      .put("typed", std::move(names))
      .put("types", std::move(types))
      .put_indices("firsts", firsts)
      .put_indices("widths", widths);
}

ViewEncoder recall_view(const State& state, int latest_year) {
  const std::vector<std::string>& features = state.texts("features");
  require_sound_model(state.texts("name").size() == 1 &&
                      state.matrix("means").n_elem == features.size());
  ViewEncoder view{state.texts("name")[0],
                   {features},
                   arma::vectorise(state.matrix("means")),
                   state.number("sparse") != 0};
  const std::vector<std::string>& names = state.texts("typed");
  const std::vector<std::string>& types = state.texts("types");
  const std::vector<Index> firsts = state.indices("firsts", features.size());
  const std::vector<Index> widths = state.indices("widths", features.size() + 1);
  require_sound_model(types.size() == names.size() && firsts.size() == names.size() &&
                      widths.size() == names.size() && state.texts("units").size() == names.size());
  std::size_t end = 0;
  for (std::size_t at = 0; at < names.size(); ++at) {
    TypedColumn column{names[at], stored_type(types[at]),   {},         firsts[at],
                       {},        state.texts("units")[at], latest_year};
    require_sound_model(column.first >= end && widths[at] > 0);
    end = column.first + widths[at];
    require_sound_model(end <= features.size());
    for (std::size_t value = column.first; column.type.has_values() && value < end; ++value) {
      require_sound_model(features[value].size() > column.name.size());
      column.values.push_back(features[value].substr(column.name.size() + 1));
    }
    if (const std::string key = std::to_string(column.first); state.nested("missing").has(key)) {
      const arma::mat& codes = state.nested("missing").matrix(key);
      column.missing.assign(codes.begin(), codes.end());
    }
    view.source.typed.push_back(std::move(column));
  }
  const arma::mat& ranges = state.matrix("ranges");
  require_sound_model(ranges.n_rows == 3);
  for (Index at = 0; at < ranges.n_cols; ++at) {
    require_sound_model(ranges(0, at) >= 0 && ranges(0, at) < features.size());
    view.ranges[static_cast<Index>(ranges(0, at))] = {ranges(1, at), ranges(2, at)};
  }
  return view;
}

/// Format 1 only marks a category's features, and names them "column=value". A `=` in brackets or
/// in a comparison, as in `age>=50=yes`, is part of the column's name.
std::vector<TypedColumn> categories_of_format_1(const State& view) {
  const std::vector<std::string>& features = view.texts("features");
  const arma::mat& indicators = view.matrix("indicators");
  require_sound_model(indicators.n_elem == features.size());
  std::vector<TypedColumn> columns;
  for (std::size_t at = 0; at < features.size(); ++at) {
    const std::string& feature = features[at];
    std::size_t end = indicators[at] != 0 ? feature.find('=') : std::string::npos;
    if (end == std::string::npos) {
      continue;
    }
    while (end > 0 && end != feature.rfind('=') &&
           (feature.find_first_of("<>", end - 1) == end - 1 ||
            std::count(feature.data(), &feature[end], '(') >
                std::count(feature.data(), &feature[end], ')'))) {
      end = feature.find('=', end + 1);
    }
    if (columns.empty() || columns.back().name != feature.substr(0, end) ||
        columns.back().first + columns.back().width() != at) {
      columns.push_back({feature.substr(0, end), {ColumnType::Kind::category}, {}, at});
    }
    columns.back().values.push_back(feature.substr(end + 1));
  }
  return columns;
}

/// The table of a model of an earlier format, laid out as in the present one.
State lifted_table(State table) {
  const double format = table.number("format");
  if (format >= table_format) {
    return table;
  }
  if (format <= 1) {
    table.put("hyperedges", State())
        .put("other columns", std::vector<std::string>())
        .put("keys", std::vector<std::string>{"{}"});
  }
  State views;
  for (const auto& item : table.nested("views").items()) {
    State view = table.nested("views").nested(item.first);
    view = format <= 1 ? with_columns(view, categories_of_format_1(view)) : view;
    views.put(item.first, view.put("units", std::vector<std::string>(view.texts("typed").size()))
                              .put("missing", State())
                              .put("ranges", arma::mat(3, 0)));
  }
  std::vector<double> keys;
  if (const std::vector<std::string>& ids = table.texts("ids"); !ids_count_rows(ids)) {
    std::ranges::for_each(ids, [&](const std::string& id) { keys.push_back(row_key("id", id)); });
  }
  return table.put("views", views).put("row keys", arma::mat(keys)).put("latest year", 2068.0);
}

}  // namespace

State fit_encoder(const Dataset& dataset, const Split& split) {
  State views;
  for (std::size_t at = 0; at < dataset.task.views.size(); ++at) {
    const View& view = dataset.task.views[at];
    const ViewSource& source = dataset.sources[at];
    views.put(std::to_string(at), with_columns({}, source.typed)
                                      .put("name", std::vector{view.name})
                                      .put("features", source.feature_names)
                                      .put("means", arma::mat(view_means({view})))
                                      .put("sparse", view.features.is_sparse() ? 1.0 : 0.0)
                                      .put("ranges", ranges_of_measurements(view, source)));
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
  if (!dataset.task.continuous) {
    positives.replace(-1, 0);
  }
  State state;
  state.put("format", table_format)
      .put("latest year", 0.0)
      .put("views", std::move(views))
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

Encoder::Encoder(const State& saved) {
  const State state = lifted_table(saved);
  const auto know = [&](const TypedColumn& column) {
    known_columns.insert(loose_name(column.name));
    if (column.type.kind != ColumnType::Kind::flag &&
        column.type.kind != ColumnType::Kind::number) {
      text_columns.insert(loose_name(column.name));
    }
  };
  ids = state.texts("ids");
  rows = state.features("positives").instances();
  require_sound_model(ids.empty() || ids.size() == rows);
  row_keys.insert(state.matrix("row keys").begin(), state.matrix("row keys").end());
  const double latest_year = state.number("latest year");
  require_sound_model(latest_year >= 0 && latest_year <= 9999);
  const State& stored_views = state.nested("views");
  for (std::size_t at = 0; at < stored_views.items().size(); ++at) {
    const ViewEncoder& view = views.emplace_back(
        recall_view(stored_views.nested(std::to_string(at)), static_cast<int>(latest_year)));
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

std::vector<Index> Encoder::fitted_among(const Dataset& fresh) const {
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
