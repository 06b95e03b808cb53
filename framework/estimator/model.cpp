#include <fmt/format.h>

#include <hgl/toolkit/pairs.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "component/guard.hpp"
#include "estimator/model_file.hpp"
#include "estimator/steps.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

/// Results can be far larger than any YAML file that we accept, so they are stored as a State.
State state_of(const Value& value) {
  State state;
  std::vector<std::string> keys;
  std::vector<Value> items = value.is_list() ? value.items() : std::vector<Value>();
  if (value.is_map()) {
    for (const auto& [key, item] : value.entries()) {
      keys.push_back(key);
      items.push_back(item);
    }
    state.put("keys", std::move(keys));
  }
  std::vector<std::string> texts;
  for (const Value& item : items) {
    if (!item.is_scalar()) {
      state.put(std::to_string(texts.size()), state_of(item));
    }
    texts.push_back(item.is_scalar() ? item.text() : "");
  }
  return value.is_null() ? state : state.put("items", std::move(texts));
}

Value value_of(const State& state) {
  if (!state.has("items")) {
    return {};
  }
  std::vector<Value> items;
  for (const std::string& text : state.texts("items")) {
    const std::string name = std::to_string(items.size());
    items.push_back(state.has(name) ? value_of(state.nested(name)) : Value(text));
  }
  if (!state.has("keys")) {
    return Value::list(std::move(items));
  }
  std::vector<Value::Entry> entries;
  for (const std::string& key : state.texts("keys")) {
    entries.emplace_back(key, std::move(items.at(entries.size())));
  }
  return Value::map(std::move(entries));
}

/// Gives new instances the names and weights of the fitted task, and checks their sizes.
Task like_fitted(Task fresh, const Model& model, const State& state) {
  const State& views = state.nested("views");
  const std::size_t labels = model.label_names().size();
  fresh.multiclass = model.kind() == TargetKind::classes;
  fresh.continuous = model.kind() == TargetKind::values;
  if (fresh.labels.empty()) {
    fresh.labels.set_size(
        labels, fresh.views.empty() ? fresh.instances() : fresh.views[0].features.instances());
    fresh.labels.fill(fresh.targets().unknown());
  }
  fresh.label_names = model.label_names();
  drop_label_descriptions(fresh);
  if (state.has("label descriptions")) {
    recall_label_descriptions(state.nested("label descriptions"), fresh);
  }
  fresh = checked_task(std::move(fresh));
  if (fresh.views.size() != views.items().size()) {
    throw InputError(fmt::format("the model has {}, and the new rows have {}",
                                 counted(views.items().size(), "view"), fresh.views.size()));
  }
  for (std::size_t number = 0; number < fresh.views.size(); ++number) {
    const State& stored = views.nested(std::to_string(number));
    View& view = fresh.views[number];
    view.name = stored.texts("name").at(0);
    view.weight = stored.number("weight");
    view.is_similarity = stored.has("similarity");
    const double dimensions = stored.number("dimensions");
    if (static_cast<double>(view.features.dimensions()) != dimensions) {
      throw InputError(fmt::format("the model's view {} has {} features, and the new rows have {}",
                                   in_quotes(view.name), dimensions, view.features.dimensions()));
    }
  }
  return fresh;
}

arma::uvec fitted_labels(const State& state) {
  return arma::conv_to<arma::uvec>::from(
      state.indices("fitted labels", state.texts("labels").size()));
}

/// A class that was not fitted ranks last in every row.
void restore_labels(const State& state, Prediction& prediction) {
  const arma::uvec fitted = fitted_labels(state);
  const std::size_t count = state.texts("labels").size();
  if (fitted.n_elem == count) {
    return;
  }
  const auto widen = [&]<class Cell>(arma::Mat<Cell>& cells, const arma::Row<Cell>& rest) {
    arma::Mat<Cell> all = arma::repmat(rest, count, 1);
    all.rows(fitted) = cells;
    cells = std::move(all);
  };
  Scores& scores = prediction.scores;
  const std::size_t rows = scores.values.n_cols;
  widen(scores.values, arma::rowvec(arma::clamp(arma::min(scores.values), -arma::datum::inf, -1)));
  widen(prediction.predictions, arma::uchar_rowvec(rows, arma::fill::zeros));
  if (!prediction.sets.empty()) {
    widen(prediction.sets, arma::uchar_rowvec(rows, arma::fill::zeros));
  }
  if (!scores.probabilities.empty()) {
    widen(scores.probabilities, arma::rowvec(rows, arma::fill::zeros));
  }
}

}  // namespace

