#include "component/view_stages.hpp"

#include <hgl/sampling.hpp>

#include "component/guard.hpp"
#include "support/system/timing.hpp"
#include "task/task_fingerprint.hpp"

namespace hgl {
namespace {

struct Transformed {
  State state;
  Features features;

  std::size_t bytes() const { return state.bytes() + features.bytes(); }
};

Features apply_checked(const Transform& transform, const State& state, const Features& features,
                       const Context& context) {
  Features result =
      guarded(transform.type(), [&] { return transform.apply(state, features, context); });
  if (result.instances() != features.instances() || !result.is_finite()) {
    throw ComponentFault(transform.type(),
                         "changed the number of instances, or gave values that are not finite");
  }
  return result;
}

State fit_transforms(const Transforms& transforms, View& view, const arma::mat& labels,
                     const Context& context) {
  State states;
  if (transforms.empty() || view.features.dimensions() == 0 || view.is_similarity) {
    return states;
  }
  const StageTimer timer(context, "transform");
  const std::vector<Index> present = view.present();
  Features features = view.features.select(present);
  for (std::size_t step = 0; step < transforms.size(); ++step) {
    const Transform& transform = *transforms[step];
    const arma::mat visible = transform.uses_labels() ? columns_of(labels, present) : arma::mat();
    Fingerprint key("transform");
    key.add(transform.description().str())
        .add(features.fingerprint())
        .add(visible)
        .add(context.seed());
    const auto done = context.cached<Transformed>(key, [&](const Context& inner) {
      const State state =
          guarded(transform.type(), [&] { return transform.fit(features, visible, inner); });
      return Transformed{state, apply_checked(transform, state, features, inner)};
    });
    states.put(std::to_string(step), done->state);
    features = done->features;
  }
  view.features = with_missing_rows(features, view);
  return states;
}

void apply_transforms(const Transforms& transforms, const State& state, View& view,
                      const Context& context) {
  if (transforms.empty() || view.features.dimensions() == 0 || view.is_similarity) {
    return;
  }
  // A view that every row lacks still needs its new width, which its zero columns will give.
  const std::vector<Index> present = view.present();
  Features features = present.empty() ? view.features : view.features.select(present);
  for (std::size_t step = 0; step < transforms.size(); ++step) {
    features =
        apply_checked(*transforms[step], state.nested(std::to_string(step)), features, context);
  }
  view.features = with_missing_rows(features, view);
}

class TransformStage : public Stage {
 public:
  explicit TransformStage(std::vector<Transforms> by_view) : by_view_(std::move(by_view)) {}

  bool uses_labels() const override {
    return std::ranges::any_of(by_view_, [](const Transforms& transforms) {
      return std::ranges::any_of(transforms, &Transform::uses_labels);
    });
  }

  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    State state;
    for (std::size_t view = 0; view < task.views.size(); ++view) {
      state.put(std::to_string(view),
                fit_transforms(of(view), task.views[view], task.labels, context));
    }
    return {std::move(task), std::move(state)};
  }

  Task apply(const State& state, Task fresh, const Context& context) const override {
    for (std::size_t view = 0; view < fresh.views.size(); ++view) {
      apply_transforms(of(view), state.nested(std::to_string(view)), fresh.views[view], context);
    }
    return fresh;
  }

 private:
  const Transforms& of(std::size_t view) const {
    return by_view_.at(by_view_.size() == 1 ? 0 : view);
  }

  std::vector<Transforms> by_view_;
};

class ViewWeightStage : public Stage {
 public:
  explicit ViewWeightStage(Value weights) : weights_(std::move(weights)) {}

  bool uses_labels() const override { return false; }

  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    return {apply({}, std::move(task), context)};
  }

  Task apply(const State& /*state*/, Task task, const Context& /*context*/) const override {
    for (const auto& [name, weight] : weights_.entries()) {
      task.views[task.view_index(name, weight.location())].weight = weight.number();
    }
    if (std::ranges::all_of(task.views, [](const View& view) { return view.weight == 0; })) {
      throw InputError(weights_.location(), "at least one view needs a weight above 0");
    }
    return task;
  }

 private:
  Value weights_;
};

class JoinStage : public Stage {
 public:
  bool uses_labels() const override { return false; }

  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    const State state = State().put("fill", arma::mat(view_means(task.views)));
    return {apply(state, std::move(task), context), state};
  }

  Task apply(const State& state, Task task, const Context& /*context*/) const override {
    if (task.views.size() > 1) {
      View joined{"joined", join_views(task.views, state.matrix("fill")), rows_with_no_view(task)};
      if (!joined.missing.empty()) {
        joined.features = with_missing_rows(joined.features.select(joined.present()), joined);
      }
      task.views = {std::move(joined)};
    }
    return task;
  }
};

}  // namespace

std::shared_ptr<const Stage> transform_stage(std::vector<Transforms> by_view) {
  return std::make_shared<TransformStage>(std::move(by_view));
}

std::shared_ptr<const Stage> view_weight_stage(Value weights) {
  return std::make_shared<ViewWeightStage>(std::move(weights));
}

std::shared_ptr<const Stage> join_stage() { return std::make_shared<JoinStage>(); }

Staged fit_stage(const std::shared_ptr<const Stage>& stage, Task task, bool keep_state,
                 const Context& context) {
  if (!stage->uses_labels() && !has_seen_labels(task)) {
    return stage->fit(std::move(task), keep_state, context);
  }
  Staged staged = stage->fit(task, keep_state, context);
  const auto remake = [stage, before = std::move(task)](arma::mat labels, const Context& inner) {
    return fit_stage(stage, before.with_labels(std::move(labels), inner), false, inner).task;
  };
  staged.task.origin =
      std::make_shared<Task::Origin>(Task::Origin{fingerprint_without_labels(staged.task), remake});
  return staged;
}

std::vector<Index> rows_with_no_view(const Task& task) {
  std::vector<Index> rows = task.views.front().missing;
  std::erase_if(rows, [&](Index row) {
    return std::ranges::any_of(task.views, [&](const View& view) { return view.has(row); });
  });
  return rows;
}

Features with_missing_rows(const Features& present, const View& view) {
  if (view.missing.empty()) {
    return present;
  }
  const auto zero_column = static_cast<Index>(present.instances());
  std::vector<Index> columns(view.features.instances(), zero_column);
  Index next = 0;
  for (const Index row : view.present()) {
    columns[row] = next++;
  }
  const auto widened = [&](auto matrix) {
    matrix.resize(matrix.n_rows, matrix.n_cols + 1);
    return Features(std::move(matrix));
  };
  return (present.is_sparse() ? widened(present.sparse()) : widened(present.dense()))
      .select(columns);
}

}  // namespace hgl
