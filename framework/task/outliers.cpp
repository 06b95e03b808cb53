#include <hgl/toolkit/outliers.hpp>

namespace hgl {
namespace {

struct Cell {
  double value;
  Index instance;
};

/// An outlier holds so much of its dimension's variance that one pass rules most dimensions out.
std::vector<bool> suspect_dimensions(const Features& features) {
  struct Moments {
    double sum = 0;
    double squares = 0;
    double lowest = arma::datum::inf;
    double highest = -arma::datum::inf;
  };
  std::vector<Moments> moments(features.dimensions());
  for (std::size_t i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](std::size_t dimension, double value) {
      Moments& m = moments[dimension];
      m = {m.sum + value, m.squares + value * value, std::min(m.lowest, value),
           std::max(m.highest, value)};
    });
  }
  const auto count = static_cast<double>(features.instances());
  const double deviations = std::min(6.0, std::sqrt(count) / 2);
  std::vector<bool> suspect;
  for (const Moments& m : moments) {
    const double mean = m.sum / count;
    const double deviation = std::sqrt(std::max(m.squares / count - mean * mean, 0.0));
    suspect.push_back(std::isinf(deviation) ||
                      std::max(m.highest - mean, mean - m.lowest) > deviations * deviation);
  }
  return suspect;
}

void add_outliers(std::vector<Cell>& cells, Index dimension, std::size_t instances,
                  std::vector<Outlier>& outliers) {
  constexpr std::size_t fewest_values = 10;
  if (cells.size() < fewest_values) {
    return;
  }
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(cells, cells.begin() + rank, {}, &Cell::value);
    return cells[rank].value;
  };
  const std::size_t tail = std::max<std::size_t>(1, cells.size() / 100);
  double lowest = ranked(tail);
  double highest = ranked(cells.size() - 1 - tail);
  if (cells.size() < instances) {
    lowest = std::min(lowest, 0.0);
    highest = std::max(highest, 0.0);
  }
  const double reach = std::max(10.0, std::sqrt(instances)) * (highest - lowest);
  const auto first_far = std::partition(cells.begin(), cells.end(), [&](const Cell& cell) {
    return reach == 0 || (cell.value >= lowest - reach && cell.value <= highest + reach);
  });
  for (const Cell& cell : std::span(cells.begin(), first_far)) {
    lowest = std::min(lowest, cell.value);
    highest = std::max(highest, cell.value);
  }
  const std::span far(first_far, cells.end());
  std::ranges::sort(far, {}, &Cell::instance);
  for (const Cell& cell : far) {
    outliers.push_back({cell.instance, dimension, cell.value, lowest, highest});
  }
}

}  // namespace

std::vector<Outlier> find_outliers(const Features& features) {
  const std::vector<bool> suspect = suspect_dimensions(features);
  if (std::ranges::count(suspect, true) == 0) {
    return {};
  }
  std::vector<std::vector<Cell>> cells(features.dimensions());
  for (Index i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](std::size_t dimension, double value) {
      if (suspect[dimension]) {
        cells[dimension].push_back({value, i});
      }
    });
  }
  std::vector<Outlier> outliers;
  for (Index dimension = 0; dimension < cells.size(); ++dimension) {
    add_outliers(cells[dimension], dimension, features.instances(), outliers);
  }
  return outliers;
}

}  // namespace hgl