Task with_fitted_labels(const State& state, Task task) {
  if (const arma::uvec fitted = fitted_labels(state); fitted.n_elem < task.labels.n_rows) {
    task = select_labels(std::move(task), std::vector<Index>(fitted.begin(), fitted.end()));
  }
  if (task.continuous) {
    task.labels.each_col() -= state.matrix("scale").col(0);
    task.labels.each_col() /= state.matrix("scale").col(1);
  }
  return task;
}

std::shared_ptr<const Stage> own_transforms(const std::vector<std::vector<Value>>& descriptions,
                                            std::size_t views, const Registry& registry) {
  if (!descriptions.empty() && descriptions.size() != views) {
    throw InputError(
        fmt::format("{} lists of transforms for {}", descriptions.size(), counted(views, "view")));
  }
  std::vector<Transforms> by_view(views);
  for (std::size_t view = 0; view < descriptions.size(); ++view) {
    for (const Value& description : descriptions[view]) {
      by_view[view].push_back(registry.create<Transform>(description));
    }
  }
  return transform_stage(std::move(by_view));
}

void calibrate(const Plan& plan, const State& state, Scores& scores, bool multiclass) {
  if (const auto& calibration = plan.calibration) {
    scores.probabilities = guarded(calibration->type(), [&] {
      return calibration->apply(state.nested("calibration"), scores.values, multiclass);
    });
    if (arma::size(scores.probabilities) != arma::size(scores.values) ||
        !std::ranges::all_of(scores.probabilities, [](double p) { return p >= 0 && p <= 1; })) {
      throw ComponentFault(calibration->type(),
                           "gave probabilities of the wrong size, or outside 0 to 1");
    }
  }
}

Prediction conclude(const Spec& spec, const State& state, Scores scores, const Task& task,
                    const Context& context) {
  const Plan plan = with_decision(spec, task).plan();
  calibrate(plan, state, scores, task.multiclass);
  // A calibration can reorder a row's classes, and the class given must be the most probable one.
  const bool by_probability = plan.calibration && task.multiclass && plan.decision->type() == "top";
  arma::uchar_mat predictions =
      by_probability ? decide(*plan.decision, state.nested("decision"),
                              {scores.probabilities, scores.unreached}, task.labels)
                     : decide(*plan.decision, state.nested("decision"), scores, task.labels);
  Prediction prediction{std::move(scores), std::move(predictions)};
  apply_cutoffs(spec, state, task.labels, prediction, context);
  warn_of_empty_rows(prediction.scores, prediction.predictions, task.labels, context);
  if (plan.decision->type() == seeds_decision) {
    prediction.scores.probabilities.reset();  // They would be those of being a seed.
  }
  restore_labels(state, prediction);
  return prediction;
}

Spec with_share(Spec spec, const std::string& key, const Value& setting) {
  if (key == "threshold" || key == "sensitivity") {
    spec = spec.with("threshold", Value()).with("sensitivity", Value());
  } else if (key != "coverage") {
    throw InputError(in_quotes(key) + " is none of coverage, threshold and sensitivity");
  }
  spec = spec.with(key, setting);
  spec.resolved();
  return spec;
}

Model::Model(std::shared_ptr<Data> data, State attachment)
    : data_(std::move(data)), attachment_(std::move(attachment)) {}

Model Model::load(std::string_view bytes, const Registry& registry, const std::string& source) {
  const State state = decode_model(bytes, source);
  const Spec spec(parse_yaml(state.texts("spec").at(0), source), registry);
  spec.check();
  FitReport report{spec.tree()};
  report.results = value_of(state.nested("results"));
  std::ranges::copy(state.indices("view dimensions", UINT32_MAX),
                    std::back_inserter(report.view_dimensions));
  describe_rule(spec, state, report);
  return {std::make_shared<Data>(Data{spec, std::move(report), {}, state}),
          state.nested("attachment")};
}

