// Choosing the values of a spec's grid by cross-validation.
#pragma once

#include <hgl/spec.hpp>

namespace hgl {

struct Tuned {
  /// With the chosen values, and no `tune`.
  Spec spec;
  /// A map from each key to its value.
  Value values;
  /// Their metric over the held-out rows, if any could be judged.
  std::optional<double> score = {};
};

/// Each candidate method is judged with its best decision, found on its stored scores. Ties go to
/// the spec's own value, then to the earlier one.
Tuned tune(const Spec& spec, const Task& task, const Context& context);

}  // namespace hgl
