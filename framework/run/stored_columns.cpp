#include "run/stored_columns.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "core/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t unmatched = SIZE_MAX;

/// For each dimension of a new view, the stored dimension of the same name.
struct Match {
  std::size_t view = 0;
  std::vector<std::size_t> target;
  std::vector<bool> is_found;
  std::size_t found = 0;
};

Match match_names(const std::vector<std::string>& stored, const Dataset& dataset,
                  std::size_t view) {
  // Names can repeat, and are then matched in their order.
  std::unordered_map<std::string_view, std::vector<std::size_t>> places;
  for (std::size_t dimension = stored.size(); dimension-- > 0;) {
    places[stored[dimension]].push_back(dimension);
  }
  Match match{view, {}, std::vector<bool>(stored.size())};
  for (const std::string& name : dataset.sources[view].feature_names) {
    std::vector<std::size_t>& free = places[name];
    match.target.push_back(free.empty() ? unmatched : free.back());
    if (!free.empty()) {
      match.is_found[free.back()] = true;
      ++match.found;
      free.pop_back();
    }
  }
  return match;
}

/// The view of the same name; else the only view, as a bare table has.
Match find_view(const State& stored, const Dataset& dataset) {
  const auto same = std::ranges::find(dataset.views, stored.texts("name").at(0), &View::name);
  if (same == dataset.views.end() && (dataset.views.size() > 1 || dataset.views[0].name != "all")) {
    return {};
  }
  return match_names(stored.texts("features"), dataset,
                     same == dataset.views.end() ? 0 : same - dataset.views.begin());
}

/// A nominal value or a LIBSVM index that new rows never use is 0; any other column must be there.
void check_complete(const State& stored, const Match& match, const Dataset& dataset) {
  const std::vector<std::string>& names = stored.texts("features");
  const std::vector<std::string>& offered = dataset.sources[match.view].feature_names;
  const auto column_is_there = [&](const std::string& indicator) {
    const std::string column = indicator.substr(0, indicator.find('=') + 1);
    return std::ranges::any_of(offered,
                               [&](const std::string& name) { return name.starts_with(column); });
  };
  std::vector<std::string> absent;
  for (std::size_t dimension = 0; dimension < names.size(); ++dimension) {
    if (!match.is_found[dimension] && !dataset.sources[match.view].open_width &&
        (stored.matrix("indicators")(dimension) == 0 || !column_is_there(names[dimension]))) {
      absent.push_back(names[dimension]);
    }
  }
  if (!absent.empty()) {
    throw InputError(fmt::format("the new data lacks {} of the model's view {}: {}",
                                 counted(absent.size(), "column"),
                                 in_quotes(stored.texts("name").at(0)), list_names(absent, 8)));
  }
}

Features features_of(const std::vector<arma::uword>& places, const std::vector<double>& values,
                     std::size_t dimensions, std::size_t rows, bool is_sparse) {
  const arma::umat locations(places.data(), 2, values.size());
  arma::sp_mat matrix(locations, arma::vec(values), dimensions, rows);
  return is_sparse ? Features(std::move(matrix)) : Features(arma::mat(matrix));
}

}  // namespace

State remember_columns(const View& view, const ViewSource& source) {
  arma::mat indicators(source.feature_names.size(), 1, arma::fill::zeros);
  std::ranges::copy(source.is_indicator, indicators.begin());
  State state;
  return state.put("name", std::vector{view.name})
      .put("features", source.feature_names)
      .put("indicators", std::move(indicators))
      .put("means", arma::mat(view_means({view})))
      .put("sparse", view.features.is_sparse() ? 1.0 : 0.0);
}

View match_columns(const State& stored, const Dataset& dataset, const Context& context) {
  const std::size_t dimensions = stored.texts("features").size();
  const Match match = find_view(stored, dataset);
  View view{stored.texts("name").at(0), {}};
  if (match.found > 0) {
    check_complete(stored, match, dataset);
  } else if (dimensions > 0) {
    context.warn(fmt::format("the new data has no column of the view {}, so every row lacks it",
                             in_quotes(view.name)));
  }
  std::vector<std::vector<Index>> empty_cells(dataset.rows());
  for (const auto& [dimension, row] : dataset.sources[match.view].imputed) {
    if (match.found > 0 && match.target[dimension] != unmatched) {
      empty_cells[row].push_back(dimension);
    }
  }
  const View& given = dataset.views[match.view];
  std::vector<arma::uword> places;
  std::vector<double> values;
  std::size_t filled = 0;
  for (Index row = 0; row < dataset.rows() && dimensions > 0; ++row) {
    std::vector<Index>& empty = empty_cells[row];
    if (empty.size() == match.found || !given.has(row)) {
      view.missing.push_back(row);
      continue;
    }
    const auto put = [&](std::size_t dimension, double value) {
      places.insert(places.end(), {match.target[dimension], row});
      values.push_back(value);
    };
    filled += empty.size();
    std::ranges::sort(empty);
    given.features.for_each(row, [&](std::size_t dimension, double value) {
      if (match.target[dimension] != unmatched && !std::ranges::binary_search(empty, dimension)) {
        put(dimension, value);
      }
    });
    for (const Index dimension : empty) {
      put(dimension, stored.matrix("means")(match.target[dimension]));
    }
  }
  if (filled > 0) {
    context.warn(fmt::format("view {}: filled {} with the stored mean", in_quotes(view.name),
                             counted(filled, "missing cell")));
  }
  view.features =
      features_of(places, values, dimensions, dataset.rows(), stored.number("sparse") != 0);
  return view;
}

}  // namespace hgl
