#include <hgl/held_out.hpp>
#include <hgl/metrics.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>
#include <set>

#include "estimator/steps.hpp"
#include "support/text/overrides.hpp"

namespace hgl {
namespace {

/// For each axis, the position of a value.
using Choice = std::vector<std::size_t>;
/// In a Choice: leave the key as the spec has it.
constexpr std::size_t as_typed = SIZE_MAX;

Spec with_choice(Spec spec, const std::vector<GridAxis>& axes, const Choice& choice) {
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (choice[axis] != as_typed) {
      spec = spec.with(axes[axis].key, axes[axis].values[choice[axis]]);
    }
  }
  return spec;
}

std::vector<Choice> all_choices(const std::vector<GridAxis>& axes) {
  std::vector<Choice> choices{{}};
  for (const GridAxis& axis : axes) {
    std::vector<Choice> longer;
    for (const Choice& start : choices) {
      for (std::size_t value = 0; value < axis.values.size(); ++value) {
        longer.push_back(start);
        longer.back().push_back(value);
      }
    }
    choices = std::move(longer);
  }
  return choices;
}

/// Distinct ones; all of them if there are no more than `count`.
std::vector<Choice> random_choices(const std::vector<GridAxis>& axes, std::size_t count,
                                   std::mt19937_64 random) {
  double total = 1;
  for (const GridAxis& axis : axes) {
    total *= static_cast<double>(axis.values.size());
  }
  if (total <= static_cast<double>(count)) {
    return all_choices(axes);
  }
  std::set<Choice> drawn;
  while (drawn.size() < count) {
    Choice choice;
    for (const GridAxis& axis : axes) {
      choice.push_back(random() % axis.values.size());
    }
    drawn.insert(choice);
  }
  return {drawn.begin(), drawn.end()};
}

/// At most `most` labelled rows and as many others, in rising order.
std::vector<Index> sampled_rows(const Task& task, std::size_t most, std::mt19937_64 random) {
  std::vector<Index> rows;
  std::size_t labelled = 0;
  std::size_t others = 0;
  for (const Index row : shuffled(first_numbers(task.instances()), random)) {
    if (++(task.targets().is_labelled(row) ? labelled : others) <= most) {
      rows.push_back(row);
    }
  }
  std::ranges::sort(rows);
  return rows;
}

/// The smaller task that `tune.rows` asks for, if there is one.
std::optional<Task> sampled_task(const Task& task, const Tuning& tuning, const Context& context) {
  if (!tuning.rows || !task.hyperedges.empty() || !task.graphs.empty()) {
    return std::nullopt;
  }
  const std::vector<Index> rows = sampled_rows(task, *tuning.rows, context.random("tuning rows"));
  if (rows.size() == task.instances()) {
    return std::nullopt;
  }
  Task sample = select_to_fit(task, rows);
  const auto is_lost = [&](const View& view) { return view.missing.size() == rows.size(); };
  if (std::ranges::any_of(sample.views, is_lost)) {
    return std::nullopt;  // A view is too rare to be sampled.
  }
  return sample;
}

/// Each labelled row's labels from the fold that hid it. A decision that learns from held-out
/// scores sees only those of the other folds.
arma::uchar_mat decide_by_fold(const Folds& folds, const Folds::FoldScores& scores,
                               const arma::mat& pooled, const Decision& decision,
                               const Context& context) {
  const arma::mat& labels = folds.labels();
  arma::uchar_mat predictions(arma::size(labels), arma::fill::none);
  const Context quiet = context.fork(context.seed());
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    const std::vector<Index>& hidden = folds.hidden(fold);
    arma::mat visible = labels;
    for (const Index place : hidden) {
      visible.col(place).zeros();
    }
    std::vector<Index> others = first_numbers(decision.traits().uses_held_out ? labels.n_cols : 0);
    std::erase_if(others, [&](Index place) { return std::ranges::binary_search(hidden, place); });
    const State state = fit_decision(decision,
                                     {scores[fold]->values, visible, columns_of(pooled, others),
                                      columns_of(labels, others), folds.task().multiclass},
                                     quiet);
    const arma::uchar_mat chosen =
        decide(decision, state, scores_of(*scores[fold], hidden), columns_of(visible, hidden));
    for (std::size_t i = 0; i < hidden.size(); ++i) {
      std::copy_n(chosen.colptr(i), chosen.n_rows, predictions.colptr(hidden[i]));
    }
  }
  return predictions;
}

