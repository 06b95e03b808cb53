// Minimising J with any loss, given a solver of linear systems.
#include <fmt/format.h>

#include <hgl/sampling.hpp>

#include "graph/problem/cells.hpp"
#include "support/system/pages.hpp"

namespace hgl {
namespace {

/// The first and second derivative of a cell's part of the objective.
struct Slope {
  double first;
  double second;
};
using CellCost = std::function<Slope(std::size_t cell, double f, double y)>;

/// Newton's method on ⟨F, Q F⟩ plus a convex cost for each covered cell.
class Newton {
 public:
  Newton(const LinearSolver& solver, const Problem& problem, const Stop& stop,
         const Context& context)
      : solver_(solver),
        problem_(problem),
        stop_(stop),
        context_(context),
        scale_(gradient_at_zero(problem)),
        scores_(zero_scores(problem)) {}

  const arma::cube& scores() const { return scores_; }
  std::size_t linear_iterations() const { return linear_iterations_; }

  /// Steps until the relative gradient is within `tolerance`. False if it stops short.
  bool descend(const CellCost& cost, double tolerance) {
    constexpr std::size_t max_steps = 500;
    for (; steps_ < std::min(max_steps, stop_.max_iterations); ++steps_) {
      const arma::cube pulled = problem_.regularizer.apply(scores_, context_);
      const LinearSystem system = linearise(cost, pulled);
      const double residual = 2 * length(system.rhs) / scale_;
      if (residual <= tolerance) {
        return true;
      }
      const double accuracy = std::max(std::sqrt(residual), tolerance / residual / 4);
      const arma::cube direction = solve(system, std::min(0.1, accuracy));
      const double step = search_line(cost, pulled, direction);
      if (step == 0) {
        return false;
      }
      scores_ += step * direction;
    }
    return false;
  }

  /// How far one more step would move any score.
  double next_move(const CellCost& cost) {
    const LinearSystem system = linearise(cost, problem_.regularizer.apply(scores_, context_));
    return system.rhs.is_zero() ? 0 : arma::abs(solve(system, 0.01)).max();
  }

 private:
  /// Half the Hessian, and half the negative gradient.
  LinearSystem linearise(const CellCost& cost, const arma::cube& pulled) const {
    LinearSystem system{problem_.regularizer, 0, zero_scores(problem_), -pulled};
    for_each_covered(problem_, [&](std::size_t cell, double y) {
      const Slope slope = cost(cell, scores_[cell], y);
      system.rhs[cell] -= slope.first / 2;
      system.weights[cell] = slope.second / 2;
    });
    return system;
  }

  arma::cube solve(const LinearSystem& system, double accuracy) {
    arma::cube direction;
    linear_iterations_ +=
        solver_.solve_linear(system, direction, {accuracy, stop_.max_iterations}, context_)
            .iterations;
    return direction;
  }

  /// A step in [0, 1] near the minimum along the direction. It works on derivatives, as
  /// differences of J drown in rounding long before the gradient is small.
  double search_line(const CellCost& cost, const arma::cube& pulled,
                     const arma::cube& direction) const {
    const double linear = 2 * inner(pulled, direction);
    const double quadratic = 2 * inner(direction, problem_.regularizer.apply(direction, context_));
    const auto derivative = [&](double step) {
      double sum = linear + step * quadratic;
      for_each_covered(problem_, [&](std::size_t cell, double y) {
        sum += direction[cell] * cost(cell, scores_[cell] + step * direction[cell], y).first;
      });
      return sum;
    };
    const double at_start = derivative(0);
    if (!(at_start < 0)) {
      return 0;
    }
    if (derivative(1) <= -1e-3 * at_start) {
      return 1;
    }
    double low = 0;
    double high = 1;
    for (int halving = 0; halving < 60 && high - low > high / 64; ++halving) {
      const double middle = (low + high) / 2;
      (derivative(middle) <= 0 ? low : high) = middle;
    }
    return low;
  }

