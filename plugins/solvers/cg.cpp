// Conjugate gradients. Without cell weights the label matrix commutes with the rest, so rotating
// by its eigenvectors leaves one system a label, and these differ only by a shift.
//
//     solver: {type: cg, tolerance: 1e-9}
#include <hgl/plugin.hpp>

namespace {

struct Eigenbasis {
  arma::vec values;
  arma::mat vectors;

  std::size_t bytes() const { return (values.n_elem + vectors.n_elem) * sizeof(double); }
};

/// In place, block by block, as the scores may be the largest thing in memory.
void rotate_labels(const arma::mat& rotation, arma::cube& scores, const hgl::Context& context) {
  context.parallel_blocks(scores.n_cols * scores.n_slices, 512,
                          [&](std::size_t begin, std::size_t end) {
                            arma::mat block(scores.memptr() + begin * scores.n_rows, scores.n_rows,
                                            end - begin, false, true);
                            const arma::mat rotated = rotation * block;
                            block = rotated;
                          });
}

class ConjugateGradients : public hgl::LinearSolver {
 public:
  static hgl::Declaration declare() {
    return {"cg", "Batched, preconditioned conjugate gradients: the fast solver."};
  }

  hgl::Convergence solve_linear(const hgl::LinearSystem& system, arma::cube& x,
                                const hgl::Stop& stop, const hgl::Context& context) const override {
    const hgl::Regularizer& q = system.regularizer;
    const double shift = system.shift + q.ridge;
    if (!system.weights.empty() || shift <= 0) {
      return hgl::solve_whole(system, x, stop, context);
    }
    if (q.labels.is_diagmat()) {
      return hgl::solve_shifted(q.instances, q.views, q.labels.diag() + shift, system.rhs, x, stop,
                                context);
    }
    const auto basis = context.cached<Eigenbasis>(
        hgl::Fingerprint("label eigenbasis").add(q.labels), [&](const hgl::Context&) {
          Eigenbasis found;
          if (!arma::eig_sym(found.values, found.vectors, q.labels)) {
            throw std::runtime_error("the label matrix has no eigendecomposition");
          }
          // Rounding can leave a zero eigenvalue just below 0.
          found.values.clamp(0, arma::datum::inf);
          return found;
        });
    arma::cube rhs = system.rhs;
    rotate_labels(basis->vectors.t(), rhs, context);
    const hgl::Convergence convergence =
        hgl::solve_shifted(q.instances, q.views, basis->values + shift, rhs, x, stop, context);
    rotate_labels(basis->vectors, x, context);
    return convergence;
  }
};

}  // namespace

HGL_PLUGIN("cg", ConjugateGradients)
