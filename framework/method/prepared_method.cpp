#include "method/prepared_method.hpp"

#include "component/guard.hpp"
#include "core/timing.hpp"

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
  const bool is_finite =
      result.is_sparse() ? result.sparse().is_finite() : result.dense().is_finite();
  if (result.instances() != features.instances() || !is_finite) {
    throw ComponentFault(transform.type(),
                         "changed the number of instances, or gave values that are not finite");
  }
  return result;
}

/// The features of the rows that have a view, with zero columns put back for the others.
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

arma::mat labels_of(const arma::mat& labels, const std::vector<Index>& rows) {
  return labels.cols(arma::conv_to<arma::uvec>::from(rows));
}

void check_scores(const Scores& scores, const Task& task, const Method& method) {
  if (arma::size(scores.values) != arma::size(task.labels) || !scores.values.is_finite()) {
    throw ComponentFault(method.type(), "gave scores of the wrong size, or that are not finite");
  }
  if (!std::ranges::is_sorted(scores.unreached) ||
      (!scores.unreached.empty() && scores.unreached.back() >= task.instances())) {
    throw ComponentFault(method.type(), "listed unreached instances out of order or out of range");
  }
}

void join(Task& task, const arma::vec& fill) {
  if (task.views.size() > 1) {
    task.views = {{"joined", join_views(task.views, fill)}};
  }
}

}  // namespace

State fit_transforms(const Transforms& transforms, View& view, const arma::mat& labels,
                     const Context& context) {
  State states;
  if (transforms.empty() || view.features.dimensions() == 0) {
    return states;
  }
  const StageTimer timer(context, "transform");
  const std::vector<Index> present = view.present();
  Features features = view.features.select(present);
  for (std::size_t step = 0; step < transforms.size(); ++step) {
    const Transform& transform = *transforms[step];
    const arma::mat visible = transform.uses_labels() ? labels_of(labels, present) : arma::mat();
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
  if (transforms.empty() || view.features.dimensions() == 0) {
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

std::vector<Parameter> PreparedMethod::parameters() {
  return {
      Parameter::components("transform", Kind::transform,
                            "Applied to each view, after the data set's own transforms."),
      Parameter::weights("view_weights",
                         "By view name, 1 if left out: a view's share in the mean score, or in "
                         "squared distances once joined."),
      Parameter::flag("join", false, "Puts the transformed views side by side, as one."),
  };
}

PreparedMethod::PreparedMethod(std::shared_ptr<const Method> inner, const Settings& settings)
    : inner_(std::move(inner)),
      view_weights_(settings.has("view_weights") ? settings["view_weights"] : Value::map()),
      join_(settings.flag("join")) {
  if (settings.has("transform")) {
    for (const Value& description : settings["transform"].items()) {
      transforms_.push_back(settings.create<Transform>(description));
    }
  }
}

bool PreparedMethod::changes_task() const {
  return join_ || !transforms_.empty() || !view_weights_.entries().empty();
}

void PreparedMethod::weigh_views(Task& task) const {
  for (const auto& [name, weight] : view_weights_.entries()) {
    task.views[task.view_index(name, weight.location())].weight = weight.number();
  }
  if (std::ranges::all_of(task.views, [](const View& view) { return view.weight == 0; })) {
    throw InputError(view_weights_.location(), "at least one view needs a weight above 0");
  }
}

Task PreparedMethod::prepare(Task task, State& state, const Context& context) const {
  for (std::size_t view = 0; view < task.views.size(); ++view) {
    state.put(std::to_string(view),
              fit_transforms(transforms_, task.views[view], task.labels, context));
  }
  weigh_views(task);
  if (join_) {
    state.put("fill", arma::mat(view_means(task.views)));
    join(task, state.matrix("fill"));
  }
  return task;
}

Fit PreparedMethod::fit(const Task& task, bool keep_state, const Context& context) const {
  State preparation;
  // Large label matrices are copied only if the task changes.
  const std::optional<Task> prepared =
      changes_task() ? std::optional(prepare(task, preparation, context)) : std::nullopt;
  Fit fit = guarded(type(),
                    [&] { return inner_->fit(prepared ? *prepared : task, keep_state, context); });
  check_scores(fit.scores, task, *this);
  State state;
  if (keep_state) {
    state.put("preparation", std::move(preparation)).put("method", std::move(fit.state));
  }
  fit.state = std::move(state);
  return fit;
}

Scores PreparedMethod::predict(const State& state, const Task& fresh,
                               const Context& context) const {
  const State& preparation = state.nested("preparation");
  Task task = fresh;
  for (std::size_t view = 0; view < task.views.size() && !transforms_.empty(); ++view) {
    apply_transforms(transforms_, preparation.nested(std::to_string(view)), task.views[view],
                     context);
  }
  weigh_views(task);
  if (join_) {
    join(task, preparation.matrix("fill"));
  }
  Scores scores =
      guarded(type(), [&] { return inner_->predict(state.nested("method"), task, context); });
  check_scores(scores, task, *this);
  return scores;
}

}  // namespace hgl