  const LinearSolver& solver_;
  const Problem& problem_;
  const Stop& stop_;
  const Context& context_;
  double scale_;
  arma::cube scores_;
  std::size_t steps_ = 0;
  std::size_t linear_iterations_ = 0;
};

void minimise_smooth(Newton& newton, const Problem& problem, const Stop& stop,
                     const Context& context) {
  const Loss& loss = *problem.loss;
  const CellCost cost = [&](std::size_t, double f, double y) {
    return Slope{problem.gamma * loss.derivative(f, y), problem.gamma * loss.curvature(f, y)};
  };
  const bool converged = newton.descend(cost, stop.tolerance);
  // Near a minimum the steps vanish. On an endless slope they stay about 1 long.
  if (converged && problem.regularizer.ridge == 0 && newton.next_move(cost) > 0.25) {
    context.warn(fmt::format(
        "the {} loss seems to have no minimum here, as some scores were still growing when the "
        "residual was met; set method.ridge above 0, such as 1e-3",
        loss.type()));
  }
}

/// The method of multipliers: each round minimises the loss's Moreau envelope, which is smooth.
void minimise_kinked(Newton& newton, const Problem& problem, const Stop& stop,
                     const Context& context) {
  const Loss& loss = *problem.loss;
  arma::cube multipliers = zero_scores(problem);
  double penalty = problem.gamma;
  double gap = 1;
  const CellCost envelope = [&](std::size_t cell, double f, double y) {
    constexpr double nudge = 1e-7;
    const double v = f + multipliers[cell] / penalty;
    const double nearest = loss.proximal(v, y, problem.gamma / penalty);
    const double follows = (loss.proximal(v + nudge, y, problem.gamma / penalty) - nearest) / nudge;
    // Off the kinks the curvature is 0, and some damping keeps the system regular.
    const double damping = problem.gamma * std::clamp(gap, 1e-5, 1e-2);
    return Slope{penalty * (v - nearest), std::max(penalty * (1 - follows), damping)};
  };
  constexpr int max_rounds = 200;
  for (int round = 0; round < max_rounds && gap > stop.tolerance; ++round) {
    if (!newton.descend(envelope, std::max(gap / 100, stop.tolerance / 10))) {
      return;
    }
    for_each_covered(problem, [&](std::size_t cell, double y) {
      multipliers[cell] = envelope(cell, newton.scores()[cell], y).first;
    });
    gap = std::min(gap, problem.residual(newton.scores(), context));
    penalty = std::min(3 * penalty, 1000 * std::max(problem.gamma, 1.0));
  }
}

/// The system whose solution, times γ, is the minimum. It reads the targets where they lie, as a
/// copy would add much to the peak memory.
LinearSystem normal_equations(const Problem& problem) {
  const arma::mat& targets = problem.targets;
  LinearSystem system{
      problem.regularizer,
      0,
      {},
      arma::cube(const_cast<double*>(targets.memptr()), targets.n_rows, targets.n_cols, 1, false)};
  if (problem.loss->shape() == Loss::Shape::linear) {
    return system;
  }
  const auto has_gaps = [&] {
    return problem.mask.empty() ? std::ranges::count(targets, 0.0) > 0
                                : std::ranges::count(problem.mask, 0) > 0;
  };
  if (problem.loss->traits().covers_unknown || !has_gaps()) {
    system.shift = problem.gamma;
    return system;
  }
  system.weights.set_size(arma::size(system.rhs));
  for (std::size_t cell = 0; cell < targets.n_elem; ++cell) {
    system.weights[cell] = problem.has_target(cell) ? problem.gamma : 0;
  }
  return system;
}

double typical_diagonal(const Problem& problem) {
  double typical = problem.regularizer.ridge;
  for (const Laplacian& laplacian : problem.regularizer.instances) {
    typical = std::max(typical, arma::mean(laplacian.diagonal()));
  }
  return typical;
}

/// How many times heavier the loss is than a typical row's terms, past a factor that does no harm.
/// A heavy loss is all that a relative residual sees, so the cells with no target would go
/// unsolved.
double excess_of_loss(const Problem& problem) {
  const double typical = typical_diagonal(problem);
  return typical > 0 ? std::max(problem.gamma / (100 * typical), 1.0) : 1;
}

/// Solves for F − Y, whose right-hand side, −Q Y, does not grow with γ.
Solution solve_from_targets(const LinearSolver& solver, const Problem& problem, LinearSystem system,
                            const Stop& stop, const Context& context) {
  Solution solution{zero_scores(problem), {true}};
  solution.scores.each_slice() = problem.targets;
  system.rhs = -problem.regularizer.apply(solution.scores, context);
  if (!system.rhs.is_zero()) {
    arma::cube change;
    solution.convergence = solver.solve_linear(system, change, stop, context);
    solution.scores += change;
  }
  return solution;
}

/// Scores fade by a factor at each edge, so a solve can meet its tolerance before they have reached
/// the far rows. Each round solves for what is missing on the faint rows, at their own scale.
void reach_far_rows(const LinearSolver& solver, const LinearSystem& system, const Stop& stop,
                    Solution& solution, const Context& context) {
  arma::cube& scores = solution.scores;
  const auto size_at = [](const arma::cube& x, std::size_t row) {
    double size = 0;
    for (std::size_t view = 0; view < x.n_slices; ++view) {
      size = std::max(size, arma::abs(x.slice(view).col(row)).max());
    }
    return size;
  };
  const auto is_blank = [&](Index row) {
    return scores(0, row, 0) == 0 && size_at(scores, row) == 0;
  };
  std::vector<Index> faint = first_numbers(scores.n_cols);
  while (solution.convergence.converged && std::ranges::any_of(faint, is_blank)) {
    const arma::cube image = system.apply(scores, context);
    if (std::ranges::none_of(faint,
                             [&](Index row) { return is_blank(row) && size_at(image, row) > 0; })) {
      return;  // No edge leads to them.
    }
    double level = 0;
    for (const Index row : faint) {
      level = std::max(level, size_at(scores, row) * std::min(std::sqrt(stop.tolerance), 0.5));
    }
    // A row with a target has a right-hand side of its own, and is never faint.
    std::erase_if(faint, [&](Index row) {
      return size_at(scores, row) > level || size_at(system.rhs, row) > 0;
    });
    LinearSystem rest{system.regularizer, system.shift, system.weights,
                      arma::cube(arma::size(scores), arma::fill::zeros)};
    for (const Index row : faint) {
      rest.rhs.col(row) = -image.col(row);
    }
    const double unit = arma::abs(rest.rhs).max();
    if (level == 0 || !std::isnormal(unit)) {
      return;
    }
    rest.rhs /= unit;
    arma::cube change;
    solution.convergence.iterations += solver.solve_linear(rest, change, stop, context).iterations;
    scores += unit * change;
  }
}

/// Solves for F − Y on the free cells. A weight past the reach of rounding pins the others, so that
/// any solver of linear systems will do.
Solution solve_constrained(const LinearSolver& solver, const Problem& problem, const Stop& stop,
                           const Context& context) {
  Solution solution{zero_scores(problem), {true}};
  solution.scores.each_slice() = problem.targets;
  LinearSystem system{problem.regularizer, 0,
                      arma::cube(problem.targets.n_rows, problem.targets.n_cols, 1),
                      -problem.regularizer.apply(solution.scores, context)};
  const double pin = pinning_weight * std::max(typical_diagonal(problem), 1.0);
  for_each_covered(problem, [&](std::size_t cell, double /*y*/) {
    system.weights[cell % system.weights.n_elem] = pin;
    system.rhs[cell] = 0;
  });
  if (!system.rhs.is_zero()) {
    Solution change;
    change.convergence = solver.solve_linear(system, change.scores, stop, context);
    reach_far_rows(solver, system, stop, change, context);
    solution = {solution.scores + change.scores, change.convergence};
    for_each_covered(problem, [&](std::size_t cell, double y) { solution.scores[cell] = y; });
  }
  return solution;
}

}  // namespace

Solution LinearSolver::solve(const Problem& problem, const Stop& stop,
                             const Context& context) const {
  const Loss::Shape shape = problem.loss->shape();
  if (shape == Loss::Shape::exact) {
    return solve_constrained(*this, problem, stop, context);
  }
  if (shape == Loss::Shape::squared || shape == Loss::Shape::linear) {
    const LinearSystem system = normal_equations(problem);
    if (problem.gamma == 0 || system.rhs.is_zero()) {
      return {zero_scores(problem), {true}};
    }
    if (!system.weights.empty() && excess_of_loss(problem) > 1) {
      return solve_from_targets(*this, problem, system, stop, context);
    }
    // Not yet written, so it costs nothing if the solver brings a cube of its own.
    Solution solution;
    solution.scores.set_size(system.rhs.n_rows, system.rhs.n_cols,
                             problem.regularizer.instances.size());
    prefer_huge_pages(solution.scores.memptr(), solution.scores.n_elem * sizeof(double));
    solution.convergence = solve_linear(system, solution.scores, stop, context);
    solution.scores *= problem.gamma;
    reach_far_rows(*this, system, stop, solution, context);
    return solution;
  }
  if (gradient_at_zero(problem) == 0) {
    return {zero_scores(problem), {true}};
  }
  const Stop strict{stop.tolerance / excess_of_loss(problem), stop.max_iterations};
  Newton newton(*this, problem, strict, context);
  if (shape == Loss::Shape::smooth) {
    minimise_smooth(newton, problem, strict, context);
  } else {
    minimise_kinked(newton, problem, strict, context);
  }
  const double residual = problem.residual(newton.scores(), context) * excess_of_loss(problem);
  return {newton.scores(), {residual <= stop.tolerance, newton.linear_iterations(), residual}};
}

}  // namespace hgl
