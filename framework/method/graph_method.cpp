#include <fmt/format.h>

#include <hgl/graph_method.hpp>
#include <hgl/new_rows.hpp>

#include "component/guard.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "core/timing.hpp"
#include "method/term_binding.hpp"

namespace hgl {
namespace {

/// Eq. 11, with the views' weights.
arma::mat mean_over_views(const arma::cube& scores, const std::vector<View>& views) {
  double total = 0;
  for (const View& view : views) {
    total += view.weight;
  }
  arma::mat mean = (views[0].weight / total) * scores.slice(0);
  for (std::size_t view = 1; view < views.size(); ++view) {
    mean += (views[view].weight / total) * scores.slice(view);
  }
  return mean;
}

/// Each label's mean over its known cells.
arma::vec label_means(const arma::mat& labels) {
  arma::vec sums(labels.n_rows, arma::fill::zeros);
  arma::vec counts(labels.n_rows, arma::fill::zeros);
  for (std::size_t row = 0; row < labels.n_cols; ++row) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      sums[label] += labels.at(label, row);
      counts[label] += std::abs(labels.at(label, row));
    }
  }
  return sums / arma::clamp(counts, 1, arma::datum::inf);
}

/// What is subtracted from the known labels (column 0) and from the prior's scores (column 1).
/// The prior gets its own means: with few labels it leans towards some of them on every row, and
/// smoothing would leave little but that lean.
arma::mat target_centres(const arma::mat& labels, const Fit* prior, bool centred) {
  arma::mat centres(labels.n_rows, 2, arma::fill::zeros);
  if (centred) {
    centres.col(0) = label_means(labels);
    if (prior != nullptr) {
      centres.col(1) = arma::mean(prior->scores.values, 1);
    }
  }
  return centres;
}

/// Known cells, then the prior's scores where it has any, each less its label's centre.
arma::mat targets_from(const arma::mat& labels, const Scores* prior, const arma::mat& centres) {
  arma::mat targets = labels;
  for (Index row = 0; row < labels.n_cols; ++row) {
    const bool has_prior = prior != nullptr && !std::ranges::binary_search(prior->unreached, row);
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      double& target = targets.at(label, row);
      if (target != 0) {
        target -= centres.at(label, 0);
      } else if (has_prior) {
        target = prior->values.at(label, row) - centres.at(label, 1);
      }
    }
  }
  return targets;
}

/// One label, which is 1 on every row that has a target.
arma::mat mass_targets(const arma::mat& targets) {
  arma::mat ones(1, targets.n_cols);
  for (std::size_t row = 0; row < targets.n_cols; ++row) {
    ones[row] = targets.col(row).is_zero() ? 0 : 1;
  }
  return ones;
}

void divide_by_mass(arma::mat& scores, const arma::mat& mass, double tolerance) {
  // Below the solver's tolerance a mass is noise, and could even be negative.
  const double least = std::max(tolerance * tolerance, std::numeric_limits<double>::min());
  for (std::size_t row = 0; row < scores.n_cols; ++row) {
    scores.col(row) /= std::max(std::abs(mass[row]), least);
  }
}

}  // namespace

std::vector<Parameter> GraphMethod::parameters() {
  return {
      Parameter::number("gamma", 1, "Weight of the loss.").at_least(0),
      Parameter::component("loss", Kind::loss, "squared",
                           "What a score pays for missing its target."),
      Parameter::component("solver", Kind::solver, "cg", "How the objective is minimised."),
      Parameter::number("ridge", 0, "Adds ridge × ‖F‖² to the objective.").at_least(0),
      Parameter::component("prior", Kind::method, {},
                           "A method whose scores become the targets of unknown cells."),
      Parameter::choice(
          "targets", {"signs", "centred"},
          "`centred` subtracts each label's mean, which suits very few labelled rows."),
      Parameter::choice("normalize", {"none", "mass"},
                        "`mass` divides a row's scores by the score that targets of 1 get there."),
      {"terms",
       Parameter::Type::terms,
       {},
       "Terms by name, each with `edges`, `weight` and `laplacian`."},
  };
}

