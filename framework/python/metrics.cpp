// Metrics written in Python, each of one figure.
#include <cmath>
#include <hgl/metrics.hpp>

#include "python/components.hpp"

namespace hgl::python {
namespace {

class PythonMetric : public InPython<Metric> {
 public:
  PythonMetric(Callback function, const Settings& /*settings*/, MetricInfo info)
      : InPython(std::move(function)), info_(std::move(info)) {}

  std::vector<MetricInfo> figures() const override { return {info_}; }

  void measure(const Judged& judged, std::span<const Index> rows, const std::string& /*only*/,
               Metrics& metrics, const Context& /*context*/) const override {
    const Targets truth(judged.truth, judged.kind);
    std::vector<Index> known(rows.begin(), rows.end());
    std::erase_if(known, [&](Index row) { return !truth.is_labelled(row); });
    const bool has_probabilities =
        judged.probabilities != nullptr && !judged.probabilities->empty();
    if (known.empty() || (info_.needs_probabilities && !has_probabilities)) {
      return;
    }
    const arma::uvec columns = arma::conv_to<arma::uvec>::from(known);
    const auto of_rows = [&]<class Cell>(const arma::Mat<Cell>& cells) {
      return cells.empty() ? nb::none() : to_array(arma::Mat<Cell>(cells.cols(columns)));
    };
    const double figure = with_function([&](const auto& function) {
      return nb::cast<double>(
          function(of_rows(judged.truth), of_rows(judged.scores), of_rows(judged.predictions),
                   has_probabilities ? of_rows(*judged.probabilities) : nb::none(),
                   judged.kind == TargetKind::classes));
    });
    if (std::isfinite(figure)) {
      metrics.values[info_.name] = figure;
    }
  }

 private:
  MetricInfo info_;
};

void add_metric(const Call& call, const Declaration& declaration, nb::callable function,
                bool higher_is_better, bool needs_probabilities) {
  add_component<PythonMetric>(
      call, declaration, std::move(function),
      MetricInfo{declaration.name, declaration.name, higher_is_better, needs_probabilities});
  metric_infos(call.registry());  // refuses a name that is taken
}

}  // namespace

void bind_metrics(nb::module_& module) { module.def("add_metric", add_metric); }

}  // namespace hgl::python
