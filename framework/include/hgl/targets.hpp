// Labels that list only what is true.
#pragma once

#include <armadillo>
#include <hgl/api.hpp>
#include <optional>

namespace hgl {

/// If no cell is negative, the labels with −1 in each unknown cell of a labelled instance. Nothing
/// if there are negatives already, or no such cells.
HGL_API std::optional<arma::mat> presumed_negatives(const arma::mat& labels);

}  // namespace hgl
