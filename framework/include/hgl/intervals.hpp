// The intervals around predicted values. A spec's `coverage`, 0.9 if left out, is the share of
// truths that they hold.
#pragma once

#include <hgl/model.hpp>

namespace hgl {

/// The predicted values, with the known ones as they were given.
HGL_API arma::mat completed_values(const Prediction& prediction);

}  // namespace hgl
