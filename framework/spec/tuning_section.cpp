// The `tune:` section of a spec.
#include <fmt/format.h>

#include <hgl/metrics.hpp>
#include <hgl/spec.hpp>

#include "support/text/overrides.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr double max_candidates = 100'000;

void check_grid_size(const Tuning& tuning, const Location& where) {
  double methods = 1;
  double decisions = 1;
  for (const GridAxis& axis : tuning.grid) {
    const auto size = static_cast<double>(axis.values.size());
    if (axis.is_of_decision()) {
      decisions *= size;
    } else if (tuning.strategy == Tuning::Strategy::grid) {
      methods *= size;
    } else {
      methods += size;
    }
  }
  if (std::max(methods, decisions) > max_candidates) {
    throw InputError(where,
                     fmt::format("the grid has {:.0f} combinations, past the limit of {:.0f}; "
                                 "use fewer values, or `search: random` or `search: one_at_a_time`",
                                 std::max(methods, decisions), max_candidates));
  }
}

}  // namespace

std::vector<Parameter> tuning_parameters(const Registry& registry) {
  const Tuning defaults;
  std::vector<std::string> metrics;
  for (const MetricInfo& info : metric_infos(registry)) {
    metrics.push_back(info.name);
  }
  Parameter metric = Parameter::choice(
      "metric", metrics, "What the values are chosen by; for real values, r2 in place of f1.");
  metric.fallback = defaults.metric;
  return {
      Parameter::integer("folds", defaults.folds, "Folds of the labelled rows.").at_least(2),
      metric,
      Parameter::choice(
          "search", {"grid", "random", "one_at_a_time"},
          "Every combination, some at random, or one key at a time in the grid's order."),
      Parameter::integer("trials", defaults.trials, "Combinations that `random` tries.")
          .at_least(1)
          .at_most(max_candidates),
      Parameter::integer("passes", defaults.passes,
                         "The most passes of `one_at_a_time` over the keys.")
          .at_least(1),
      Parameter::number("margin", defaults.margin,
                        "A method key leaves the spec's own value only if the metric gains more "
                        "than margin / held-out rows, which guards against luck with few labels.")
          .at_least(0),
      Parameter::integer("rows", {},
                         "Search on a sample of at most this many labelled rows and as many "
                         "others, unless the data brings edges, which a sample would cut.")
          .at_least(2),
      Parameter::any("grid", "For each dotted key, the values to try."),
  };
}

Tuning Spec::tuning() const {
  const Value* typed = tree_.find("tune");
  if (typed == nullptr || typed->is_null()) {
    return {};
  }
  Value values = resolve_parameters(tuning_parameters(*registry_), *typed, "`tune`");
  values.erase("grid");
  const Settings settings(values, *registry_);
  Tuning tuning;
  tuning.settings = values;
  tuning.folds = settings.integer("folds");
  tuning.metric = settings.text("metric");
  tuning.trials = settings.integer("trials");
  tuning.passes = settings.integer("passes");
  tuning.margin = settings.number("margin");
  if (settings.has("rows")) {
    tuning.rows = settings.integer("rows");
  }
  if (settings.text("search") != "grid") {
    tuning.strategy = settings.text("search") == "random" ? Tuning::Strategy::random
                                                          : Tuning::Strategy::one_at_a_time;
  }
  if (const Value* grid = typed->find("grid"); grid != nullptr && !grid->is_null()) {
    for (const auto& [key, choices] : grid->entries()) {
      const std::string top = split_text(key, '.').front();
      if (top != "method" && top != "decision" && top != "params") {
        throw InputError(
            choices.location(),
            fmt::format("{} cannot be tuned; a key starts with method, decision or params",
                        in_quotes(key)));
      }
      tuning.grid.push_back({key, grid_values(choices)});
    }
    check_grid_size(tuning, grid->location());
  }
  return tuning;
}

}  // namespace hgl
