// Tasks in which it is known what carries the labels.
#pragma once

#include <hgl/sampling.hpp>

#include "support/fixtures.hpp"

namespace hgl::test {

inline arma::mat noise(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  arma::mat values(rows, columns);
  return values.imbue([&] { return normal(random); });
}

/// Row i is of class i % classes.
inline arma::mat cycling_classes(std::size_t classes, std::size_t rows) {
  arma::mat truth(classes, rows, arma::fill::value(-1));
  for (std::size_t row = 0; row < rows; ++row) {
    truth(row % classes, row) = 1;
  }
  return truth;
}

/// Three classes, the first rows labelled. The view `good` tells them apart, and `junk` does not.
inline Task two_views(std::size_t rows, std::size_t labelled, double gap = 2.5) {
  arma::mat labels = cycling_classes(3, rows);
  const arma::mat good = gap * arma::clamp(labels, 0, 1) + noise(3, rows, 1);
  labels.tail_cols(rows - labelled).zeros();
  Task task = task_of(good, labels);
  task.views = {{"good", Features(good)}, {"junk", Features(arma::mat(50 * noise(6, rows, 2)))}};
  task.multiclass = true;
  return task;
}

/// Hyperedges of three rows that lie a multiple of `step` apart.
inline std::shared_ptr<const EdgeSet> triples(std::size_t rows, std::size_t step) {
  std::mt19937_64 random(step);
  const auto edges = std::make_shared<EdgeSet>();
  for (Index row = 0; row < rows; ++row) {
    const auto other = [&] { return static_cast<Index>((row + step * (random() % rows)) % rows); };
    edges->add_hyperedge(std::vector{row, other(), other()});
  }
  return edges;
}

/// Of scores whose column i belongs to row first + i, from column `from` on.
inline double cycling_accuracy(const arma::mat& scores, std::size_t from, std::size_t first = 0) {
  double right = 0;
  for (std::size_t column = from; column < scores.n_cols; ++column) {
    right += scores.col(column).index_max() == (first + column) % scores.n_rows ? 1 : 0;
  }
  return right / static_cast<double>(scores.n_cols - from);
}

inline std::vector<Index> rows_from(std::size_t begin, std::size_t end) {
  std::vector<Index> rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return rows;
}

inline void take_view_from(View& view, const std::vector<Index>& rows) {
  arma::mat values = view.features.to_dense();
  values.cols(arma::conv_to<arma::uvec>::from(rows)).zeros();
  view = {view.name, Features(values), rows};
}

}  // namespace hgl::test
