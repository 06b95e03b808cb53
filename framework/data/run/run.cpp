#include "data/run/run.hpp"

#include <fmt/format.h>

#include "data/encoder/encoder.hpp"
#include "data/splits.hpp"
#include "support/system/timing.hpp"
#include "support/text/text.hpp"

namespace hgl {

void Outcome::judge(const Dataset& dataset, std::span<const Index> rows, const Registry& registry,
                    const Context& context) {
  const Judged judged = against(dataset.task.labels, dataset.task.kind());
  if (Metrics found = evaluate(judged, rows, registry, context); found.rows > 0) {
    metrics = std::move(found);
  }
}

FitOptions fit_options(const Dataset& dataset) {
  FitOptions options{.keep_state = false};
  for (const ViewSource& source : dataset.sources) {
    options.view_transforms.push_back(source.transforms);
  }
  return options;
}

Task prepare_task(const Dataset& dataset, const Split& split, const Registry& registry,
                  const Context& context) {
  return transformed_task(visible_task(dataset, split), fit_options(dataset), registry, context);
}

Outcome run_spec(const Spec& spec, const Dataset& dataset, const Split& split,
                 const RunOptions& options, const Context& context) {
  FitOptions how = fit_options(dataset);
  how.keep_state = options.keep_model;
  if (options.keep_model) {
    check_can_be_saved(spec);
  }
  check_features(dataset, split.train, context);
  Model model = fit(spec, visible_task(dataset, split), how, context);
  Outcome outcome{{}, model.report()};
  if (options.keep_model) {
    outcome.model = model.with_attachment(fit_encoder(dataset, split));
  }
  static_cast<Prediction&>(outcome) = std::move(model).fitted();
  if (options.validate_folds > 0) {
    outcome.validation =
        cross_validate(spec, visible_task(dataset, split), options.validate_folds, how, context);
  }
  outcome.judge(dataset, split.test, spec.registry(), context);
  return outcome;
}

void check_can_be_saved(const Spec& spec) {
  if (const auto reason = spec.cannot_predict()) {
    throw InputError(spec.tree().at("method").location(),
                     "--save needs a method that scores new rows, but " + *reason);
  }
}

Dataset load_for_model(const Model& model, const Value& description, const LoadOptions& options,
                       const Context& context) {
  if (!model.attachment().has("views")) {
    throw InputError(
        "this model was fitted on matrices and knows no columns; score it with Model::predict()");
  }
  const StageTimer timer(context, "read");
  Encoder stored(model.attachment());
  stored.label_names = model.label_names();
  stored.kind = model.kind();
  stored.edge_sets = model.edge_sets();
  return load_new_rows(stored, description, options, context);
}

Task shown_task(const Dataset& aligned, bool shows_labels, const Context& context) {
  return visible_task(aligned, shows_labels ? choose_split(aligned, 0, context.seed()) : Split());
}

Outcome predict_table(const Model& model, const Dataset& aligned, const Context& context,
                      bool shows_labels) {
  const Split split = choose_split(aligned, 0, context.seed());
  Outcome outcome{model.predict(shown_task(aligned, shows_labels, context), context),
                  model.report()};
  std::vector<Index> judged = split.test.empty() && !shows_labels ? split.train : split.test;
  const std::size_t fitted = std::erase_if(judged, [&](Index row) {
    return std::ranges::binary_search(aligned.fitted_rows, row) && aligned.is_labelled(row);
  });
  if (fitted > 0) {
    context.note(
        fmt::format("the model was fitted on {} here, or on their groups, so they are scored but "
                    "not judged; to judge them, set 'group: none'",
                    counted(fitted, "row")));
  }
  outcome.judge(aligned, judged, model.spec().registry(), context);
  if (outcome.view_dimensions.empty()) {
    for (const View& view : aligned.task.views) {
      outcome.view_dimensions.push_back(view.features.dimensions());
    }
  }
  return outcome;
}

std::string stored_id(const Model& model, std::size_t row) {
  const std::vector<std::string>& ids = model.attachment().texts("ids");
  return ids.empty() ? std::to_string(row) : ids.at(row);
}

std::vector<std::string> stored_labels(const Model& model, std::size_t row) {
  std::vector<std::string> names;
  const arma::mat cells = model.attachment()
                              .features("positives")
                              .select(std::vector{static_cast<Index>(row)})
                              .to_dense();
  for (std::size_t label = 0; label < cells.n_elem; ++label) {
    const std::string& name = model.label_names().at(label);
    if (model.kind() == TargetKind::values && !std::isnan(cells[label])) {
      names.push_back(fmt::format("{}={}", name, cells[label]));
    } else if (cells[label] > 0) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace hgl
