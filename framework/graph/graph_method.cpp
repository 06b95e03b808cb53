#include <fmt/format.h>

#include <hgl/graph_method.hpp>
#include <hgl/penalty.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/new_rows.hpp>
#include <hgl/toolkit/signs.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "component/guard.hpp"
#include "graph/recipe.hpp"
#include "graph/terms/term_parts.hpp"
#include "graph/weights/learning.hpp"
#include "support/system/memory.hpp"
#include "support/system/timing.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Eq. 11, with the views' weights.
arma::mat mean_over_views(const arma::cube& scores, const std::vector<View>& views) {
  if (scores.n_slices == 1 && views.size() > 1) {
    return scores.slice(0);
  }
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

/// The rows of which something is known before the solve: a label, or features for the prior.
std::vector<Index> informed_rows(const Task& task, const Method* prior,
                                 const std::vector<Index>& unknown_to_prior) {
  std::vector<Index> rows = first_numbers(task.instances());
  const bool needs_features = prior != nullptr && prior->traits().needs_features;
  std::erase_if(rows, [&](Index row) {
    const auto describes = [&](const View& view) {
      return view.features.dimensions() > 0 && view.has(row);
    };
    return !task.targets().is_labelled(row) &&
           (prior == nullptr || std::ranges::binary_search(unknown_to_prior, row) ||
            (needs_features && std::ranges::none_of(task.views, describes)));
  });
  return rows;
}

/// The unlabelled rows whose scores favour nothing by more than `level`. Scores of 0 mean that no
/// label arrived, and where a penalty flattens them, the solver's error would pick the labels.
std::vector<Index> level_rows(const arma::mat& scores, const Task& task, double level) {
  std::vector<Index> rows = first_numbers(scores.n_cols);
  std::erase_if(rows, [&](Index row) {
    if (level > 0 && task.multiclass && scores.n_rows > 1) {
      const arma::vec own = arma::sort(scores.col(row), "descend");
      return own[0] - own[1] > level || task.targets().is_labelled(row);
    }
    return !scores.col(row).is_zero(level) || task.targets().is_labelled(row);
  });
  return rows;
}

double level_of(const std::vector<BoundTerm>& terms, const Stop& stop) {
  const auto is_penalised = [](const BoundTerm& term) { return term.penalty && term.weight > 0; };
  return std::ranges::any_of(terms, is_penalised) ? 10 * stop.tolerance : 0;
}

/// Whether a new row's scores follow from its own edges, with the others' held fixed.
bool can_extend(const std::vector<BoundTerm>& terms) {
  return std::ranges::all_of(
      terms, [](const BoundTerm& term) { return term.axis != Axis::instances || !term.form; });
}

std::vector<BoundTerm> weighted_by_view(std::vector<BoundTerm> terms, const Task& task) {
  double total = 0;
  for (const View& view : task.views) {
    total += view.weight;
  }
  for (BoundTerm& term : terms) {
    term.view_factors.resize(term.axis == Axis::instances ? task.views.size() : 0);
    for (std::size_t view = 0; view < term.view_factors.size(); ++view) {
      term.view_factors[view] = task.views[view].weight / total;
    }
  }
  return terms;
}

std::vector<BoundTerm> all_terms(const Settings& settings, const std::vector<Term>& first) {
  std::vector<BoundTerm> terms;
  for (const Term& term : first) {
    terms.push_back(bind_term(term, settings));
  }
  std::ranges::move(bind_terms(settings, "terms"), std::back_inserter(terms));
  if (terms.empty()) {
    throw InputError(settings["type"].location(),
                     "the method has no terms; add some, such as `terms: {near: {edges: [knn]}}`");
  }
  return terms;
}

}  // namespace

