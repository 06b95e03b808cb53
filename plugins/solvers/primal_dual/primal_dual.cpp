// The solver for penalties: primal-dual steps in the manner of Chambolle and Pock, with a gradient
// step for the quadratic terms as Condat and Vũ add it. It takes any penalty and any loss, and
// stops on the duality gap, relative to J. One iteration is 20 steps and a look at the gap.
//
//     solver: {type: primal_dual, tolerance: 1e-5}
#include <hgl/plugin.hpp>

#include "strand.hpp"

namespace hgl::primal_dual {
namespace {

class Iteration {
 public:
  Iteration(const Problem& problem, const Context& context)
      : context_(context),
        quadratic_(problem.regularizer),
        cost_(problem),
        labels_(problem.targets.n_rows),
        largest_target_(arma::abs(problem.targets).max()),
        scores_(labels_, problem.targets.n_cols, quadratic_.instances.size(), arma::fill::zeros) {
    quadratic_.ridge = 0;
    // A Laplacian is at most twice its diagonal.
    const arma::vec of_label = 2 * quadratic_.labels.diagonal();
    const arma::vec of_view = arma::sum(arma::abs(quadratic_.views), 1);
    edges_.reserve(scores_.n_slices);
    for (std::size_t view = 0; view < scores_.n_slices; ++view) {
      edges_.emplace_back(problem, view);
      const arma::vec of_node = 2 * quadratic_.instances[view].diagonal();
      for (std::size_t label = 0; label < labels_; ++label) {
        // The Hessian is 2Q, and steps stretched by up to 1.75 need twice that.
        const arma::vec stiffness = 4 * (of_node + of_label[label] + of_view[view]);
        has_quadratic_ = has_quadratic_ || !stiffness.is_zero();
        strands_.emplace_back(edges_.back(), cost_, label, labels_, stiffness);
      }
    }
    gradient_ = has_quadratic_ ? scores_ : arma::cube();
    for (std::size_t cell = 0; cell < problem.targets.n_elem; ++cell) {
      objective_at_zero_ += static_cast<double>(scores_.n_slices) * cost_.value(cell, 0);
    }
  }

  const arma::cube& scores() const { return scores_; }

  void advance() {
    constexpr std::size_t steps = 20;
    constexpr double stretch = 1.7;
    // Without quadratic terms, no strand waits for another.
    const std::size_t at_once = has_quadratic_ ? 1 : steps;
    for (std::size_t done = 0; done < steps; done += at_once) {
      context_.check_cancelled();
      context_.parallel_for(strands_.size(), [&](std::size_t strand) {
        for (std::size_t step = done + 1; step <= done + at_once; ++step) {
          strands_[strand].step(gradient_of(strand), step < steps ? stretch : 1);
        }
      });
      for (std::size_t strand = 0; strand < strands_.size(); ++strand) {
        scores_.slice(strand / labels_).row(strand % labels_) = strands_[strand].scores().t();
      }
      if (has_quadratic_) {
        gradient_ = 2 * quadratic_.apply(scores_, context_);
      }
    }
  }

  double relative_gap() const {
    // A cell with no curvature would make the dual infinite, so scores are sought within a bound.
    const double bound = 2 * std::max(largest_target_, arma::abs(scores_).max());
    std::vector<Standing> standings(strands_.size());
    context_.parallel_for(strands_.size(), [&](std::size_t strand) {
      standings[strand] = strands_[strand].standing(gradient_of(strand), bound);
    });
    Standing all;
    for (const Standing& standing : standings) {
      all = {all.objective + standing.objective, all.gap + standing.gap};
    }
    // Where the minimum is 0, a gap relative to it could never close.
    const double scale = std::max(all.objective, 1e-3 * objective_at_zero_);
    return scale > 0 ? std::abs(all.gap) / scale : 0;
  }

  void restart() {
    context_.parallel_for(strands_.size(), [&](std::size_t at) { strands_[at].restart(); });
  }

 private:
  const arma::mat* gradient_of(std::size_t strand) const {
    return has_quadratic_ ? &gradient_.slice(strand / labels_) : nullptr;
  }

  const Context& context_;
  Regularizer quadratic_;
  bool has_quadratic_ = false;
  CellCost cost_;
  std::size_t labels_;
  double largest_target_;
  double objective_at_zero_ = 0;
  arma::cube scores_;
  arma::cube gradient_;
  std::vector<ViewEdges> edges_;
  /// Label after label, within view after view.
  std::vector<Strand> strands_;
};

class PrimalDual : public Solver {
 public:
  static Declaration declare() {
    return {"primal_dual",
            "Primal-dual steps, which take any penalty and loss and stop on the duality gap.",
            {},
            {.takes_penalties = true}};
  }

  bool handles(const Loss& loss) const override {
    return loss.shape() != Loss::Shape::exact && loss.shape() != Loss::Shape::linear;
  }

  Solution solve(const Problem& problem, const Stop& stop, const Context& context) const override {
    Iteration iteration(problem, context);
    Convergence convergence;
    std::size_t next_restart = 1;
    while (!convergence.converged && convergence.iterations < stop.max_iterations) {
      iteration.advance();
      // With no penalty, a tolerance means what it does for the other solvers.
      convergence.residual = problem.penalties.empty()
                                 ? problem.residual(iteration.scores(), context)
                                 : iteration.relative_gap();
      convergence.converged = convergence.residual <= stop.tolerance;
      context.progress("solving", ++convergence.iterations, 0);
      // Ever more seldom, as the steps are only sure to converge while the balance stands still.
      if (convergence.iterations == next_restart) {
        iteration.restart();
        next_restart += 1 + next_restart / 8;
      }
    }
    return {iteration.scores(), convergence};
  }
};

}  // namespace
}  // namespace hgl::primal_dual

HGL_PLUGIN("primal_dual", hgl::primal_dual::PrimalDual)
