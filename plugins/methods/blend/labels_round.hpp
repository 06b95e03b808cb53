// The second round for partly labelled rows. The first round's errors on a row's known labels say
// what its errors on the others will be: their conditional mean, were errors Gaussian. The inverse
// of their covariance is a learned, signed graph between labels.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::blending {

/// Whether some row has both known and unknown cells.
bool has_partly_labelled_rows(const arma::mat& labels);

/// From margins in which the labelled rows are held out. Empty if there is too little to learn
/// from, or there are too many labels.
State fit_labels_round(const Task& task, const arma::mat& margins, const Context& context);

/// Changes the margins of the unknown cells of partly labelled rows.
void apply_labels_round(const State& state, const arma::mat& labels, arma::mat& margins,
                        const Context& context);

}  // namespace hgl::blending
