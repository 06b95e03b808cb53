// The k-nearest-neighbour graph of the labels. Label i is the vector y_i of its +1, −1 and 0 over
// the labelled rows, and labels are joined if either picks the other:
//
//     W(i, j) = exp(−‖y_i − y_j‖² / 2σ²)
//
//     edges: [{type: label_knn, k: 3}]
#pragma once

#include <hgl/toolkit/pairs.hpp>

#include "kernel.hpp"

namespace hgl::edges {

/// One column a label. Y + 1 has the distances of Y, and is sparse as most cells are negative.
inline Features label_vectors(const arma::mat& labels, const std::vector<Index>& rows) {
  arma::uvec starts(labels.n_rows + 1, arma::fill::zeros);
  for (const Index row : rows) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      starts[label + 1] += labels.at(label, row) != -1 ? 1 : 0;
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  arma::uvec next = starts;
  arma::uvec places(starts.back());
  arma::vec values(starts.back());
  for (std::size_t place = 0; place < rows.size(); ++place) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      if (const double value = labels.at(label, rows[place]) + 1; value != 0) {
        places[next[label]] = place;
        values[next[label]++] = value;
      }
    }
  }
  return Features(arma::sp_mat(places, starts, values, rows.size(), labels.n_rows));
}

class LabelKnn : public EdgeSource {
 public:
  static Declaration declare() {
    return {"label_knn",
            "Joins each label to those that the labelled rows use most alike.",
            {Parameter::integer("k", 3, "Neighbours that each label picks.").at_least(1),
             SigmaRule::sigma_parameter(), SigmaRule::scale_parameter()},
            {.takes_values = true}};
  }

  explicit LabelKnn(const Settings& settings)
      : k_(settings.integer("k")), width_(SigmaRule::from(settings)) {}

  Axis axis() const override { return Axis::labels; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& context) const override {
    const std::vector<Index> rows = task.labelled();
    if (rows.empty() || task.labels.n_rows < 2) {
      return EdgeSet();
    }
    const Features vectors = task.continuous
                                 ? Features(columns_of(profiles_of(task), rows).t().eval())
                                 : label_vectors(task.labels, rows);
    const auto picks = nearest_neighbours(vectors, k_, Search::exact, context, Ties::in_order);
    const double sigma = width_.sigma(*picks);
    const auto make_edge = [&](Index a, Index b, double squared) {
      return Edge{a, b, gaussian(squared, sigma, sigma)};
    };
    std::vector<Edge> edges = join_picks(*picks, false, 0, make_edge, context);
    drop_underflowed(edges, "label_knn", sigma, context);
    return EdgeSet(std::move(edges));
  }

 private:
  std::size_t k_;
  SigmaRule width_;
};

}  // namespace hgl::edges