GraphMethod::GraphMethod(const Instantiation& instantiation, const Settings& settings)
    : terms_(bind_terms(instantiation, settings)),
      gamma_(settings.number("gamma")),
      ridge_(settings.number("ridge")),
      centred_(settings.text("targets") == "centred"),
      divides_by_mass_(settings.text("normalize") == "mass"),
      loss_(settings.component<Loss>("loss")),
      solver_(settings.component<Solver>("solver")),
      prior_(settings.component<Method>("prior")),
      stop_{solver_->description().at("tolerance").number(),
            static_cast<std::size_t>(solver_->description().at("max_iterations").integer())} {
  if (!solver_->handles(*loss_)) {
    settings.reject("solver", fmt::format("{} cannot minimise the {} loss; use the solver cg",
                                          solver_->type(), loss_->type()));
  }
  if (divides_by_mass_ && loss_->shape() != Loss::Shape::squared) {
    settings.reject("normalize",
                    "mass needs scores that are linear in the targets; use the loss "
                    "squared or squared_known");
  }
}

Assembly GraphMethod::assemble(const Task& task, const Context& context) const {
  const StageTimer timer(context, "graph");
  return hgl::assemble(terms_, task, gamma_, context);
}

std::shared_ptr<const Fit> GraphMethod::fit_prior(const Task& task, bool keep_state,
                                                  const Context& context) const {
  if (!prior_) {
    return nullptr;
  }
  struct StoredFit : Fit {
    std::size_t bytes() const { return scores.values.n_elem * sizeof(double) + state.bytes(); }
  };
  const StageTimer timer(context, "prior");
  Fingerprint key("prior");
  key.add(prior_->description().str()).add(task.fingerprint()).add(keep_state).add(context.seed());
  return context.cached<StoredFit>(
      key, [&](const Context& inner) { return StoredFit{prior_->fit(task, keep_state, inner)}; });
}

Problem GraphMethod::pose(const Task& task, Regularizer regularizer, const Context& context) const {
  return pose(task, std::move(regularizer), fit_prior(task, false, context).get());
}

Problem GraphMethod::pose(const Task& task, Regularizer regularizer, const Fit* prior) const {
  regularizer.ridge = ridge_;
  if (prior == nullptr && !centred_) {
    // Read where they lie, as a copy would add much to the peak memory.
    const arma::mat& y = task.labels;
    return {std::move(regularizer),
            arma::mat(const_cast<double*>(y.memptr()), y.n_rows, y.n_cols, false), gamma_, loss_};
  }
  const arma::mat centres = target_centres(task.labels, prior, centred_);
  return {std::move(regularizer),
          targets_from(task.labels, prior == nullptr ? nullptr : &prior->scores, centres), gamma_,
          loss_};
}

Solution GraphMethod::solve(const Problem& problem, const Context& context) const {
  const StageTimer timer(context, "solve");
  Solution solution =
      guarded(solver_->type(), [&] { return solver_->solve(problem, stop_, context); });
  const arma::cube& scores = solution.scores;
  if (scores.n_rows != problem.targets.n_rows || scores.n_cols != problem.targets.n_cols ||
      scores.n_slices != problem.regularizer.instances.size() || !scores.is_finite()) {
    throw ComponentFault(solver_->type(), "gave scores of the wrong size, or that are not finite");
  }
  if (!solution.convergence.converged) {
    context.warn(fmt::format(
        "{} stopped short after {}, at a residual of {:.2g} for a tolerance of {:.2g}; raise "
        "method.solver.max_iterations or try another solver",
        solver_->type(), counted(solution.convergence.iterations, "iteration"),
        solution.convergence.residual, stop_.tolerance));
  }
  return solution;
}