/// The probabilities of each fold's rows, from a calibration fitted on the other folds.
arma::mat calibrate_by_fold(const Folds& folds, const arma::mat& pooled,
                            const Calibration& calibration, const Context& context) {
  const bool multiclass = folds.task().multiclass;
  arma::mat probabilities(arma::size(pooled), arma::fill::none);
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    std::vector<Index> others;
    std::ranges::set_difference(first_numbers(pooled.n_cols), folds.hidden(fold),
                                std::back_inserter(others));
    const State state =
        calibration.fit(columns_of(pooled, others), columns_of(folds.labels(), others), multiclass,
                        context.fork(context.seed()));
    probabilities.cols(arma::conv_to<arma::uvec>::from(folds.hidden(fold))) =
        calibration.apply(state, columns_of(pooled, folds.hidden(fold)), multiclass);
  }
  return probabilities;
}

/// Whether some label has positives in two groups. If not, no hidden positive can ever be found.
bool can_judge(const Task& task) {
  const std::vector<Index> rows = task.labelled();
  const auto group_of = [&](Index row) { return task.groups.empty() ? row : task.groups[row]; };
  for (std::size_t label = 0; label < task.labels.n_rows; ++label) {
    std::set<Index> groups;
    for (const Index row : rows) {
      if ((task.continuous || task.labels.at(label, row) > 0) &&
          groups.insert(group_of(row)).second && groups.size() > 1) {
        return true;
      }
    }
  }
  return false;
}

Tuned tuned_as(Spec spec, const std::vector<GridAxis>& grid, std::optional<double> score) {
  Tuned tuned{std::move(spec), Value::map(), score};
  for (const GridAxis& axis : grid) {
    const Value* value = find_at(tuned.spec.tree(), axis.key);
    tuned.values.set(axis.key, value == nullptr ? Value() : *value);
  }
  return tuned;
}

class Tuner {
 public:
  Tuner(const Spec& spec, const Task& task, const Context& context)
      : tuning_(spec.tuning()),
        base_(spec.with("tune", Value())),
        folds_(task, tuning_.folds, context),
        context_(context) {
    const auto effect = [&](const Spec& candidate) {
      return with_decision(candidate, task).resolved().str();
    };
    const std::string own = effect(base_);
    for (GridAxis axis : tuning_.grid) {
      const auto others = std::stable_partition(
          axis.values.begin(), axis.values.end(),
          [&](const Value& value) { return effect(base_.with(axis.key, value)) == own; });
      if (!axis.is_of_decision()) {
        own_values_.push_back(others - axis.values.begin());
      }
      (axis.is_of_decision() ? decision_axes_ : method_axes_).push_back(std::move(axis));
    }
    decision_choices_ = all_choices(decision_axes_);
    const std::vector<MetricInfo> infos = metric_infos(spec.registry());
    metric_ = *std::ranges::find(
        infos, tuning_.metric == Tuning().metric ? task.targets().default_metric() : tuning_.metric,
        &MetricInfo::name);
    if (metric_.of_values != task.continuous || metric_.name == "interval_coverage") {
      throw InputError(spec.tree().at("tune").location(),
                       "the metric " + metric_.name +
                           " cannot tune these targets; choose another, such as " +
                           task.targets().default_metric());
    }
    direction_ = metric_.higher_is_better ? 1 : -1;
  }

  Tuned search() {
    if (tuning_.strategy == Tuning::Strategy::one_at_a_time && !method_axes_.empty()) {
      return outcome(one_at_a_time());
    }
    const std::vector<Choice> choices =
        tuning_.strategy == Tuning::Strategy::random
            ? random_choices(method_axes_, tuning_.trials, context_.random("random search"))
            : all_choices(method_axes_);
    planned_ = choices.size();
    Judgement best = best_of(choices);
    if (best.merit == worst_ && choices.size() > 1) {
      // The folds cannot tell the grid's values apart, so the spec's own get their turn.
      best = best_of({Choice(method_axes_.size(), as_typed), best.method});
    }
    return outcome(best);
  }

 private:
  struct Judgement {
    Choice method;
    Choice decision;
    /// Higher is better.
    double merit = -arma::datum::inf;
  };

  Judgement one_at_a_time() {
    for (const GridAxis& axis : method_axes_) {
      planned_ += tuning_.passes * axis.values.size();
    }
    Judgement best{Choice(method_axes_.size(), as_typed)};
    for (std::size_t pass = 0; pass < tuning_.passes; ++pass) {
      const Choice before = best.method;
      for (std::size_t axis = 0; axis < method_axes_.size(); ++axis) {
        std::vector<Choice> choices(method_axes_[axis].values.size(), best.method);
        for (std::size_t value = 0; value < choices.size(); ++value) {
          choices[value][axis] = value;
        }
        worst_ = arma::datum::inf;
        const Judgement found = best_of(choices);
        best = found.merit == worst_ ? best_of({best.method, found.method}) : found;
      }
      if (best.method == before) {
        break;
      }
    }
    return best;
  }

