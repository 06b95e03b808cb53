// Block coordinate descent on a LinearSystem.
#pragma once

#include <hgl/problem.hpp>

namespace hgl {

/// From x = 0, each sweep goes over the labels, and over the views within each, and solves for that
/// block with the newest values of the rest, until its residual is `block_tolerance` times what it
/// was. An iteration is a sweep.
HGL_API Convergence solve_by_sweeps(const LinearSystem& system, arma::cube& x, const Stop& stop,
                                    double block_tolerance, const Context& context);

}  // namespace hgl
