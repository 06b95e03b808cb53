#include "graph/recipe.hpp"

#include <fmt/format.h>

#include <hgl/held_out.hpp>

#include "graph/terms/term_parts.hpp"
#include "support/system/timing.hpp"

namespace hgl {

GraphMethod::Recipe::Recipe(const Settings& settings)
    : description(settings.values()),
      gamma(settings.number("gamma")),
      ridge(settings.number("ridge")),
      divides_by_mass(settings.text("normalize") == "mass"),
      has_sources(settings.text("targets") == "sources"),
      shares_scores(settings.has("shared_scores") && settings.flag("shared_scores")),
      loss(settings.create<Loss>(has_sources ? "linear" : settings["loss"])),
      solver(settings.component<Solver>("solver")),
      prior(settings.component<Method>("prior")),
      targets{settings.text("targets") == "centred", loss->traits().needs_signs,
              has_sources || settings.text("targets") == "indicators"},
      stop{settings["solver"].at("tolerance").number(),
           static_cast<std::size_t>(settings["solver"].at("max_iterations").integer())} {
  if (const std::string typed = settings["loss"].at("type").text();
      has_sources && typed != "squared" && typed != "linear") {
    settings.reject("loss", "`targets: sources` brings its own, `linear`");
  }
  if (loss->shape() == Loss::Shape::linear && !has_sources && ridge == 0) {
    settings.reject("loss",
                    "linear has no minimum here; set `targets: sources`, or a `ridge` above 0");
  }
  if (!solver->handles(*loss)) {
    settings.reject("solver", fmt::format("{} cannot minimise the {} loss; use the solver cg",
                                          solver->type(), loss->type()));
  }
  if (divides_by_mass && loss->shape() != Loss::Shape::squared) {
    settings.reject("normalize",
                    "mass needs scores that are linear in the targets; use the loss "
                    "squared or squared_known");
  }
}

bool GraphMethod::Recipe::guesses_on(const Task& task) const {
  const auto is_empty = [](const View& view) { return view.features.dimensions() == 0; };
  return prior && !(prior->traits().needs_features && std::ranges::all_of(task.views, is_empty));
}

GraphMethod::Recipe::Posed GraphMethod::Recipe::pose(const Task& task, const Assembly& assembly,
                                                     bool keep_state,
                                                     const Context& context) const {
  if (!prior && !targets.centred && !targets.indicators && !task.continuous) {
    // Read where they lie, as a copy would add much to the peak memory.
    const arma::mat& y = task.labels;
    return {
        problem_of(assembly, arma::mat(const_cast<double*>(y.memptr()), y.n_rows, y.n_cols, false)),
        arma::mat(y.n_rows, 2, arma::fill::zeros)};
  }
  if (targets.signs_only) {
    context.note(
        fmt::format("the {} loss takes only signs, so its targets are not centred, and "
                    "a prior gives the signs of its scores",
                    loss->type()));
  }
  std::shared_ptr<const Fit> guess;
  if (guesses_on(task)) {
    const StageTimer timer(context, "prior");
    guess = cached_fit(*prior, task, keep_state, context);
  }
  const Scores* scores = guess ? &guess->scores : nullptr;
  Posed posed{
      problem_of(assembly, {}),
      targets.centres(task.targets(), scores, FreeDirection(assembly, task.instances()).vector)};
  if (guess) {
    posed.prior = guess->state;
    posed.unknown_to_prior = scores->unreached;
  }
  targets.apply(task.targets(), scores, posed.centres, posed.problem);
  if (has_sources) {
    posed.sources.emplace(assembly, posed.problem);
  }
  return posed;
}

Stop GraphMethod::Recipe::stop_for(const Problem& problem) const {
  if (stop.max_iterations != Stop().max_iterations) {
    return stop;
  }
  // An iteration carries scores one edge further, and n rows in a plane are about √n edges across.
  const auto enough = static_cast<std::size_t>(20 * std::sqrt(problem.targets.n_cols));
  return {stop.tolerance, std::max(stop.max_iterations, enough)};
}

Problem GraphMethod::Recipe::problem_of(const Assembly& assembly, arma::mat y) const {
  Problem problem{assembly.regularizer, std::move(y), gamma, loss};
  problem.regularizer.ridge = ridge;
  for (const BuiltTerm& built : assembly.terms) {
    if (built.term.penalty) {
      problem.penalties.push_back(penalty_term(built));
    }
  }
  return problem;
}

}  // namespace hgl
