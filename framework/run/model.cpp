#include "run/model.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "data/splits.hpp"
#include "data/stored_columns.hpp"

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

void check_can_be_saved(const Spec& spec) {
  if (const auto reason = spec.cannot_predict()) {
    throw InputError(spec.tree().at("method").location(),
                     "--save needs a method that scores new rows, but " + *reason);
  }
}

State table_attachment(const Dataset& dataset, const Split& split) {
  State views;
  for (std::size_t view = 0; view < dataset.views.size(); ++view) {
    views.put(std::to_string(view), remember_columns(dataset.views[view], dataset.sources[view]));
  }
  arma::mat positives = visible_task(dataset, split).labels;
  positives.replace(-1, 0);
  State table;
  table.put("views", std::move(views))
      .put("ids", dataset.ids)
      .put("positives", Features(arma::sp_mat(positives)));
  if (!dataset.id_column.empty()) {
    table.put("id column", std::vector{dataset.id_column});
  }
  return table;
}

std::string id_column(const Model& model) {
  const State& table = model.attachment();
  return table.has("id column") ? table.texts("id column").at(0) : std::string();
}

Dataset align(const Model& model, const Dataset& dataset, const Context& context) {
  if (!model.attachment().has("views")) {
    throw InputError(
        "this model was fitted on matrices and knows no columns; score it with Model::predict()");
  }
  Dataset aligned{dataset.name};
  aligned.label_names = model.label_names();
  aligned.multiclass = model.multiclass();
  aligned.truth = aligned_truth(dataset, aligned.label_names, aligned.multiclass);
  aligned.ids = dataset.ids;
  aligned.split = dataset.split;
  const State& views = model.attachment().nested("views");
  for (std::size_t view = 0; view < views.items().size(); ++view) {
    const State& stored = views.nested(std::to_string(view));
    aligned.views.push_back(match_columns(stored, dataset, context));
    aligned.sources.push_back({stored.texts("features")});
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

Outcome predict_table(const Model& model, const Dataset& aligned, const Context& context) {
  Outcome outcome{model.predict(visible_task(aligned, {}), context), model.report()};
  const Split split = choose_split(aligned, 0, context.seed());
  outcome.judge(aligned.truth, split.test.empty() ? split.train : split.test, context);
  if (outcome.view_dimensions.empty()) {
    for (const View& view : aligned.views) {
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
  model.attachment()
      .features("positives")
      .select(std::vector{static_cast<Index>(row)})
      .for_each(0,
                [&](std::size_t label, double) { names.push_back(model.label_names().at(label)); });
  return names;
}

}  // namespace hgl
