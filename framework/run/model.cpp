#include "run/model.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "core/text.hpp"
#include "core/timing.hpp"
#include "data/splits.hpp"
#include "data/stored_columns.hpp"

namespace hgl {
namespace {

/// Scores of rows that the model has seen say little of how it does on new ones.
void warn_of_fitted_ids(const std::vector<std::string>& fitted, const Dataset& fresh,
                        const Context& context) {
  const std::unordered_set<std::string_view> known(fitted.begin(), fitted.end());
  const std::size_t seen =
      std::ranges::count_if(fresh.ids, [&](const std::string& id) { return known.contains(id); });
  if (seen > 0) {
    context.warn(
        fmt::format("the model was fitted on {} of these {}; if they are the same rows, "
                    "their scores and metrics are better than new rows will get",
                    seen, counted(fresh.ids.size(), "id")));
  }
}

}  // namespace

void check_can_be_saved(const Spec& spec) {
  if (const auto reason = spec.cannot_predict()) {
    throw InputError(spec.tree().at("method").location(),
                     "--save needs a method that scores new rows, but " + *reason);
  }
}

State table_attachment(const Dataset& dataset, const Split& split) {
  arma::mat positives = visible_task(dataset, split).labels;
  positives.replace(-1, 0);
  return remember_table(dataset)
      .put("ids", dataset.ids)
      .put("positives", Features(arma::sp_mat(positives)));
}

Dataset load_for_model(const Model& model, const Value& description, LoadOptions options,
                       const Context& context) {
  if (!model.attachment().has("views")) {
    throw InputError(
        "this model was fitted on matrices and knows no columns; score it with Model::predict()");
  }
  const StageTimer timer(context, "read");
  StoredTable stored(model.attachment());
  stored.label_names = model.label_names();
  stored.multiclass = model.multiclass();
  options.model = &stored;
  Dataset dataset = load_dataset(description, options, context);
  warn_of_fitted_ids(model.attachment().texts("ids"), dataset, context);
  return dataset;
}

Outcome predict_table(const Model& model, const Dataset& aligned, const Context& context,
                      bool shows_labels) {
  const Split split = choose_split(aligned, 0, context.seed());
  Outcome outcome{model.predict(visible_task(aligned, shows_labels ? split : Split()), context),
                  model.report()};
  outcome.judge(aligned.truth, split.test.empty() && !shows_labels ? split.train : split.test,
                context);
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
