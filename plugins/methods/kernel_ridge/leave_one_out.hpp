// Kernel ridge regression with its held-out scores in closed form. With H the matrix that maps
// targets to fitted values, a group's held-out errors are its fitted errors times (I − H_gg)⁻¹.
#pragma once

#include <hgl/toolkit/training.hpp>

#include "gaussian.hpp"

namespace hgl::kernels {

struct Regression {
  /// labels × centres.
  arma::fmat coefficients;
  /// Centred, labels × the rows of the CentredLabels.
  arma::fmat fitted;
  arma::fmat held_out;
};

/// With every row as a centre.
Regression regress_exactly(arma::fmat kernel, double ridge, const CentredLabels& labels,
                           const Context& context);

/// On fewer centres than rows (Nyström's method), in time linear in the rows. `rows` says
/// where the labelled rows stand in `features`.
Regression regress_on_centres(const Centres& centres, double width, double ridge,
                              const Features& features, std::span<const Index> rows,
                              const CentredLabels& labels, const Context& context);

}  // namespace hgl::kernels