std::string Model::bytes() const {
  if (const auto reason = cannot_predict()) {
    throw InputError("this model cannot be saved: " + *reason);
  }
  const std::vector<std::size_t>& dimensions = report().view_dimensions;
  return encode_model(
      State(data_->state)
          .put("spec", std::vector{to_yaml(report().spec)})
          .put("results", state_of(report().results))
          .put_indices("view dimensions", std::vector<Index>(dimensions.begin(), dimensions.end()))
          .put("attachment", attachment_));
}

const Prediction& Model::fitted() const& { return data_->fitted; }
Prediction Model::fitted() && {
  return data_.use_count() == 1 ? std::move(data_->fitted) : Prediction(data_->fitted);
}
const FitReport& Model::report() const { return data_->report; }
const Spec& Model::spec() const { return data_->spec; }
const std::vector<std::string>& Model::label_names() const { return data_->state.texts("labels"); }
TargetKind Model::kind() const {
  const State& state = data_->state;
  return Task{.multiclass = state.number("multiclass") != 0, .continuous = state.has("scale")}
      .kind();
}
const std::vector<std::string>& Model::edge_sets() const {
  return data_->state.nested("edges").texts("names");
}
const State& Model::attachment() const { return attachment_; }
Model Model::with_attachment(State attachment) const { return {data_, std::move(attachment)}; }

Model Model::with(const std::string& key, const Value& setting) const {
  auto data = std::make_shared<Data>(*data_);
  data->spec = with_share(data->spec, key, setting);
  data->report.spec = data->spec.tree();
  describe_rule(data->spec, data->state, data->report);
  return {std::move(data), attachment_};
}

std::optional<std::string> Model::cannot_predict() const {
  if (data_->state.has("method")) {
    return std::nullopt;
  }
  return spec().cannot_predict().value_or("it was fitted without keep_state");
}

Prediction Model::predict(Task fresh, const Context& context) const {
  if (const auto reason = cannot_predict()) {
    throw InputError("this model cannot score new rows: " + *reason);
  }
  if (const std::uint64_t seed = spec().seed().value_or(0); seed != context.seed()) {
    const Context own = context.fork(seed);
    Prediction prediction = predict(std::move(fresh), own);
    std::ranges::for_each(own.warnings(), [&](const std::string& text) { context.warn(text); });
    std::ranges::for_each(own.notes(), [&](const std::string& text) { context.note(text); });
    return prediction;
  }
  const SerialBlas serial;
  const State& views = data_->state.nested("views");
  fresh = like_fitted(std::move(fresh), *this, data_->state);
  const arma::mat values = fresh.continuous ? fresh.labels : arma::mat();
  const arma::uvec given = fresh.continuous ? arma::uvec() : arma::find(fresh.labels > 0).eval();
  fresh = with_fitted_labels(data_->state, std::move(fresh));
  match_edges(data_->state.nested("edges"), fresh);
  std::vector<std::vector<Value>> transforms;
  State states;
  for (std::size_t view = 0; view < fresh.views.size(); ++view) {
    const State& stored = views.nested(std::to_string(view));
    transforms.push_back(
        parse_yaml(stored.texts("transforms").at(0), spec().tree().location().file).items());
    states.put(std::to_string(view), stored.nested("fitted"));
  }
  const auto stage = own_transforms(transforms, fresh.views.size(), spec().registry());
  fresh = stage->apply(states, std::move(fresh), context);
  Scores scores = spec().plan().method->predict(data_->state.nested("method"), fresh, context);
  if (fresh.continuous) {
    arma::mat sizes = error_sizes(spec(), data_->state.nested("intervals"), scores, fresh, context);
    return conclude_values(spec(), data_->state, std::move(scores), std::move(sizes), values,
                           context);
  }
  Prediction prediction = conclude(spec(), data_->state, std::move(scores), fresh, context);
  prediction.predictions(given).ones();
  return prediction;
}

}  // namespace hgl
