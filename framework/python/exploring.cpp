// Clusters, coordinates, suggestions, completed sets and Laplacians.
#include <hgl/complete.hpp>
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

void bind_completing(nb::module_& module) {
  module.def(
      "complete_spec", [](const Call& call) { return complete_spec(call.registry()); },
      WithoutGil());
  module.def("complete", [](const Call& call, const Spec& spec, const Dataset& dataset,
                            const std::vector<Set>& sets, std::size_t top) {
    return exploring(call, dataset, [&](Task task) {
      const Completion completion(spec, std::move(task), call.context());
      const std::vector<Candidates> ranked = completion.complete(sets, top, call.context());
      std::vector<std::tuple<std::size_t, std::size_t, Index, double>> lines;
      for (std::size_t set = 0; set < sets.size(); ++set) {
        for (std::size_t at = 0; at < ranked[set].size(); ++at) {
          lines.emplace_back(set, at + 1, ranked[set][at].instance, ranked[set][at].score);
        }
      }
      return lines;
    });
  });
  module.def("score_sets", [](const Call& call, const Spec& spec, const Dataset& dataset,
                              const std::vector<Set>& sets) {
    return exploring(call, dataset, [&](Task task) {
      return Completion(spec, std::move(task), call.context()).score(sets, call.context());
    });
  });
  module.def("validate_completion",
             [](const Call& call, const Spec& spec, const Dataset& dataset, std::size_t folds) {
               return exploring(call, dataset, [&](const Task& task) {
                 return validate_completion(spec, task, folds, call.context()).values;
               });
             });
}

}  // namespace

void bind_exploring(nb::module_& module) {
  bind_completing(module);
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
