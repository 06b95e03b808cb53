#include "spec/prepared_method.hpp"

#include <hgl/completer.hpp>
#include <hgl/held_out.hpp>
#include <hgl/spec.hpp>

#include "component/guard.hpp"
#include "component/view_stages.hpp"
#include "graph/weights/learning.hpp"
#include "support/system/timing.hpp"
#include "task/task_fingerprint.hpp"

namespace hgl {
namespace {

/// A plugin's stage: checked, and cached so that folds and candidates share its work.
class CheckedStage : public Stage {
 public:
  explicit CheckedStage(std::shared_ptr<const Stage> inner) : inner_(std::move(inner)) {}

  bool uses_labels() const override { return inner_->uses_labels(); }
  std::optional<std::string> cannot_predict() const override { return inner_->cannot_predict(); }

  Staged fit(Task task, bool keep_state, const Context& context) const override {
    const StageTimer timer(context, "transform");
    Fingerprint key = uses_labels() ? task.fingerprint() : fingerprint_without_labels(task);
    key.add(inner_->description().str()).add(keep_state).add(context.seed());
    const auto done = context.cached<Stored>(key, [&](const Context& inner) {
      Stored made{guarded(inner_->type(), [&] {
        return inner_->fit(uses_labels() ? task : task.without_labels(), keep_state, inner);
      })};
      check(made.task, task.instances());
      made.task.labels.reset();
      made.task.origin.reset();
      return made;
    });
    task.views = done->task.views;
    task.hyperedges = done->task.hyperedges;
    task.graphs = done->task.graphs;
    return {std::move(task), done->state};
  }

  Task apply(const State& state, Task fresh, const Context& context) const override {
    const std::size_t instances = fresh.instances();
    fresh =
        guarded(inner_->type(), [&] { return inner_->apply(state, std::move(fresh), context); });
    check(fresh, instances);
    return fresh;
  }

 private:
  struct Stored : Staged {
    std::size_t bytes() const {
      std::size_t total = state.bytes();
      for (const View& view : task.views) {
        total += view.features.bytes();
      }
      return total;
    }
  };

  void check(const Task& task, std::size_t instances) const {
    const auto is_sound = [&](const View& view) {
      return view.features.instances() == instances && view.features.is_finite();
    };
    if (task.views.empty() || task.instances() != instances ||
        !std::ranges::all_of(task.views, is_sound)) {
      throw ComponentFault(
          inner_->type(),
          "left no view, changed the number of instances, or gave values that are not finite");
    }
  }

  std::shared_ptr<const Stage> inner_;
};

/// For positives alone. Every other cell is taken as negative, which ranks the rows as the truth
/// would if the positives are a fair sample (Elkan and Noto 2008). No row's score comes from a fit
/// in which it was such a negative.
Fit fit_against_background(const Method& method, const Task& seeds, bool keep_state,
                           const Context& context) {
  const arma::mat completed = arma::sign(seeds.labels - 0.5);
  const Task task = seeds.with_labels(completed, context);
  Fit fit = method.fit(task, keep_state, context);
  if (fit.held_out) {
    fit.scores = *fit.held_out;
    return fit;
  }
  const Folds folds(task, 3, context, "background folds");
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    const arma::uvec rows = arma::conv_to<arma::uvec>::from(folds.hidden(fold));
    arma::mat labels = completed;
    labels.cols(rows) = seeds.labels.cols(rows);
    if (labels.min() < 0) {
      const Context quiet = context.fork(context.seed());
      const Fit part = method.fit(seeds.with_labels(std::move(labels), quiet), false, quiet);
      fit.scores.values.cols(rows) = part.scores.values.cols(rows);
    }
  }
  return fit;
}

void check_scores(const Scores& scores, const arma::SizeMat& size, const Method& method) {
  const auto is_sound = [&](const arma::mat& x) { return arma::size(x) == size && x.is_finite(); };
  if (!is_sound(scores.values) || !(scores.spreads.empty() || is_sound(scores.spreads)) ||
      !(scores.probabilities.empty() || is_sound(scores.probabilities))) {
    throw ComponentFault(method.type(), "gave scores of the wrong size, or that are not finite");
  }
  if (!std::ranges::is_sorted(scores.unreached) ||
      (!scores.unreached.empty() && scores.unreached.back() >= size.n_cols)) {
    throw ComponentFault(method.type(), "listed unreached instances out of order or out of range");
  }
}

}  // namespace

std::vector<Parameter> PreparedMethod::parameters() {
  return {
      Parameter::components("transform", Kind::transform,
                            "Applied to each view, after the data set's own transforms."),
      Parameter::components("stages", Kind::stage,
                            "Applied to the whole task, after the transforms."),
      Parameter::weights("view_weights",
                         "By view name, 1 if left out: a view's share in the mean score, or in "
                         "squared distances once joined."),
      Parameter::flag("join", false, "Puts the transformed views side by side, as one."),
  };
}

