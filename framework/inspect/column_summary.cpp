#include <algorithm>
#include <set>

#include "inspect/data_summary.hpp"

namespace hgl {
namespace {

/// The values of one feature, other than 0, as long as they are whole and positive.
struct WholeValues {
  static constexpr std::size_t max_kept = 21;

  void add(double value) {
    are_whole = are_whole && value > 0 && value == std::floor(value);
    if (are_whole) {
      ++count;
      min = std::min(min, value);
      max = std::max(max, value);
      if (distinct.size() < max_kept) {
        distinct.insert(value);
      }
    }
  }

  /// A few values far apart, each in many rows; or long numbers that all begin alike.
  bool look_like_codes(std::size_t rows) const {
    const bool are_few = distinct.size() < max_kept && count >= 5 * distinct.size() &&
                         max - min > 2.0 * distinct.size();
    const bool are_serial = min >= 10'000 && max - min < 0.1 * min;
    return count == rows && distinct.size() > 2 && (are_few || are_serial);
  }

  bool are_whole = true;
  std::size_t count = 0;
  double min = HUGE_VAL;
  double max = 0;
  std::set<double> distinct;
};

void find_codes(const View& view, const ViewSource& source, std::set<std::string>& undeclared,
                std::vector<std::string>& found) {
  std::vector<WholeValues> values(view.features.dimensions());
  std::vector<std::pair<Index, Index>> imputed = source.imputed;
  std::ranges::sort(imputed);
  std::vector<std::size_t> rows(values.size(), view.features.instances() - view.missing.size());
  for (const auto& cell : imputed) {
    --rows[cell.first];
  }
  for (Index row = 0; row < view.features.instances(); ++row) {
    view.features.for_each(row, [&](Index dimension, double value) {
      if (values[dimension].are_whole &&
          !std::ranges::binary_search(imputed, std::pair(dimension, row))) {
        values[dimension].add(value);
      }
    });
  }
  for (std::size_t dimension = 0; dimension < values.size(); ++dimension) {
    const std::string& name = source.feature_names[dimension];
    const WholeValues& held = values[dimension];
    if (held.are_whole && held.look_like_codes(rows[dimension]) && undeclared.erase(name) > 0) {
      found.push_back(name);
    }
  }
}

}  // namespace

ColumnSummary summarise_columns(const Dataset& dataset) {
  ColumnSummary summary{dataset.columns};
  std::set<std::string> undeclared;
  for (const ColumnRun& run : dataset.columns) {
    if (run.type == "number" && !run.declared) {
      undeclared.insert(run.names.begin(), run.names.end());
    }
  }
  for (std::size_t view = 0; view < dataset.views.size() && !undeclared.empty(); ++view) {
    find_codes(dataset.views[view], dataset.sources[view], undeclared, summary.code_like);
  }
  return summary;
}

}  // namespace hgl
