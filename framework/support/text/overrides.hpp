// The one rule behind `extends`, `--set`, `tune` and `vary`.
#pragma once

#include <hgl/value.hpp>
#include <string>
#include <vector>

namespace hgl {

/// Maps merge, lists replace, null deletes, and a new `type` drops the old type's parameters.
Value merge(const Value& base, const Value& change);

/// The same at a dotted key, such as "method.terms.near.edges.0.k".
Value merge_at(const Value& base, const std::string& key, const Value& change);

/// The value at a dotted key, or nullptr.
const Value* find_at(const Value& tree, const std::string& key);

/// The values that a key takes in a grid: a list, or {powers_of_2: [from, to]} (or powers_of_10).
std::vector<Value> grid_values(const Value& values);

}  // namespace hgl
