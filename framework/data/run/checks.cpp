// What a run looks for in the features before it fits.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/outliers.hpp>
#include <set>

#include "data/run/run.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The search for columns that give a label away keeps to a sample of this size.
constexpr std::size_t max_rows_tried = 1000;
constexpr std::size_t max_cells_tried = 500'000;
constexpr std::size_t max_labels_tried = 30;

/// With neither features nor edges, only a row's known labels can tell of its others.
void check_something_to_learn_from(const Dataset& dataset) {
  const auto has_features = [](const View& view) { return view.features.dimensions() > 0; };
  if (!dataset.task.hyperedges.empty() || !dataset.task.graphs.empty() ||
      std::ranges::any_of(dataset.task.views, has_features)) {
    return;
  }
  for (Index row = 0; row < dataset.rows() && !dataset.task.labels.is_empty(); ++row) {
    if (!dataset.task.continuous && arma::any(dataset.task.labels.col(row)) &&
        !arma::all(dataset.task.labels.col(row))) {
      return;
    }
  }
  std::vector<std::string> unused;
  for (const ColumnRun& run : dataset.columns) {
    if (run.role != "label" && run.role != "class" && run.role != "value") {
      unused.insert(unused.end(), run.names.begin(), run.names.end());
    }
  }
  throw InputError("the data has no feature and no edge, so there is nothing to learn from" +
                   (unused.empty()
                        ? ""
                        : fmt::format("; to use {}, give it a type, as in '{}'",
                                      list_names(unused, 5), type_setting(unused.back(), {}))));
}

void warn_of_outliers(const Dataset& dataset, const Context& context) {
  std::optional<std::string> first;
  std::set<Index> rows;
  for (std::size_t view = 0; view < dataset.task.views.size(); ++view) {
    if (dataset.task.views[view].is_similarity) {
      continue;
    }
    const std::vector<std::string>& names = dataset.sources[view].feature_names;
    for (const Outlier& outlier : find_outliers(dataset.task.views[view].features)) {
      rows.insert(outlier.instance);
      if (!first) {
        first =
            fmt::format("row {} holds {} in {}, whose other values run from {:.4g} to {:.4g}",
                        in_quotes(dataset.id(outlier.instance)), outlier.value,
                        in_quotes(outlier.dimension < names.size() ? names[outlier.dimension]
                                                                   : dataset.task.views[view].name),
                        outlier.lowest, outlier.highest);
      }
    }
  }
  if (first) {
    std::vector<std::string> ids;
    for (const Index row : rows) {
      ids.push_back(dataset.id(row));
    }
    context.warn(fmt::format(
        "{}{}; it is read as typed, and `autoscale` limits it. If it stands for a missing value, "
        "list it under 'missing'",
        *first, ids.size() > 1 ? " (rows with outliers: " + list_names(ids, 5) + ")" : ""));
  }
}

/// A label, or the class, of each sampled row; NaN where it is unknown.
struct SampledTarget {
  std::string name;
  std::vector<double> values = {};
  /// How often the rows disagree with the next in their random order.
  std::size_t chance = 0;

  std::size_t disagreements(const std::vector<Index>& order, std::size_t most) const {
    std::size_t count = 0;
    double last = unknown_cell;
    for (auto row = order.begin(); row != order.end() && count <= most; ++row) {
      count += std::abs(values[*row] - last) > 0 ? 1 : 0;
      last = std::isnan(values[*row]) ? last : values[*row];
    }
    return count;
  }
  /// It is if rows that are neighbours along a column hardly ever disagree.
  bool is_given_away(const std::vector<Index>& order) const {
    return 12 * disagreements(order, chance / 12) < chance;
  }
};

