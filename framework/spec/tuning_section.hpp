// The `tune:` section of a spec.
#pragma once

#include <string>

namespace hgl {

/// Whether a grid key changes only the decision, so that it can be tuned on stored scores.
inline bool is_decision_key(const std::string& key) {
  return key == "decision" || key.starts_with("decision.");
}

}  // namespace hgl
