// Steepest descent with exact steps:  x ← x + (⟨r, r⟩ / ⟨r, A r⟩) r,  where r = b − A x.
// As a LinearSolver it serves every list of terms and every loss.
//
//     solver: {type: steepest, max_iterations: 5000}
#include <hgl/plugin.hpp>

class Steepest : public hgl::LinearSolver {
 public:
  static hgl::Declaration declare() { return {"steepest", "Steepest descent with exact steps."}; }

  hgl::Convergence solve_linear(const hgl::LinearSystem& system, arma::cube& x,
                                const hgl::Stop& stop, const hgl::Context& context) const override {
    x.zeros(system.rhs.n_rows, system.rhs.n_cols, system.regularizer.instances.size());
    arma::cube residual = x;
    for (arma::uword view = 0; view < x.n_slices; ++view) {
      residual.slice(view) = system.rhs.slice(view % system.rhs.n_slices);  // One may serve all.
    }
    const double at_start = arma::accu(arma::square(residual));
    double squares = at_start;
    hgl::Convergence result;
    while (!result.converged && result.iterations < stop.max_iterations) {
      const arma::cube image = system.apply(residual, context);
      const double step = squares / arma::accu(residual % image);
      x += step * residual;
      residual -= step * image;
      squares = arma::accu(arma::square(residual));
      result.residual = std::sqrt(squares / at_start);
      result.converged = result.residual <= stop.tolerance;
      ++result.iterations;
    }
    return result;
  }
};

HGL_PLUGIN("steepest", Steepest)