std::vector<SampledTarget> targets_of(const Dataset& dataset, const std::vector<Index>& rows) {
  std::vector<SampledTarget> targets;
  const arma::mat halves = dataset.task.continuous ? as_labels(dataset.task) : arma::mat();
  const arma::mat& truth = dataset.task.continuous ? halves : dataset.task.labels;
  const std::size_t labels = std::min<std::size_t>(dataset.task.labels.n_rows, max_labels_tried);
  for (Index label = 0; label < (dataset.task.multiclass ? 1 : labels); ++label) {
    SampledTarget target{dataset.task.multiclass ? "the class"
                                                 : in_quotes(dataset.task.label_names.at(label))};
    for (const Index row : rows) {
      const double cell =
          dataset.task.multiclass ? 1.0 + truth.col(row).index_max() : truth(label, row);
      target.values.push_back(cell == 0 ? unknown_cell : cell);
    }
    target.chance = target.disagreements(first_numbers(rows.size()), rows.size());
    if (target.chance >= 15) {
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

/// The values other than 0 of each column, by its first dimension, each with its place in `rows`.
/// A category's values count as their numbers, while lists and text keep their features apart.
std::map<Index, std::vector<std::pair<double, Index>>> sampled_columns(
    const View& view, const ViewSource& source, const std::vector<Index>& rows) {
  std::vector<Index> firsts = first_numbers(view.features.dimensions());
  for (const TypedColumn& column : source.typed) {
    if (column.type.kind == ColumnType::Kind::category) {
      std::fill_n(firsts.begin() + column.first, column.width(), column.first);
    }
  }
  const std::size_t dimensions =
      view.features.is_sparse() ? firsts.size() : max_cells_tried / rows.size();
  std::map<Index, std::vector<std::pair<double, Index>>> columns;
  for (Index at = 0; at < rows.size(); ++at) {
    view.features.for_each(rows[at], [&](Index dimension, double value) {
      // What was filled in afterwards mostly stands at one end of a wide table.
      if (dimension < dimensions / 2 || dimension + (dimensions + 1) / 2 >= firsts.size()) {
        columns[firsts[dimension]].emplace_back(value * (1 + dimension - firsts[dimension]), at);
      }
    });
  }
  return columns;
}

/// The places of the sampled rows by their values in a column, zeros first. Equal ones stay in
/// random order.
std::vector<Index> order_along(std::vector<std::pair<double, Index>> cells, std::size_t rows) {
  std::vector<Index> order = first_numbers(rows);
  std::ranges::sort(cells);
  for (const auto& cell : cells) {
    order[cell.second] = no_index;
    order.push_back(cell.second);
  }
  std::erase(order, no_index);
  return order;
}

void warn_of_giveaways(const Dataset& dataset, std::vector<Index> rows, const Context& context) {
  std::erase_if(rows, [&](Index row) { return !dataset.is_labelled(row); });
  std::mt19937_64 random = Context(0, 1).random("giveaways");
  rows = shuffled(rows, random);
  rows.resize(std::min(rows.size(), max_rows_tried));
  const std::vector<SampledTarget> targets = targets_of(dataset, rows);
  std::vector<std::string> found;
  std::string first;
  for (std::size_t view = 0; view < dataset.task.views.size() && !targets.empty(); ++view) {
    const ViewSource& source = dataset.sources[view];
    for (const auto& [dimension, cells] : sampled_columns(dataset.task.views[view], source, rows)) {
      if (cells.size() < 7 || dataset.task.views[view].is_similarity ||
          dimension >= source.feature_names.size()) {
        continue;
      }
      const std::vector<Index> order = order_along(cells, rows.size());
      const auto given = std::ranges::find_if(
          targets, [&](const SampledTarget& target) { return target.is_given_away(order); });
      if (given != targets.end()) {
        const TypedColumn column = source.column_at(dimension);
        const bool is_whole = column.type.kind == ColumnType::Kind::category;
        const std::string& name = is_whole ? column.name : source.feature_names[dimension];
        found.push_back(fmt::format("{} gives away {}", in_quotes(name), given->name));
        first = first.empty() ? name.substr(0, name.find('=')) : first;
      }
    }
  }
  if (!found.empty()) {
    context.warn(
        fmt::format("all alone, column {}; if it is not known at the time of predicting, set '{}'",
                    list_names(found, 5), type_setting(first, {ColumnType::Kind::ignore})));
  }
}

}  // namespace

void check_features(const Dataset& dataset, const std::vector<Index>& train,
                    const Context& context) {
  check_something_to_learn_from(dataset);
  warn_of_outliers(dataset, context);
  warn_of_giveaways(dataset, train, context);
}

}  // namespace hgl
