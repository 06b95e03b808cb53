// Eq. 8 by a Cholesky factorisation of the whole matrix Q_A, for small problems.
//
//     solver: direct
#include <hgl/plugin.hpp>

namespace {

/// In the order of the cube's memory: labels within instances within views.
arma::mat whole_matrix(const hgl::LinearSystem& system) {
  const hgl::Regularizer& q = system.regularizer;
  const std::size_t labels = system.rhs.n_rows;
  const std::size_t instances = system.rhs.n_cols;
  const std::size_t per_view = labels * instances;
  const std::size_t views = q.instances.size();
  const arma::mat of_labels = q.labels.to_dense();
  arma::mat matrix(per_view * views, per_view * views, arma::fill::zeros);
  for (std::size_t view = 0; view < views; ++view) {
    const arma::mat laplacian = q.instances[view].to_dense();
    for (std::size_t cell = 0; cell < per_view; ++cell) {
      const std::size_t label = cell % labels;
      const std::size_t instance = cell / labels;
      const std::size_t first = view * per_view;
      double* column = matrix.colptr(first + cell);
      for (std::size_t other = 0; other < instances; ++other) {
        column[first + other * labels + label] += laplacian(other, instance);
      }
      for (std::size_t other = 0; other < labels; ++other) {
        column[first + instance * labels + other] += of_labels(other, label);
      }
      for (std::size_t other = 0; other < views; ++other) {
        column[other * per_view + cell] += q.views(other, view);
      }
      column[first + cell] += q.ridge + system.shift;
      if (!system.weights.empty()) {
        column[first + cell] += system.weights[(first + cell) % system.weights.n_elem];
      }
    }
  }
  return matrix;
}

class Direct : public hgl::LinearSolver {
 public:
  static hgl::Declaration declare() {
    return {"direct",
            "A dense factorisation, for small problems that are one linear system.",
            {hgl::Parameter::integer(
                "max_unknowns", 12000,
                "The most rows × labels × views; memory is 16 bytes times its square.")}};
  }

  explicit Direct(const hgl::Settings& settings)
      : max_unknowns_(settings.integer("max_unknowns")) {}

  /// Those would need a factorisation a Newton step.
  bool handles(const hgl::Loss& loss) const override {
    return loss.shape() != hgl::Loss::Shape::smooth && loss.shape() != hgl::Loss::Shape::kinked;
  }

  hgl::Convergence solve_linear(const hgl::LinearSystem& system, arma::cube& x,
                                const hgl::Stop& stop, const hgl::Context& context) const override {
    x.zeros(system.rhs.n_rows, system.rhs.n_cols, system.regularizer.instances.size());
    if (x.n_elem > max_unknowns_) {
      throw hgl::InputError(description().location(),
                            "the solver direct takes up to " + std::to_string(max_unknowns_) +
                                " unknowns (max_unknowns), and this problem has " +
                                std::to_string(x.n_elem) + "; use the solver cg");
    }
    arma::mat factor = whole_matrix(system);
    // Cells that no target reaches can make the matrix singular. The nudge keeps them at 0, and
    // the refinement below takes it out of the others.
    arma::vec diagonal = (1 + 1e-12) * factor.diag();
    factor.diag() = diagonal.replace(0, 1);
    if (!arma::chol(factor, factor)) {
      throw std::runtime_error("the matrix is not positive semi-definite");
    }
    const arma::mat lower = factor.t();
    const arma::vec rhs =
        arma::repmat(arma::vectorise(system.rhs), x.n_elem / system.rhs.n_elem, 1);
    arma::vec flat(x.memptr(), x.n_elem, false, true);
    arma::vec left = rhs;
    hgl::Convergence convergence;
    constexpr std::size_t max_refinements = 10;
    while (!convergence.converged &&
           convergence.iterations < std::min(max_refinements, stop.max_iterations)) {
      const arma::vec half = arma::solve(arma::trimatl(lower), left, arma::solve_opts::fast);
      flat += arma::solve(arma::trimatu(factor), half, arma::solve_opts::fast);
      left = rhs - arma::vectorise(system.apply(x, context));
      convergence.residual = arma::norm(left) / arma::norm(rhs);
      convergence.converged = convergence.residual <= stop.tolerance;
      ++convergence.iterations;
    }
    return convergence;
  }

 private:
  std::size_t max_unknowns_;
};

}  // namespace

HGL_PLUGIN("direct", Direct)
