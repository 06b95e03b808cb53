// What classifiers share: their training rows, linear models, and products of features.
#pragma once

#include <hgl/method.hpp>
#include <vector>

namespace hgl {

/// The labelled instances.
struct HGL_API Training {
  Training(const Features& all, const Task& task);

  /// The labels as ±1, an unknown one counting as negative.
  arma::mat signs() const;

  std::vector<Index> rows;
  Features features;
  /// 0 where unknown, for values too, and 1 for each cell that is known.
  arma::mat labels;
  arma::mat known;
};

/// Labels as the targets of a regression that holds its own instances out. Each is less its mean.
/// Unknown cells are 0 and the known ones are divided by their share, so one fit serves all labels.
struct HGL_API CentredLabels {
  /// Of these labelled instances.
  CentredLabels(const Task& task, std::vector<Index> labelled);

  std::size_t groups() const { return starts.size() - 1; }
  /// Takes each group's own part in the means out of its held-out scores, which would else lean
  /// against its labels. `masses` are the held-out scores of a target of 1.
  void recentre(arma::fmat& held_out, const arma::frowvec& masses) const;

  /// Group by group; without groups, each instance is one. Group g begins at starts[g].
  std::vector<Index> rows;
  std::vector<std::size_t> starts;
  arma::vec means;
  /// labels × rows.
  arma::fmat targets;
};

/// Scores of 0, with every instance unreached.
HGL_API Scores nothing_known(std::size_t labels, std::size_t instances);

/// The first `count` of the numbers below `size`, in a random order.
HGL_API std::vector<Index> shuffled_start(std::size_t size, std::size_t count,
                                          std::mt19937_64 random);

/// Scores are weights × x + bias, with one row of weights a label.
HGL_API State linear_model(arma::mat weights, const arma::vec& bias);
HGL_API arma::mat linear_scores(const State& model, const Features& features,
                                const Context& context);

/// coefficients × (X − mean)ᵀ: for each row of coefficients, a weighted sum of centred instances.
HGL_API arma::mat combine_instances(const arma::mat& coefficients, const Features& features,
                                    const arma::vec& mean);
/// (X − mean)ᵀ (X − mean), instances × instances.
HGL_API arma::mat centred_gram(const Features& features, const Context& context);
/// (X − mean) (X − mean)ᵀ, dimensions × dimensions.
HGL_API arma::mat centred_scatter(const Features& features, const arma::vec& mean);

}  // namespace hgl
