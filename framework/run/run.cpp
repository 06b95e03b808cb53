#include "run/run.hpp"

#include <fmt/format.h>

#include <hgl/outliers.hpp>

#include "core/text.hpp"
#include "run/model.hpp"

namespace hgl {
namespace {

void warn_of_outliers(const Dataset& dataset, const Context& context) {
  std::optional<std::string> first;
  std::set<Index> rows;
  for (std::size_t view = 0; view < dataset.views.size(); ++view) {
    const std::vector<std::string>& names = dataset.sources[view].feature_names;
    for (const Outlier& outlier : find_outliers(dataset.views[view].features)) {
      rows.insert(outlier.instance);
      if (!first) {
        first = fmt::format("row {} holds {} in {}, whose other values run from {:.4g} to {:.4g}",
                            in_quotes(dataset.id(outlier.instance)), outlier.value,
                            in_quotes(outlier.dimension < names.size() ? names[outlier.dimension]
                                                                       : dataset.views[view].name),
                            outlier.lowest, outlier.highest);
      }
    }
  }
  if (first) {
    std::vector<std::string> ids;
    for (const Index row : rows) {
      ids.push_back(dataset.id(row));
    }
    context.warn(fmt::format(
        "{}{}; if that stands for a missing value, empty the cell. `autoscale` "
        "limits such outliers, and other transforms do not",
        *first, ids.size() > 1 ? " (rows with outliers: " + list_names(ids, 5) + ")" : ""));
  }
}

}  // namespace

void Outcome::judge(const arma::mat& truth, std::span<const Index> rows, const Context& context) {
  if (Metrics found = evaluate(against(truth), rows, context); found.rows > 0) {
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
  warn_of_outliers(dataset, context);
  Model model = fit(spec, visible_task(dataset, split), how, context);
  Outcome outcome{{}, model.report()};
  if (options.keep_model) {
    outcome.model = model.with_attachment(table_attachment(dataset, split));
  }
  static_cast<Prediction&>(outcome) = std::move(model).fitted();
  if (options.validate_folds > 0) {
    outcome.validation =
        cross_validate(spec, visible_task(dataset, split), options.validate_folds, how, context);
  }
  outcome.judge(dataset.truth, split.test, context);
  return outcome;
}

}  // namespace hgl
