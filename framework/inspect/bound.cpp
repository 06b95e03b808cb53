#include "inspect/bound.hpp"

#include <hgl/toolkit/components.hpp>

#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// For each normalized instance term, the roots of its degrees in the given views, end to end.
std::vector<arma::vec> null_guesses(const Assembly& assembly, std::size_t first, std::size_t end) {
  std::vector<arma::vec> guesses;
  for (const BuiltTerm& built : assembly.terms) {
    if (built.term.axis == Axis::instances && built.term.laplacian == Normalization::normalized) {
      arma::vec guess;
      for (std::size_t view = first; view < end; ++view) {
        guess.insert_rows(guess.n_elem, degrees(built.nodes, built.unions[view]));
      }
      guesses.emplace_back(arma::sqrt(guess));
    }
  }
  return guesses;
}

/// Each eigenvalue of Q is one of its label part plus one of its instance-and-view part, so the
/// former act as shifts of the latter.
void set_traces(Bound& bound, const Assembly& assembly, const BoundOptions& options,
                const Context& context) {
  const Regularizer& q = assembly.regularizer;
  const auto traces = [&](const ViewOperator& op, std::size_t first, std::size_t end,
                          const std::vector<arma::vec>& shifts) {
    context.check_cancelled();
    if (op.nodes() <= options.max_exact_size) {
      require_memory(24 * std::pow(static_cast<double>(op.nodes()), 2), "the exact trace");
      return exact_traces(op, shifts);
    }
    require_memory(1000 * static_cast<double>(op.nodes()), "estimating the trace");
    const NullSpace null = op.null_space(null_guesses(assembly, first, end), context);
    return estimate_traces(op, null, shifts, first * bound.views + end, context);
  };

  const arma::mat labels = q.labels.to_dense();
  arma::vec with_labels = arma::eig_sym(arma::mat(arma::symmatu(labels)));
  with_labels.clean(1e-14 * with_labels.max());
  with_labels += options.ridge;
  const arma::vec without_labels(bound.labels, arma::fill::value(options.ridge));

  const bool coupled = !q.views.is_zero();
  for (std::size_t view = 0; view < bound.views; ++view) {
    context.progress("traces", view, bound.views + (coupled ? 1 : 0));
    const std::vector<Trace> of_view =
        traces(ViewOperator(q.instances[view]), view, view + 1, {with_labels, without_labels});
    bound.beta_zero.trace = bound.beta_zero.trace + of_view[0];
    bound.alpha_beta_zero.trace = bound.alpha_beta_zero.trace + of_view[1];
  }
  bound.full.trace = bound.beta_zero.trace;
  if (coupled) {
    context.progress("traces", bound.views, bound.views + 1);
    bound.full.trace = traces(ViewOperator(q.instances, q.views), 0, bound.views, {with_labels})[0];
  }
}

double mean_known_loss(const Problem& problem, const arma::mat& labels, const arma::cube& scores) {
  double sum = 0;
  double cells = 0;
  for (std::size_t at = 0; at < scores.n_elem; ++at) {
    if (const std::size_t cell = at % labels.n_elem; labels[cell] != 0) {
      sum += problem.loss->value(scores[at], problem.targets[cell]);
      cells += 1;
    }
  }
  return sum / cells;
}

}  // namespace

void BoundOptions::check() const {
  const auto require = [](bool holds, const std::string& rule, double value) {
    if (!holds || !std::isfinite(value)) {
      throw InputError(rule + ", not " + format_number(value));
    }
  };
  require(ridge >= 1e-12, "--ridge must be at least 1e-12, as Q is singular", ridge);
  require(radius.value_or(1) > 0, "--radius must be above 0", radius.value_or(1));
  require(delta > 0 && delta < 1, "--delta must be above 0 and below 1", delta);
}

Bound compute_bound(const GraphModel& model, const BoundOptions& options, const Context& context) {
  options.check();
  const Task& task = model.task;
  if (task.labelled().empty()) {
    throw InputError("no training row has a known label, so there is no error to bound");
  }
  for (const BuiltTerm& built : model.assembly.terms) {
    if (built.term.penalty) {
      throw InputError("the bounds hold for quadratic terms, but the term " +
                       in_quotes(built.term.name) + " has a penalty");
    }
  }
  Bound bound{task.instances(), task.labels.n_rows, task.views.size(), options.ridge};
  bound.delta = options.delta;
  {
    require_memory(model.method->memory_needed(task), "solving");
    const Problem problem = model.method->pose(task, model.assembly, context);
    const arma::cube scores = model.method->solve(problem, context).scores;
    Regularizer norm = model.assembly.regularizer;
    norm.ridge = options.ridge;
    bound.radius = options.radius ? *options.radius
                                  : std::sqrt(arma::accu(scores % norm.apply(scores, context)));
    bound.empirical_loss = mean_known_loss(problem, task.labels, scores);
  }

  set_traces(bound, model.assembly, options, context);
  const auto cells = static_cast<double>(bound.rows * bound.labels * bound.views);
  for (Complexity* side : {&bound.full, &bound.beta_zero, &bound.alpha_beta_zero}) {
    side->rademacher = 2 * bound.radius / cells * std::sqrt(side->trace.value);
  }
  bound.confidence = 3 * std::sqrt(std::log(2 / options.delta) / (2 * cells));
  return bound;
}

}  // namespace hgl