double GraphMethod::memory_needed(const Task& task) const {
  const auto rows = static_cast<double>(task.instances());
  const auto views = static_cast<double>(task.views.size());
  const double slice = rows * static_cast<double>(task.labels.n_rows) * sizeof(double);
  // Systems with cell weights keep whole cubes; shifted ones work on a few labels at a time.
  const bool is_shifted = loss_->shape() == Loss::Shape::squared && loss_->covers_unknown();
  const double cubes = is_shifted ? 1.5 : 12;
  constexpr double graph_bytes_a_row = 450;
  return slice * (cubes * views + (prior_ ? 4 : 3)) + graph_bytes_a_row * rows * views;
}

Fit GraphMethod::fit(const Task& task, bool keep_state, const Context& context) const {
  require_memory(memory_needed(task),
                 fmt::format("solving for {} and {}", counted(task.instances(), "row"),
                             counted(task.labels.n_rows, "label")));
  if (gamma_ == 0) {
    context.warn("method.gamma is 0, so the labels have no effect and every score is 0");
  }
  const std::shared_ptr<const Fit> prior = fit_prior(task, keep_state, context);
  const Assembly assembly = assemble(task, context);
  const Problem problem = pose(task, assembly.regularizer, prior.get());
  const Solution solution = solve(problem, context);

  Fit fit;
  fit.convergence = solution.convergence;
  fit.objective = problem.objective(solution.scores, context);
  fit.scores = {mean_over_views(solution.scores, task.views),
                unreached_rows(problem.regularizer, problem.targets)};
  if (divides_by_mass_) {
    Problem of_mass{problem.regularizer, mass_targets(problem.targets), gamma_, loss_};
    of_mass.regularizer.labels.zeros(1, 1);
    const arma::cube mass = solve(of_mass, context).scores;
    divide_by_mass(fit.scores.values, mean_over_views(mass, task.views), stop_.tolerance);
    if (keep_state) {
      fit.state.put("mass", remember_solution(of_mass.regularizer, mass));
    }
  }
  if (keep_state) {
    fit.state.put("graph", remember_graph(assembly, task, context))
        .put("solution", remember_solution(problem.regularizer, solution.scores))
        .put("centres", target_centres(task.labels, prior.get(), centred_))
        .put("prior", prior ? prior->state : State());
  }
  return fit;
}

std::optional<std::string> GraphMethod::cannot_predict() const {
  for (const BoundTerm& term : terms_) {
    for (const auto& source : term.sources) {
      const bool counts = term.weight > 0 && source->description().at("weight").number() > 0;
      if (counts && term.axis == Axis::instances && !source->can_connect()) {
        return fmt::format("the edge source '{}' cannot connect new rows", source->type());
      }
    }
  }
  if (loss_->shape() != Loss::Shape::squared && (prior_ || loss_->covers_unknown())) {
    return fmt::format("the {} loss cannot pull new rows to a target", loss_->type());
  }
  return prior_ ? prior_->cannot_predict() : std::nullopt;
}

Scores GraphMethod::predict(const State& state, const Task& fresh, const Context& context) const {
  const NewRows rows(terms_, state.nested("graph"), fresh, context);
  const Scores prior = prior_ ? prior_->predict(state.nested("prior"), fresh, context) : Scores();
  const arma::mat targets =
      targets_from(fresh.labels, prior_ ? &prior : nullptr, state.matrix("centres"));
  const double pull = prior_ || loss_->covers_unknown() ? gamma_ : 0;

  Scores scores{
      mean_over_views(rows.solve(state.nested("solution"), targets, pull, context), fresh.views),
      {},
      rows.evidence()};
  if (divides_by_mass_) {
    const arma::cube mass = rows.solve(state.nested("mass"), mass_targets(targets), pull, context);
    divide_by_mass(scores.values, mean_over_views(mass, fresh.views), stop_.tolerance);
  }
  for (Index row = 0; row < fresh.instances(); ++row) {
    if (scores.values.col(row).is_zero()) {
      scores.unreached.push_back(row);
    }
  }
  return scores;
}

}  // namespace hgl
