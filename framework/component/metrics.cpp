#include <hgl/metrics.hpp>
#include <hgl/registry.hpp>

#include "component/guard.hpp"

namespace hgl {
namespace {

std::vector<std::shared_ptr<const Metric>> all_metrics(const Registry& registry) {
  std::vector<std::shared_ptr<const Metric>> metrics;
  for (const Registry::Entry* entry : registry.entries()) {
    if (entry->offer.kind == Kind::metric) {
      metrics.push_back(registry.create<Metric>(entry->offer.declaration.name));
    }
  }
  return metrics;
}

}  // namespace

std::vector<MetricInfo> metric_infos(const Registry& registry) {
  std::vector<MetricInfo> infos;
  for (const auto& metric : all_metrics(registry)) {
    for (MetricInfo& info : metric->figures()) {
      if (std::ranges::count(infos, info.name, &MetricInfo::name) > 0) {
        throw InputError("two metrics give the figure " + info.name + "; rename one");
      }
      info.of_values = metric->traits().takes_values;
      infos.push_back(std::move(info));
    }
  }
  return infos;
}

Metrics evaluate(const Judged& judged, std::span<const Index> rows, const Registry& registry,
                 const Context& context, const std::string& only) {
  Metrics metrics;
  const Targets truth(judged.truth, judged.kind);
  metrics.rows = std::ranges::count_if(rows, [&](Index row) { return truth.is_labelled(row); });
  for (const auto& metric : all_metrics(registry)) {
    const std::vector<MetricInfo> figures = metric->figures();
    if (metric->traits().takes_values == (judged.kind == TargetKind::values) &&
        (only.empty() || std::ranges::count(figures, only, &MetricInfo::name) > 0)) {
      guarded(metric->type(), [&] { metric->measure(judged, rows, only, metrics, context); });
      std::ranges::copy(figures, std::back_inserter(metrics.infos));
    }
  }
  return metrics;
}

}  // namespace hgl
