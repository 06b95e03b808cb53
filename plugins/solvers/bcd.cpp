// Block coordinate descent, the paper's Algorithm 1. From 0, each sweep goes over the labels, and
// over the views within each, and solves Eq. 10 for that block with the newest values of the rest.
// A block is solved by conjugate gradients from its last value, so the objective never rises.
//
//     solver: {type: bcd, max_iterations: 15}    # the paper's stop
#include <hgl/plugin.hpp>

namespace {

/// The scores as one row vector a block, since a sweep reads them that way.
class Blocks {
 public:
  Blocks(const hgl::LinearSystem& system, const hgl::Context& context)
      : system_(system),
        q_(system.regularizer),
        context_(context),
        labels_(system.rhs.n_rows),
        views_(q_.instances.size()),
        scores_(labels_ * views_, arma::rowvec(system.rhs.n_cols, arma::fill::zeros)) {
    for (const hgl::Laplacian& laplacian : q_.instances) {
      diagonals_.emplace_back(laplacian.diagonal().t());
    }
  }

  /// Solves each block in turn, until its residual is `reduction` times smaller or `negligible`.
  void sweep(double reduction, double negligible) {
    for (std::size_t label = 0; label < labels_; ++label) {
      for (std::size_t view = 0; view < views_; ++view) {
        solve_block(label, view, reduction, negligible);
      }
    }
  }

  double residual_norm() const {
    std::vector<double> squares(scores_.size());
    context_.parallel_blocks(squares.size(), 1 + 65536 / system_.rhs.n_cols,
                             [&](std::size_t begin, std::size_t end) {
                               for (std::size_t block = begin; block < end; ++block) {
                                 const arma::rowvec left = residual(block / views_, block % views_);
                                 squares[block] = arma::dot(left, left);
                               }
                             });
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  }

  arma::cube to_cube() const {
    arma::cube cube(labels_, system_.rhs.n_cols, views_);
    for (std::size_t block = 0; block < scores_.size(); ++block) {
      cube.slice(block % views_).row(block / views_) = scores_[block];
    }
    return cube;
  }

 private:
  static arma::rowvec row_of(const arma::cube& cube, std::size_t label, std::size_t view) {
    return cube.slice(cube.n_slices == 1 ? 0 : view).row(label);
  }

  /// What Eq. 10 adds to the diagonal of the view's Laplacian.
  arma::rowvec own_weights(std::size_t label, std::size_t view) const {
    const double shift = q_.labels(label, label) + q_.views(view, view) + q_.ridge + system_.shift;
    if (system_.weights.empty()) {
      return {system_.rhs.n_cols, arma::fill::value(shift)};
    }
    return row_of(system_.weights, label, view) + shift;
  }

  arma::rowvec residual(std::size_t label, std::size_t view) const {
    const arma::rowvec& own = scores_[label * views_ + view];
    arma::rowvec left = row_of(system_.rhs, label, view) - own_weights(label, view) % own -
                        q_.instances[view].apply(own, context_);
    for (std::size_t other = 0; other < labels_; ++other) {
      if (other != label && q_.labels(other, label) != 0) {
        left -= q_.labels(other, label) * scores_[other * views_ + view];
      }
    }
    for (std::size_t other = 0; other < views_; ++other) {
      if (other != view && q_.views(other, view) != 0) {
        left -= q_.views(other, view) * scores_[label * views_ + other];
      }
    }
    return left;
  }

  void solve_block(std::size_t label, std::size_t view, double reduction, double negligible) {
    const arma::rowvec weights = own_weights(label, view);
    arma::rowvec preconditioner = weights + diagonals_[view];
    preconditioner.transform([](double value) { return std::isnormal(value) ? 1 / value : 0; });

    arma::rowvec left = residual(label, view);
    const double goal = std::max(reduction * arma::norm(left), negligible);
    arma::rowvec direction = preconditioner % left;
    double agreement = arma::dot(left, direction);
    for (std::size_t step = 0; step < 2 * left.n_elem && arma::norm(left) > goal; ++step) {
      const arma::rowvec image =
          q_.instances[view].apply(direction, context_) + weights % direction;
      const double curvature = arma::dot(direction, image);
      if (!(curvature > 0)) {
        return;
      }
      scores_[label * views_ + view] += (agreement / curvature) * direction;
      left -= (agreement / curvature) * image;
      const arma::rowvec preconditioned = preconditioner % left;
      const double previous = std::exchange(agreement, arma::dot(left, preconditioned));
      direction = preconditioned + (agreement / previous) * direction;
    }
  }

  const hgl::LinearSystem& system_;
  const hgl::Regularizer& q_;
  const hgl::Context& context_;
  std::size_t labels_;
  std::size_t views_;
  std::vector<arma::rowvec> scores_;
  std::vector<arma::rowvec> diagonals_;
};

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
    constexpr std::size_t many_cells = 2'000'000;
    if (system.rhs.n_elem_slice * system.regularizer.instances.size() > many_cells) {
      context.note("on data this large, --set method.solver=cg gives the same scores far sooner");
    }
    Blocks blocks(system, context);
    const double scale = blocks.residual_norm();
    const auto count = static_cast<double>(system.rhs.n_rows * system.regularizer.instances.size());
    // With every block this close, the whole is well within the tolerance.
    const double negligible = 0.1 * stop.tolerance * scale / std::sqrt(count);
    hgl::Convergence convergence;
    while (!convergence.converged && convergence.iterations < stop.max_iterations) {
      blocks.sweep(block_tolerance_, negligible);
      convergence.residual = blocks.residual_norm() / scale;
      convergence.converged = convergence.residual <= stop.tolerance;
      context.progress("sweeping", ++convergence.iterations, 0);
    }
    x = blocks.to_cube();
    return convergence;
  }

 private:
  double block_tolerance_;
};

}  // namespace

HGL_PLUGIN("bcd", BlockCoordinateDescent)
