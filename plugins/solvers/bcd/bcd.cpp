// Block coordinate descent, the paper's Algorithm 1. From 0, each sweep goes over the labels, and
// over the views within each, and solves Eq. 10 for that block with the newest values of the rest.
// A block is solved by conjugate gradients from its last value, so the objective never rises.
// Blocks that do not depend on each other are solved together.
//
//     solver: {type: bcd, max_iterations: 15}    # the paper's stop
#include <hgl/plugin.hpp>
#include <hgl/toolkit/sweeps.hpp>

namespace {

class BlockCoordinateDescent : public hgl::LinearSolver {
 public:
  static hgl::Declaration declare() {
    return {"bcd",
            "Block coordinate descent, the paper's algorithm. An iteration is a sweep.",
            {hgl::Parameter::number("block_tolerance", 1e-3,
                                    "The factor by which a block's solve cuts its residual.")
                 .above(0)
                 .at_most(0.5)}};
  }

  explicit BlockCoordinateDescent(const hgl::Settings& settings)
      : block_tolerance_(settings.number("block_tolerance")) {}

  hgl::Convergence solve_linear(const hgl::LinearSystem& system, arma::cube& x,
                                const hgl::Stop& stop, const hgl::Context& context) const override {
    return hgl::solve_by_sweeps(system, x, stop, block_tolerance_, context);
  }

 private:
  double block_tolerance_;
};

}  // namespace

HGL_PLUGIN("bcd", BlockCoordinateDescent)
