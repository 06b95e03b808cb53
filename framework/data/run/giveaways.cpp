// A column gives a label away if rows that are neighbours along it hardly ever disagree.
#include "data/run/giveaways.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/table.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t most_rows_tried = 1000;
constexpr std::size_t most_columns_tried = 300;
constexpr std::size_t most_labels_tried = 30;

/// A label, or the class, of each sampled row; NaN where it is unknown.
struct Target {
  std::string name;
  std::vector<double> values = {};
  /// How often the rows disagree with the next in their random order.
  std::size_t chance = 0;

  std::size_t disagreements(const std::vector<Index>& order) const {
    std::size_t count = 0;
    double last = unknown_cell;
    for (const Index row : order) {
      count += std::abs(values[row] - last) > 0 ? 1 : 0;
      last = std::isnan(values[row]) ? last : values[row];
    }
    return count;
  }
};

std::vector<Target> targets_of(const Dataset& dataset, const std::vector<Index>& rows) {
  std::vector<Target> targets;
  const std::size_t labels = std::min<std::size_t>(dataset.truth.n_rows, most_labels_tried);
  for (Index label = 0; label < (dataset.multiclass ? 1 : labels); ++label) {
    Target target{dataset.multiclass ? "the class" : in_quotes(dataset.label_names.at(label))};
    for (const Index row : rows) {
      const double cell =
          dataset.multiclass ? 1.0 + dataset.truth.col(row).index_max() : dataset.truth(label, row);
      target.values.push_back(cell == 0 ? unknown_cell : cell);
    }
    target.chance = target.disagreements(first_numbers(rows.size()));
    if (target.chance >= 15) {
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

/// Rows × columns, with a category's values as their numbers. Lists and text keep their features.
arma::mat sampled_columns(const View& view, const ViewSource& source,
                          const std::vector<Index>& rows, std::vector<std::string>& names) {
  std::vector<Index> column_of;
  std::vector<Index> firsts;
  auto typed = source.typed.begin();
  while (column_of.size() < source.feature_names.size() && names.size() < most_columns_tried) {
    firsts.push_back(column_of.size());
    typed = std::find_if(typed, source.typed.end(),
                         [&](const TypedColumn& one) { return one.first >= firsts.back(); });
    const bool is_category = typed != source.typed.end() && typed->first == firsts.back() &&
                             typed->type.kind == ColumnType::Kind::category;
    column_of.insert(column_of.end(), is_category ? typed->width() : 1, names.size());
    names.push_back(is_category ? typed->name : source.feature_names[firsts.back()]);
  }
  arma::mat cells(rows.size(), names.size(), arma::fill::zeros);
  for (Index at = 0; at < rows.size(); ++at) {
    view.features.for_each(rows[at], [&](Index dimension, double value) {
      if (dimension < column_of.size()) {
        const Index column = column_of[dimension];
        cells.at(at, column) += value * (1 + dimension - firsts[column]);
      }
    });
  }
  return cells;
}

}  // namespace

void warn_of_giveaways(const Dataset& dataset, const std::vector<Index>& train,
                       const Context& context) {
  if (dataset.truth.is_empty()) {
    return;
  }
  std::vector<Index> rows = train;
  std::erase_if(rows, [&](Index row) { return dataset.truth.col(row).is_zero(); });
  std::mt19937_64 random = Context(0, 1).random("giveaways");
  rows = shuffled(rows, random);
  rows.resize(std::min(rows.size(), most_rows_tried));
  const std::vector<Target> targets = targets_of(dataset, rows);
  std::vector<std::string> found;
  std::string first;
  for (std::size_t view = 0; view < dataset.views.size() && !targets.empty(); ++view) {
    std::vector<std::string> names;
    const arma::mat cells =
        sampled_columns(dataset.views[view], dataset.sources[view], rows, names);
    for (Index column = 0; column < names.size(); ++column) {
      std::vector<Index> order = first_numbers(rows.size());
      std::ranges::stable_sort(order, {}, [&](Index row) { return cells.at(row, column); });
      const auto given = std::ranges::find_if(targets, [&](const Target& target) {
        return 12 * target.disagreements(order) < target.chance;
      });
      if (given != targets.end()) {
        found.push_back(fmt::format("{} gives away {}", in_quotes(names[column]), given->name));
        first = first.empty() ? names[column].substr(0, names[column].find('=')) : first;
      }
    }
  }
  if (!found.empty()) {
    context.warn(
        fmt::format("all alone, column {}; if it is not known at the time of predicting, set '{}'",
                    list_names(found, 5), type_setting(first, {ColumnType::Kind::ignore})));
  }
}

}  // namespace hgl
