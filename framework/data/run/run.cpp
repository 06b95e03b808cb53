#include "data/run/run.hpp"

#include <fmt/format.h>

#include <hgl/toolkit/outliers.hpp>

#include "data/run/giveaways.hpp"
#include "data/run/model.hpp"
#include "data/stored_columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// With neither features nor edges, only a row's known labels can tell of its others.
void check_something_to_learn_from(const Dataset& dataset) {
  const auto has_features = [](const View& view) { return view.features.dimensions() > 0; };
  if (!dataset.hyperedges.empty() || !dataset.graphs.empty() ||
      std::ranges::any_of(dataset.views, has_features)) {
    return;
  }
  for (Index row = 0; row < dataset.rows() && !dataset.truth.is_empty(); ++row) {
    if (arma::any(dataset.truth.col(row)) && !arma::all(dataset.truth.col(row))) {
      return;
    }
  }
  std::vector<std::string> unused;
  for (const ColumnRun& run : dataset.columns) {
    if (run.role != "label" && run.role != "class") {
      unused.insert(unused.end(), run.names.begin(), run.names.end());
    }
  }
  throw InputError("the data has no feature and no edge, so there is nothing to learn from" +
                   (unused.empty()
                        ? ""
                        : fmt::format("; to use {}, give it a type, as in '{}'",
                                      list_names(unused, 5), type_setting(unused.back(), {}))));
}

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
        "{}{}; it is read as typed, and `autoscale` limits it. If it stands for a missing value, "
        "list it under 'missing'",
        *first, ids.size() > 1 ? " (rows with outliers: " + list_names(ids, 5) + ")" : ""));
  }
}

}  // namespace

void Outcome::judge(const Dataset& dataset, std::span<const Index> rows, const Registry& registry,
                    const Context& context) {
  const Judged judged =
      against(dataset.truth, dataset.multiclass ? TargetKind::classes : TargetKind::labels);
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
  check_something_to_learn_from(dataset);
  warn_of_outliers(dataset, context);
  warn_of_giveaways(dataset, split.train, context);
  Model model = fit(spec, visible_task(dataset, split), how, context);
  Outcome outcome{{}, model.report()};
  if (options.keep_model) {
    outcome.model = model.with_attachment(remember_table(dataset, split));
  }
  static_cast<Prediction&>(outcome) = std::move(model).fitted();
  if (options.validate_folds > 0) {
    outcome.validation =
        cross_validate(spec, visible_task(dataset, split), options.validate_folds, how, context);
  }
  outcome.judge(dataset, split.test, spec.registry(), context);
  return outcome;
}

}  // namespace hgl
