// The terms that a spec lays over a data set.
#pragma once

#include <hgl/graph_method.hpp>
#include <hgl/spec.hpp>

#include "data/dataset.hpp"

namespace hgl {

struct GraphModel {
  std::shared_ptr<const GraphMethod> method;
  /// As the method sees it, after all transforms.
  Task task;
  Assembly assembly;
};

/// Whether the spec's method is a list of terms, and not a baseline.
bool has_terms(const Spec& spec);

enum class Tune { no, yes };

/// Throws InputError if the method has no terms.
GraphModel build_graph_model(const Spec& spec, const Dataset& dataset, const Split& split,
                             Tune tune, const Context& context);

}  // namespace hgl
