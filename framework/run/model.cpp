#include "run/model.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/yaml.hpp"
#include "data/splits.hpp"
#include "data/stored_columns.hpp"
#include "estimator/decide.hpp"
#include "estimator/model_file.hpp"

namespace hgl {
namespace {

/// In the model's order. A label that the new data lacks is unknown, or for classes negative.
arma::mat aligned_truth(const Dataset& dataset, const std::vector<std::string>& names,
                        bool multiclass) {
  arma::mat truth(names.size(), dataset.rows(), arma::fill::zeros);
  const arma::rowvec is_labelled = arma::sign(arma::sum(arma::abs(dataset.truth), 0));
  for (std::size_t label = 0; label < names.size(); ++label) {
    const auto found = std::ranges::find(dataset.label_names, names[label]);
    if (found != dataset.label_names.end()) {
      truth.row(label) = dataset.truth.row(found - dataset.label_names.begin());
    } else if (multiclass && !dataset.label_names.empty()) {
      truth.row(label) = -is_labelled;
    }
  }
  return truth;
}

}  // namespace

Transforms create_transforms(const std::vector<Value>& descriptions, const Registry& registry) {
  Transforms transforms;
  for (const Value& description : descriptions) {
    transforms.push_back(registry.create<Transform>(description));
  }
  return transforms;
}

void check_can_be_saved(const Spec& spec) {
  std::vector<Spec> candidates{spec};
  for (const GridAxis& axis : spec.tuning().grid) {
    for (const Value& value : axis.values) {
      candidates.push_back(spec.with(axis.key, value));
    }
  }
  for (const Spec& candidate : candidates) {
    const auto method = candidate.plan().method;
    if (const auto reason = method->cannot_predict()) {
      throw InputError(method->description().location(),
                       "--save needs a method that scores new rows, but " + *reason);
    }
  }
}

void complete_model(Outcome& outcome, const Dataset& dataset, const arma::mat& labels,
                    const State& transforms, const Registry& registry) {
  State views;
  for (std::size_t view = 0; view < dataset.views.size(); ++view) {
    // With their defaults filled in, so that the model does not depend on later ones.
    std::vector<Value> descriptions = dataset.sources[view].transforms;
    for (Value& description : descriptions) {
      description = registry.resolve(Kind::transform, description);
    }
    views.put(std::to_string(view),
              remember_columns(dataset.views[view], dataset.sources[view])
                  .put("transforms", std::vector{Value::list(descriptions).str()})
                  .put("fitted", transforms.nested(std::to_string(view))));
  }
  outcome.model.put("spec", std::vector{to_yaml(outcome.spec)})
      .put("views", std::move(views))
      .put("labels", dataset.label_names)
      .put("multiclass", dataset.multiclass ? 1.0 : 0.0)
      .put("ids", dataset.ids)
      .put("positives", Features(arma::sp_mat(arma::mat(arma::clamp(labels, 0, 1)))));
  if (!dataset.id_column.empty()) {
    outcome.model.put("id column", std::vector{dataset.id_column});
  }
}

Model::Model(State state, const std::string& source, const Registry& registry)
    : state_(std::move(state)), spec_(parse_yaml(state_.texts("spec").at(0), source), registry) {
  spec_.check();
}

Model Model::load(const Path& file, const Registry& registry) {
  return {decode_model(read_file(file, SIZE_MAX), file.string()), file.string(), registry};
}

std::string Model::id_column() const {
  return state_.has("id column") ? state_.texts("id column").at(0) : std::string();
}

const State& Model::stored_view(std::size_t view) const {
  return state_.nested("views").nested(std::to_string(view));
}

Dataset Model::align(const Dataset& dataset, const Context& context) const {
  Dataset aligned{dataset.name};
  aligned.label_names = label_names();
  aligned.multiclass = state_.number("multiclass") != 0;
  aligned.truth = aligned_truth(dataset, label_names(), aligned.multiclass);
  aligned.ids = dataset.ids;
  aligned.split = dataset.split;
  for (std::size_t view = 0; view < state_.nested("views").items().size(); ++view) {
    aligned.views.push_back(match_columns(stored_view(view), dataset, context));
    aligned.sources.push_back({stored_view(view).texts("features")});
  }
  for (const Index row : aligned.views.at(0).missing) {
    if (std::ranges::none_of(aligned.views, [&](const View& view) { return view.has(row); })) {
      throw InputError(fmt::format("row {} has none of the model's columns, which are {}",
                                   in_quotes(aligned.id(row)),
                                   list_names(aligned.sources[0].feature_names, 5)));
    }
  }
  return aligned;
}

Outcome Model::predict(const Dataset& aligned, const Context& context) const {
  Outcome outcome;
  Task fresh = visible_task(aligned, {});
  for (std::size_t view = 0; view < fresh.views.size(); ++view) {
    const State& stored = stored_view(view);
    const Value descriptions =
        parse_yaml(stored.texts("transforms").at(0), spec_.tree().location().file);
    apply_transforms(create_transforms(descriptions.items(), spec_.registry()),
                     stored.nested("fitted"), fresh.views[view], context);
    outcome.view_dimensions.push_back(fresh.views[view].features.dimensions());
  }
  const Plan plan = with_decision(spec_, fresh.multiclass).plan();
  outcome.spec = spec_.tree();
  outcome.scores = plan.method->predict(state_.nested("method"), fresh, context);
  outcome.predictions =
      decide(*plan.decision, state_.nested("decision"), outcome.scores, fresh.labels);
  warn_of_empty_rows(outcome.scores, outcome.predictions, fresh.labels, context);

  const Split split = choose_split(aligned, 0, context.seed());
  Metrics metrics = evaluate({aligned.truth, outcome.scores.values, outcome.predictions},
                             split.test.empty() ? split.train : split.test, context);
  if (metrics.rows > 0) {
    outcome.metrics = std::move(metrics);
  }
  return outcome;
}

std::string Model::stored_id(std::size_t row) const {
  const std::vector<std::string>& ids = state_.texts("ids");
  return ids.empty() ? std::to_string(row) : ids.at(row);
}

std::vector<std::string> Model::stored_labels(std::size_t row) const {
  std::vector<std::string> names;
  state_.features("positives")
      .select(std::vector{static_cast<Index>(row)})
      .for_each(0, [&](std::size_t label, double) { names.push_back(label_names().at(label)); });
  return names;
}

}  // namespace hgl