std::vector<Parameter> GraphMethod::parameters() {
  std::vector<Parameter> parameters{
      Parameter::number("gamma", 1, "Weight of the loss.").at_least(0),
      Parameter::component("loss", Kind::loss, "squared",
                           "What a score pays for missing its target."),
      Parameter::component("solver", Kind::solver, "cg", "How the objective is minimised."),
      Parameter::number("ridge", 0, "Adds ridge × ‖F‖² to the objective.").at_least(0),
      Parameter::component("prior", Kind::method, {},
                           "A method whose scores become the targets of unknown cells."),
      Parameter::choice(
          "targets", {"signs", "centred", "indicators", "sources"},
          "`centred` subtracts each label's mean, which suits very few labelled rows. `indicators` "
          "are 1 and 0. `sources` are centred indicators under the loss `linear`."),
      Parameter::flag(
          "shared_scores", {},
          "One set of scores for all views, whose Laplacians are averaged by the views' weights."),
      Parameter::choice("normalize", {"none", "mass"},
                        "`mass` divides a row's scores by the score that targets of 1 get there."),
      Parameter::term_map("terms",
                          "Terms by name, each with `edges`, `weight`, `laplacian` and `penalty`."),
  };
  std::ranges::move(Learning::parameters(), std::back_inserter(parameters));
  return parameters;
}

GraphMethod::GraphMethod(const Settings& settings, const std::vector<Term>& first)
    : GraphMethod(std::make_shared<Recipe>(settings), all_terms(settings, first),
                  Learning::from(settings)) {
  for (const BoundTerm& term : terms_) {
    if (term.penalty && !recipe_->solver->traits().takes_penalties) {
      settings.reject(
          "solver",
          fmt::format("{} cannot take the penalty {} of the term {}; use the solver primal_dual",
                      recipe_->solver->type(), term.penalty->type(), in_quotes(term.name)));
    }
    if (recipe_->shares_scores && (term.penalty || (learning_ && learning_->hyperedges))) {
      settings.reject("shared_scores", "it takes no penalty, and no learned hyperedge weights");
    }
    if (term.form && learning_ && learning_->hyperedges) {
      settings.reject("learn_weights",
                      "hyperedges needs the normalized or the unnormalized Laplacian");
    }
    if (term.penalty && recipe_->divides_by_mass) {
      settings.reject(
          "normalize",
          "mass needs scores that are linear in the targets, which those of a penalty are not");
    }
  }
}

GraphMethod::GraphMethod(std::shared_ptr<const Recipe> recipe, std::vector<BoundTerm> terms,
                         std::shared_ptr<const Learning> learning)
    : terms_(std::move(terms)), recipe_(std::move(recipe)), learning_(std::move(learning)) {
  // Descriptions are cache keys, so this one must differ from that of the plugin that made it.
  std::vector<Value> weights;
  for (const BoundTerm& term : terms_) {
    weights.push_back(Value::list({term.name, term.weight}));
  }
  description_ = recipe_->description;
  description_.set("term weights", Value::list(std::move(weights)));
}

std::shared_ptr<const GraphMethod> GraphMethod::reweighted(const arma::vec& weights) const {
  if (weights.n_elem != terms_.size() || !weights.is_finite() || weights.min() < 0) {
    throw std::logic_error("GraphMethod::reweighted: give each term a weight of 0 or more");
  }
  std::vector<BoundTerm> terms = terms_;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    terms[term].weight = weights[term];
  }
  return std::shared_ptr<const GraphMethod>(new GraphMethod(recipe_, std::move(terms), learning_));
}

Assembly GraphMethod::assemble(const Task& task, const Context& context) const {
  const StageTimer timer(context, "graph");
  if (!recipe_->shares_scores) {
    return hgl::assemble(terms_, task, recipe_->gamma, context);
  }
  Assembly assembly = hgl::assemble(weighted_by_view(terms_, task), task, recipe_->gamma, context);
  Regularizer& q = assembly.regularizer;
  q.instances = {std::accumulate(q.instances.begin() + 1, q.instances.end(), q.instances.front())};
  q.views.zeros(1, 1);
  return assembly;
}

