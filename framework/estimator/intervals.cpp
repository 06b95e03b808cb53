// Conformal intervals. Each held-out error is divided by the size that was expected of it, and a
// rank among those ratios, times a row's own expected size, is half its interval. The sizes come
// from a forest on the features, the scores and any spreads, and are held out as the errors are.
#include <fmt/format.h>

#include <hgl/held_out.hpp>
#include <hgl/intervals.hpp>
#include <hgl/sampling.hpp>
#include <set>

#include "estimator/steps.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

constexpr double usual_coverage = 0.9;
// Fewer errors than this show no pattern in their sizes.
constexpr std::size_t fewest_for_sizes = 40;
// As a share of the mean error. A row that looks easy by luck must not get a needle.
constexpr double min_size = 0.15;

/// A task with no known value, whose views are the task's and what the method says of one target.
Task clues_to_errors(const Task& task, const Scores& scores, std::size_t target) {
  Task clues{task.views, arma::mat(1, task.instances(), arma::fill::value(arma::datum::nan))};
  clues.groups = task.groups;
  clues.continuous = true;
  arma::mat own(2, task.instances(), arma::fill::zeros);
  own.row(0) = scores.values.row(target);
  if (!scores.spreads.empty()) {
    own.row(1) = scores.spreads.row(target);
  }
  double weight = 1;
  for (const View& view : task.views) {
    weight += view.weight * static_cast<double>(view.features.dimensions()) / 4;
  }
  clues.views.push_back({"scores", Features(std::move(own)), {}, weight});
  return clues;
}

/// In mean errors, from the forest's guesses, of which only a `trusted` share is believed.
arma::rowvec sizes_from(const arma::mat& guesses, double trusted) {
  return arma::clamp(1 + trusted * (guesses - 1), min_size, arma::datum::inf);
}

/// Sets the labelled rows' sizes to held-out ones, and returns what gives those of new rows.
State fit_sizes(Task clues, const arma::uvec& rows, const arma::rowvec& errors,
                const Registry& registry, bool keep_state, arma::rowvec& sizes,
                const Context& context) {
  const arma::rowvec relative = errors / arma::mean(errors);
  clues.labels.cols(rows) = relative;
  const Value description = registry.resolve(
      Kind::method, Value::map({{"type", "forest"},
                                {"trees", 60},
                                {"leaf", std::clamp<std::size_t>(rows.n_elem / 20, 10, 40)}}));
  Fit fit = registry.create<Method>(description)->fit(clues, keep_state, context);
  const arma::rowvec leads = fit.held_out->values - 1;
  const double trusted =
      std::clamp(arma::dot(leads, relative - 1) / (arma::dot(leads, leads) + 1), 0.0, 1.5);
  fit.scores.values.cols(rows) = fit.held_out->values;
  sizes = sizes_from(fit.scores.values, trusted);
  return State()
      .put("method", std::vector{description.str()})
      .put("state", std::move(fit.state))
      .put("trusted", trusted);
}

/// The rows of a group err together, so it is the groups that pay for the unseen one.
double conformal_rank(const arma::mat& sorted, double groups, double coverage) {
  const auto count = static_cast<double>(sorted.n_elem);
  const double rank = std::ceil(coverage * count * (groups + 1) / std::max(groups, 1.0) - 1e-9);
  return rank >= 1 && rank <= count ? sorted[static_cast<std::size_t>(rank) - 1] : arma::datum::inf;
}

std::size_t groups_among(const arma::uvec& rows, const Task& task) {
  std::set<arma::uword> groups;
  for (const arma::uword row : rows) {
    groups.insert(task.groups.empty() ? row : task.groups[row]);
  }
  return groups.size();
}

}  // namespace

