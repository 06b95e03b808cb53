// What the classifiers share: their training rows, linear models, and products of features.
#pragma once

#include <hgl/plugin.hpp>
#include <numeric>

namespace hgl::baselines {

/// The labelled instances.
struct Training {
  Training(const Features& all, const Task& task)
      : rows(task.labelled()), features(all.select(rows)), labels(task.labels.n_rows, rows.size()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::copy_n(task.labels.colptr(rows[i]), labels.n_rows, labels.colptr(i));
    }
  }

  /// The labels as ±1, an unknown one counting as negative.
  arma::mat signs() const {
    arma::mat result = labels;
    result.replace(0.0, -1.0);
    return result;
  }

  std::vector<Index> rows;
  Features features;
  arma::mat labels;
};

/// The first `count` of the numbers below `size` in a random order, the same with any standard
/// library.
inline std::vector<Index> shuffled_start(std::size_t size, std::size_t count,
                                         std::mt19937_64 random) {
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(order[i], order[i + random() % (size - i)]);
  }
  order.resize(count);
  return order;
}

/// Scores are weights × x + bias, with one row of weights a label.
inline State linear_model(arma::mat weights, const arma::vec& bias) {
  return State().put("weights", std::move(weights)).put("bias", bias);
}

inline arma::mat linear_scores(const State& model, const Features& features,
                               const Context& context) {
  arma::mat scores = features.project(model.matrix("weights"), context);
  scores.each_col() += model.matrix("bias");
  return scores;
}

/// coefficients × (X − mean)ᵀ: for each row of coefficients, a weighted sum of centred instances.
inline arma::mat combine_instances(const arma::mat& coefficients, const Features& features,
                                   const arma::vec& mean) {
  if (!features.is_sparse()) {
    arma::mat centred = features.dense();
    centred.each_col() -= mean;
    return coefficients * centred.t();
  }
  const arma::vec totals = -arma::sum(coefficients, 1);
  arma::mat sums = totals * mean.t();
  for (std::size_t i = 0; i < features.instances(); ++i) {
    const arma::vec coefficient = coefficients.unsafe_col(i);
    features.for_each(i, [&](arma::uword dimension, double value) {
      sums.unsafe_col(dimension) += value * coefficient;
    });
  }
  return sums;
}

/// (X − mean)ᵀ (X − mean), instances × instances.
inline arma::mat centred_gram(const Features& features, const Context& context) {
  arma::mat gram = squared_distances(features, features, context);
  const arma::vec means = arma::mean(gram, 1);
  const double overall = arma::mean(means);
  for (arma::uword b = 0; b < gram.n_cols; ++b) {
    for (arma::uword a = 0; a <= b; ++a) {
      gram.at(b, a) = gram.at(a, b) = (means[a] + means[b] - overall - gram.at(a, b)) / 2;
    }
  }
  return gram;
}

/// (X − mean) (X − mean)ᵀ, dimensions × dimensions.
inline arma::mat centred_scatter(const Features& features, const arma::vec& mean) {
  if (!features.is_sparse()) {
    arma::mat centred = features.dense();
    centred.each_col() -= mean;
    return centred * centred.t();
  }
  arma::mat scatter = mean * mean.t();
  scatter *= -static_cast<double>(features.instances());
  for (std::size_t i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](arma::uword b, double second) {
      features.for_each(i,
                        [&](arma::uword a, double first) { scatter.at(a, b) += first * second; });
    });
  }
  return scatter;
}

}  // namespace hgl::baselines
