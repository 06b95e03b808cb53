// Logistic regression with weights that all labels share, as blending and calibration need it:
//
//     margin of a cell = weights · the cell's evidence + the bias of its label
//
// A sigmoid turns margins into probabilities; for one class a row, a softmax does.
#pragma once

#include <armadillo>
#include <hgl/context.hpp>
#include <vector>

namespace hgl {

/// The known cells of a matrix of labels, or a sample that stands for them. For one class a row,
/// all the cells of each row whose class is known.
struct HGL_API LogitCells {
  /// About `most` cells. `guesses` are rough probabilities, or empty: likely cells are preferred,
  /// since they hold most of the loss.
  LogitCells(const arma::mat& labels, bool one_class, const arma::fmat& guesses, std::size_t most,
             const Context& context);

  std::size_t label_count;
  bool multiclass;
  /// Each cell's index in the labels, rising.
  std::vector<std::size_t> places;
  /// 1 for a positive cell, else 0.
  std::vector<double> truth;
  /// How many cells each stands for.
  std::vector<double> counts;
};

/// Adds (w − start)ᵀ precision (w − start) / 2 and bias_precision ‖biases‖² / 2 to the loss.
struct LogitPrior {
  arma::vec start;
  /// Positive definite.
  arma::mat precision;
  /// The least value of each weight; empty for no bounds.
  arma::vec lowest = {};
  double bias_precision = 10;
};

struct LogitFit {
  arma::vec weights;
  arma::vec biases;
  /// The mean log loss of a cell, or of a row for one class a row.
  double loss = 0;
};

/// `evidence` has a column for each cell, and a row for each weight.
HGL_API LogitFit fit_logit(const LogitCells& cells, const arma::mat& evidence,
                           const LogitPrior& prior, const Context& context);

/// From margins, labels × instances. None is exactly 0 or 1, unless there is only one class.
HGL_API arma::mat probabilities_of(arma::mat margins, bool multiclass);

/// Each label's share of positives among its known cells, moved a little away from 0 and 1.
HGL_API arma::vec label_rates(const arma::mat& labels, bool multiclass);
/// The margins that give such rates.
HGL_API arma::vec margins_of(const arma::vec& rates, bool multiclass);

}  // namespace hgl