PreparedMethod::PreparedMethod(std::shared_ptr<const Method> inner, const Settings& settings)
    : inner_(std::move(inner)) {
  const Transforms transforms = settings.components<Transform>("transform");
  if (!transforms.empty()) {
    stages_.emplace_back("transform", transform_stage({transforms}));
  }
  for (const auto& stage : settings.components<Stage>("stages")) {
    stages_.emplace_back("stage " + std::to_string(stages_.size()),
                         std::make_shared<CheckedStage>(stage));
  }
  if (settings.has("view_weights")) {
    stages_.emplace_back("view weights", view_weight_stage(settings["view_weights"]));
  }
  if (settings.flag("join")) {
    if (auto stage = GraphMethod::Learning::view_stage(*inner_)) {
      stages_.emplace_back("learned views", std::move(stage));
    }
    stages_.emplace_back("join", join_stage());
  }
}

Traits PreparedMethod::traits() const {
  Traits own = Method::traits();
  // A stage may make features.
  own.needs_features = own.needs_features && description().find("stages") == nullptr;
  // The method has answered for its own parts, of which it may do without some.
  own.takes_values =
      inner_->traits().takes_values &&
      std::ranges::all_of(std::span(parts()).subspan(inner_->parts().size()),
                          [](const auto& part) { return part->traits().takes_values; });
  own.separates_labels = own.separates_labels && !stages_use_labels();
  return own;
}

bool PreparedMethod::stages_use_labels() const {
  return std::ranges::any_of(stages_,
                             [](const auto& named) { return named.second->uses_labels(); });
}

std::optional<std::string> PreparedMethod::cannot_predict() const {
  for (const auto& [name, stage] : stages_) {
    if (auto reason = stage->cannot_predict()) {
      return reason;
    }
  }
  return inner_->cannot_predict();
}

Staged PreparedMethod::prepare(Task task, bool keep_state, const Context& context) const {
  State states;
  for (const auto& [name, stage] : stages_) {
    // Learning the views' weights again in each fold of the terms' would square the cost.
    Staged staged = name == "learned views" && !has_seen_labels(task)
                        ? stage->fit(std::move(task), keep_state, context)
                        : fit_stage(stage, std::move(task), keep_state, context);
    task = std::move(staged.task);
    states.put(name, std::move(staged.state));
  }
  return {std::move(task), std::move(states)};
}

Fit PreparedMethod::fit(const Task& task, bool keep_state, const Context& context) const {
  const SerialBlas serial;
  if (task.targets().has_only_positives() && !traits().takes_seeds) {
    return fit_against_background(*this, task, keep_state, context);
  }
  // Large label matrices are kept twice only if a stage changes them.
  Staged staged = stages_.empty() ? Staged() : prepare(task, keep_state, context);
  if (const arma::mat& y = task.labels; arma::approx_equal(staged.task.labels, y, "absdiff", 0)) {
    staged.task.labels = arma::mat(const_cast<double*>(y.memptr()), y.n_rows, y.n_cols, false);
  }
  Fit fit = guarded(type(), [&] {
    return inner_->fit(stages_.empty() ? task : staged.task, keep_state, context);
  });
  check_scores(fit.scores, arma::size(task.labels), *this);
  if (staged.state.has("learned views")) {
    report_view_weights(staged.state.nested("learned views"), fit.results);
  }
  if (!holds_out()) {
    fit.held_out.reset();
  } else if (fit.held_out) {
    check_scores(*fit.held_out, arma::size(task.labels.n_rows, task.labelled().size()), *this);
  } else {
    throw ComponentFault(type(), "declares holds_out(), but gave no held-out scores");
  }
  fit.state =
      keep_state ? State().put("preparation", staged.state).put("method", fit.state) : State();
  return fit;
}

Scores PreparedMethod::predict(const State& state, const Task& fresh,
                               const Context& context) const {
  const SerialBlas serial;
  const State& states = state.nested("preparation");
  Task task = fresh;
  for (const auto& [name, stage] : stages_) {
    task = stage->apply(states.nested(name), std::move(task), context);
  }
  Scores scores =
      guarded(type(), [&] { return inner_->predict(state.nested("method"), task, context); });
  check_scores(scores, arma::size(task.labels), *this);
  return scores;
}

std::unique_ptr<const Completer> PreparedMethod::completer(const Task& task,
                                                           const Context& context) const {
  if (!traits().completes_sets) {
    return Method::completer(task, context);
  }
  const Task staged = prepare(task, false, context).task;
  return guarded(type(), [&] { return inner_->completer(staged, context); });
}

const GraphMethod* graph_method_of(const Method& method) {
  const auto* prepared = dynamic_cast<const PreparedMethod*>(&method);
  return dynamic_cast<const GraphMethod*>(prepared == nullptr ? &method : &prepared->inner());
}

Task staged_task(const Method& method, Task task, const Context& context) {
  const auto* prepared = dynamic_cast<const PreparedMethod*>(&method);
  if (prepared == nullptr) {
    return task;
  }
  return prepared->prepare(std::move(task), false, context).task;
}

}  // namespace hgl