  Judgement best_of(const std::vector<Choice>& choices) {
    std::optional<Judgement> best;
    // As many candidates at once as threads, so that their folds share out evenly.
    for (std::size_t first = 0; first < choices.size(); first += context_.threads()) {
      context_.progress("tuning", tried_, planned_);
      const std::size_t count = std::min(context_.threads(), choices.size() - first);
      std::vector<Spec> specs;
      std::vector<Plan> plans;
      std::vector<const Method*> methods;
      for (std::size_t i = 0; i < count; ++i) {
        specs.push_back(with_choice(base_, method_axes_, choices[first + i]));
        methods.push_back(plans.emplace_back(specs.back().plan()).method.get());
        if (folds_.task().continuous) {
          require_takes_values(*methods.back());
        }
      }
      const std::vector<Folds::FoldScores> scores = folds_.score(methods, context_);
      for (std::size_t i = 0; i < count; ++i) {
        const Judgement judgement = judge(specs[i], choices[first + i], scores[i]);
        worst_ = std::min(worst_, judgement.merit);
        if (!best || merit_less_margins(judgement) > merit_less_margins(*best)) {
          best = judgement;
        }
      }
      tried_ += count;
    }
    return *best;
  }

  double merit_less_margins(const Judgement& judgement) const {
    double changes = 0;
    for (std::size_t axis = 0; axis < method_axes_.size(); ++axis) {
      const std::size_t value = judgement.method[axis];
      changes += value != as_typed && value >= own_values_[axis] ? 1 : 0;
    }
    return judgement.merit - changes * tuning_.margin / static_cast<double>(folds_.labels().n_cols);
  }

  Judgement judge(const Spec& spec, const Choice& method, const Folds::FoldScores& scores) const {
    Scores pooled = folds_.pool(scores);
    if (metric_.needs_probabilities) {
      if (const auto calibration = spec.plan().calibration) {
        pooled.probabilities = calibrate_by_fold(folds_, pooled.values, *calibration, context_);
      } else if (pooled.probabilities.empty()) {
        throw InputError("the metric " + metric_.name +
                         " needs probabilities; add `calibration: platt` to the spec");
      }
    }
    std::vector<double> merits(decision_choices_.size());
    context_.parallel_for(merits.size(), [&](std::size_t i) {
      const Task& task = folds_.task();
      const Value filled = with_choice(spec, decision_axes_, decision_choices_[i]).resolved();
      arma::uchar_mat chosen;
      if (const Value* named = filled.find("decision")) {
        const auto decision = spec.registry().create<Decision>(*named);
        chosen = decide_by_fold(folds_, scores, pooled.values, decision->suited_to(task.multiclass),
                                context_);
      }
      const Metrics metrics =
          evaluate({folds_.labels(), pooled.values, chosen, &pooled.probabilities, task.kind()},
                   first_numbers(folds_.rows().size()), spec.registry(), context_, metric_.name);
      const auto found = metrics.values.find(metric_.name);
      merits[i] = found == metrics.values.end() ? -arma::datum::inf : direction_ * found->second;
    });
    const auto best = std::ranges::max_element(merits);
    return {method, decision_choices_[best - merits.begin()], *best};
  }

  Tuned outcome(const Judgement& best) const {
    if (std::isinf(best.merit)) {
      throw InputError("the metric " + metric_.name +
                       " is undefined on the labelled rows; choose another `tune.metric`");
    }
    return tuned_as(
        with_choice(with_choice(base_, method_axes_, best.method), decision_axes_, best.decision),
        tuning_.grid, direction_ * best.merit);
  }

  Tuning tuning_;
  Spec base_;
  Folds folds_;
  const Context& context_;
  std::vector<GridAxis> method_axes_;
  /// For each method axis, how many of its values, which come first, are the spec's own.
  std::vector<std::size_t> own_values_;
  std::vector<GridAxis> decision_axes_;
  std::vector<Choice> decision_choices_;
  MetricInfo metric_;
  double direction_ = 1;
  /// The lowest merit in the present comparison.
  double worst_ = arma::datum::inf;
  std::size_t planned_ = 0;
  std::size_t tried_ = 0;
};

}  // namespace

Tuned tune(const Spec& spec, const Task& task, const Context& context) {
  if (!can_judge(task)) {
    context.note(
        "no label has two labelled examples, so tuning has nothing to go by, and the spec keeps "
        "its "
        "own values; `--set` changes them");
    return tuned_as(spec.with("tune", Value()), spec.tuning().grid, std::nullopt);
  }
  const std::optional<Task> sample = sampled_task(task, spec.tuning(), context);
  return Tuner(spec, sample ? *sample : task, context).search();
}

}  // namespace hgl