State fit_intervals(const Spec& spec, Fit& fit, const Task& task, std::size_t folds,
                    bool keep_state, arma::mat& sizes, const Context& context) {
  const arma::uvec labelled = arma::conv_to<arma::uvec>::from(task.labelled());
  // A labelled row's own scores lean on its value, so they would look surer than any other row's.
  Scores scores = fit.scores;
  const bool holds_out = groups_among(labelled, task) > 1;
  if (holds_out) {
    if (!fit.held_out) {
      fit.held_out = held_out(*spec.plan().method, task, context, folds).scores;
    }
    const Scores& hidden = *fit.held_out;
    scores.values.cols(labelled) = hidden.values;
    if (!scores.spreads.empty() && !hidden.spreads.empty()) {
      scores.spreads.cols(labelled) = hidden.spreads;
    }
  }
  sizes.ones(arma::size(task.labels));
  State state;
  for (std::size_t target = 0; target < task.labels.n_rows; ++target) {
    const arma::rowvec values = task.labels.row(target);
    const arma::uvec rows = holds_out ? arma::uvec(arma::find_finite(values)) : arma::uvec();
    const arma::rowvec errors = arma::abs(values - scores.values.row(target)).eval().cols(rows);
    arma::rowvec own(task.instances(), arma::fill::ones);
    State part;
    if (rows.n_elem >= fewest_for_sizes && errors.max() > 0) {
      part.put("sizes", fit_sizes(clues_to_errors(task, scores, target), rows, errors,
                                  spec.registry(), keep_state, own, context.fork(context.seed())));
    }
    sizes.row(target) = own;
    state.put(std::to_string(target),
              part.put("ratios", arma::mat(arma::sort(errors / own.cols(rows))))
                  .put("blind", arma::mat(arma::sort(arma::abs(values.cols(rows)))))
                  .put("groups", static_cast<double>(groups_among(rows, task))));
  }
  return state;
}

arma::mat error_sizes(const Spec& spec, const State& intervals, const Scores& scores,
                      const Task& fresh, const Context& context) {
  arma::mat sizes(arma::size(scores.values), arma::fill::ones);
  for (std::size_t target = 0; target < sizes.n_rows; ++target) {
    if (const State& part = intervals.nested(std::to_string(target)); part.has("sizes")) {
      const State& own = part.nested("sizes");
      const auto method = spec.registry().create<Method>(
          parse_yaml(own.texts("method").at(0), spec.tree().location().file));
      sizes.row(target) = sizes_from(
          method->predict(own.nested("state"), clues_to_errors(fresh, scores, target), context)
              .values,
          own.number("trusted"));
    }
  }
  return sizes;
}

Prediction conclude_values(const Spec& spec, const State& state, Scores scores, arma::mat sizes,
                           const arma::mat& given, const Context& context) {
  const Value filled = spec.resolved();
  const double coverage =
      filled.find("coverage") != nullptr ? filled.at("coverage").number() : usual_coverage;
  const arma::uvec unreached = arma::conv_to<arma::uvec>::from(scores.unreached);
  for (arma::uword target = 0; target < sizes.n_rows; ++target) {
    const State& part = state.nested("intervals").nested(std::to_string(target));
    const auto rank_in = [&](const char* name) {
      return conformal_rank(part.matrix(name), part.number("groups"), coverage);
    };
    if (std::isinf(rank_in("ratios"))) {
      context.warn(fmt::format(
          "the intervals of {} are endless: a coverage of {} needs its value in at least {} rows "
          "of different groups; give more, or lower --coverage",
          in_quotes(state.texts("labels").at(target)), coverage,
          std::max(std::ceil(coverage / (1 - coverage) - 1e-9), 2.0)));
    }
    sizes.row(target) *= rank_in("ratios");
    sizes(arma::uvec{target}, unreached).fill(rank_in("blind"));
  }
  if (!unreached.empty()) {
    context.warn(fmt::format(
        "{} unreached: nothing ties them to a known value, so they get the mean, and intervals as "
        "wide as the values vary",
        counted(unreached.n_elem, "row is", "rows are")));
  }
  const arma::mat& scale = state.matrix("scale");
  scores.values.cols(unreached).zeros();
  scores.values.each_col() %= scale.col(1);
  scores.values.each_col() += scale.col(0);
  sizes.each_col() %= scale.col(1);
  Prediction prediction{{},
                        arma::uchar_mat(arma::size(sizes), arma::fill::zeros),
                        scores.values - sizes,
                        scores.values + sizes};
  const arma::uvec known = arma::find_finite(given);
  prediction.low(known) = given(known);
  prediction.high(known) = given(known);
  prediction.scores = std::move(scores);
  return prediction;
}

arma::mat completed_values(const Prediction& prediction) {
  return arma::min(arma::max(prediction.scores.values, prediction.low), prediction.high);
}

}  // namespace hgl
