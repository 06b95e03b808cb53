// The step that a decision by thresholds ends with.
#pragma once

#include <armadillo>
#include <hgl/api.hpp>

namespace hgl {

/// Chooses the known positives, the unknown cells above their label's threshold, and then each
/// instance's best other unknown cells until it has `at_least` labels. Ties go to the earlier
/// label.
HGL_API arma::uchar_mat choose_labels(const arma::mat& scores, const arma::mat& labels,
                                      const arma::mat& thresholds, std::size_t at_least);

/// The same, with one threshold for all labels.
HGL_API arma::uchar_mat choose_labels(const arma::mat& scores, const arma::mat& labels,
                                      double threshold, std::size_t at_least);

}  // namespace hgl