Problem GraphMethod::pose(const Task& task, const Assembly& assembly,
                          const Context& context) const {
  return recipe_->pose(task, assembly, false, context).problem;
}

Solution GraphMethod::solve(const Problem& problem, const Context& context) const {
  const StageTimer timer(context, "solve");
  Solution solution = guarded(recipe_->solver->type(), [&] {
    return recipe_->solver->solve(problem, recipe_->stop_for(problem), context);
  });
  const arma::cube& scores = solution.scores;
  if (scores.n_rows != problem.targets.n_rows || scores.n_cols != problem.targets.n_cols ||
      scores.n_slices != problem.regularizer.instances.size() || !scores.is_finite()) {
    throw ComponentFault(recipe_->solver->type(),
                         "gave scores of the wrong size, or that are not finite");
  }
  if (!solution.convergence.converged) {
    context.warn(fmt::format(
        "{} stopped short after {}, at a residual of {:.2g} for a tolerance of {:.2g}; raise "
        "method.solver.max_iterations or try another solver",
        recipe_->solver->type(), counted(solution.convergence.iterations, "iteration"),
        solution.convergence.residual, recipe_->stop.tolerance));
  }
  return solution;
}

double GraphMethod::memory_needed(const Task& task) const {
  const auto rows = static_cast<double>(task.instances());
  const auto views = static_cast<double>(task.views.size());
  const double slice = rows * static_cast<double>(task.labels.n_rows) * sizeof(double);
  // Systems with cell weights keep whole cubes; shifted ones work on a few labels at a time.
  const bool is_shifted =
      recipe_->loss->shape() == Loss::Shape::squared && recipe_->loss->traits().covers_unknown;
  const double cubes = is_shifted ? 1.5 : 12;
  constexpr double graph_bytes_a_row = 450;
  return slice * (cubes * views + (recipe_->prior ? 4 : 3)) + graph_bytes_a_row * rows * views;
}

Fit GraphMethod::fit(const Task& task, bool keep_state, const Context& context) const {
  const SerialBlas serial;
  require_memory(memory_needed(task),
                 fmt::format("solving for {} and {}", counted(task.instances(), "row"),
                             counted(task.labels.n_rows, "label")));
  if (learning_ && learning_->holds_labels_out()) {
    return Learning::fit(*this, task, keep_state, context);
  }
  if (recipe_->gamma == 0) {
    context.warn("method.gamma is 0, so the labels have no effect and every score is 0");
  }
  const Assembly assembly = assemble(task, context);
  Recipe::Posed posed = recipe_->pose(task, assembly, keep_state, context);
  Problem& problem = posed.problem;
  check_penalties(problem, context);
  const auto solve_one = [&](const Problem& one) {
    Solution found = solve(one, context);
    if (posed.sources && recipe_->ridge == 0) {
      posed.sources->settle(found.scores);
    }
    return found;
  };
  const bool learns_hyperedges = learning_ && learning_->hyperedges;
  const LearnedHyperedges learned =
      learns_hyperedges
          ? learn_hyperedges(assembly, task, problem, solve_one, *learning_->hyperedges, context)
          : LearnedHyperedges{solve_one(problem)};
  const Solution& solution = learned.solution;

  Fit fit;
  fit.convergence = solution.convergence;
  fit.objective =
      learns_hyperedges ? learned.objectives.back() : problem.objective(solution.scores, context);
  if (learns_hyperedges) {
    report_hyperedges(assembly, learned, fit.results);
  }
  fit.scores = {mean_over_views(solution.scores, task.views)};
  for (const Index row :
       unreached_rows(problem, informed_rows(task, recipe_->prior.get(), posed.unknown_to_prior))) {
    fit.scores.values.col(row).zeros();
  }
  fit.scores.unreached = level_rows(fit.scores.values, task, level_of(terms_, recipe_->stop));
  if (recipe_->divides_by_mass) {
    Problem of_mass{problem.regularizer, mass_targets(problem.targets), recipe_->gamma,
                    recipe_->loss};
    of_mass.regularizer.labels = Laplacian(1);
    std::ranges::transform(problem.regularizer.instances, of_mass.regularizer.instances.begin(),
                           without_signs);
    const arma::cube mass = solve(of_mass, context).scores;
    check_mass(mean_over_views(mass, task.views));
    divide_by_mass(fit.scores.values, mean_over_views(mass, task.views), recipe_->stop.tolerance);
    if (keep_state) {
      fit.state.put("mass", remember_solution(of_mass.regularizer, mass));
    }
  }
  if (keep_state && (recipe_->shares_scores || !can_extend(terms_))) {
    fit.state = remember_task(task);
  } else if (keep_state) {
    fit.state.put("graph", remember_graph(assembly, task, context).put("factors", learned.factors))
        .put("solution", remember_solution(problem.regularizer, solution.scores))
        .put("centres", posed.centres)
        .put("prior", posed.prior);
  }
  return fit;
}

