// Clusters, coordinates, suggestions and Laplacians.
#include <hgl/explore.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>

#include "data/run/run.hpp"
#include "data/splits.hpp"
#include "python/call.hpp"

namespace hgl::python {
namespace {

/// work(task) with the GIL released. The task has the labels of the training rows.
template <class Work>
auto exploring(const Call& call, const Dataset& dataset, const Work& work) {
  const nb::gil_scoped_release released;
  const Split split = choose_split(dataset, 0, call.context().seed());
  return work(prepare_task(dataset, split, call.registry(), call.context()));
}

}  // namespace

void bind_exploring(nb::module_& module) {
  module.def(
      "explore_spec", [](const Call& call) { return explore_spec(call.registry()); }, WithoutGil());
  module.def(
      "cluster",
      [](const Call& call, const Spec& spec, const Dataset& dataset,
         std::optional<std::size_t> count) {
        return to_array(exploring(call, dataset, [&](Task task) {
          return cluster(spec, std::move(task), count, call.context()).of_instance;
        }));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("embed", [](const Call& call, const Spec& spec, const Dataset& dataset,
                         std::size_t dimensions) {
    return to_array(exploring(call, dataset, [&](Task task) {
      return embed(spec, std::move(task), dimensions, call.context()).coordinates;
    }));
  });
  module.def("suggest", [](const Call& call, const Spec& spec, const Dataset& dataset,
                           std::size_t count, const Value& picker) {
    std::vector<std::pair<Index, double>> picks;
    for (const Pick& pick : exploring(call, dataset, [&](Task task) {
           return suggest_rows(spec, std::move(task), count, {picker}, call.context());
         })) {
      picks.emplace_back(pick.instance, pick.gain);
    }
    return picks;
  });
  module.def("laplacian", [](const Call& call, const Spec& spec, const Dataset& dataset) {
    const LaplacianMatrices matrices = exploring(call, dataset, [&](Task task) {
      return matrices_of(instance_laplacian(spec, std::move(task), call.context()));
    });
    return std::pair(to_csr(matrices.sparse), to_csr(matrices.factor));
  });
}

}  // namespace hgl::python