std::optional<std::string> GraphMethod::cannot_predict() const {
  if (recipe_->loss->shape() != Loss::Shape::squared &&
      (recipe_->prior || recipe_->loss->traits().covers_unknown)) {
    return fmt::format("the {} loss cannot pull new rows to a target", recipe_->loss->type());
  }
  return recipe_->prior ? recipe_->prior->cannot_predict() : std::nullopt;
}

Traits GraphMethod::traits() const {
  const auto needs_features = [](const BoundTerm& term) {
    return term.axis != Axis::instances ||
           std::ranges::all_of(term.sources, [](const BoundSource& bound) {
             const Traits own = bound.source->traits();
             return own.needs_features || (bound.source->per_view() && !own.uses_edges);
           });
  };
  const auto joins_labels = [](const BoundTerm& term) {
    return term.weight > 0 && (term.axis == Axis::labels || term.penalty ||
                               std::ranges::any_of(term.sources, [](const BoundSource& bound) {
                                 return bound.source->uses_labels();
                               }));
  };
  const auto& prior = recipe_->prior;
  Traits own = Method::traits();
  own.needs_features =
      std::ranges::all_of(terms_, needs_features) && (!prior || prior->traits().needs_features);
  own.takes_seeds = recipe_->loss->traits().covers_unknown && !recipe_->targets.centred && !prior;
  own.separates_labels = !learning_ && std::ranges::none_of(terms_, joins_labels) &&
                         (!prior || prior->traits().separates_labels);
  own.takes_values = own.takes_values && !learning_;
  return own;
}

Scores GraphMethod::predict(const State& state, const Task& fresh, const Context& context) const {
  if (learning_ && learning_->holds_labels_out()) {
    return Learning::predict(*this, state, fresh, context);
  }
  if (recipe_->shares_scores || !can_extend(terms_)) {
    return scores_by_refitting(*this, state, fresh, context);
  }
  const NewRows rows(terms_, state.nested("graph"), fresh, context);
  const bool guesses = recipe_->guesses_on(fresh);
  const Scores prior =
      guesses ? recipe_->prior->predict(state.nested("prior"), fresh, context) : Scores();
  Problem posed;
  recipe_->targets.apply(fresh.targets(), guesses ? &prior : nullptr, state.matrix("centres"),
                         posed);
  const arma::mat& targets = posed.targets;
  const double pull = recipe_->prior || recipe_->loss->traits().covers_unknown ? recipe_->gamma : 0;

  Scores scores{
      mean_over_views(rows.solve(state.nested("solution"), targets, pull, context), fresh.views),
      {},
      rows.evidence()};
  if (recipe_->divides_by_mass) {
    const arma::cube mass =
        rows.without_signs().solve(state.nested("mass"), mass_targets(targets), pull, context);
    divide_by_mass(scores.values, mean_over_views(mass, fresh.views), recipe_->stop.tolerance);
  }
  scores.unreached = level_rows(scores.values, fresh, level_of(terms_, recipe_->stop));
  return scores;
}

}  // namespace hgl
