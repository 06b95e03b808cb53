// An entry of `hyperedges` or `graphs` that names a file.
#pragma once

#include "data/file_plan.hpp"

namespace hgl {

struct EdgePlan {
  enum class Nodes { unstated, from_0, from_1, ids };

  /// Its `columns` are a list in the order of their roles.
  TablePart part;
  Nodes nodes = Nodes::unstated;
  bool has_member_weights = true;
  /// Empty to go by the file's name and first line.
  std::string format = {};
};

EdgePlan plan_edges(const Value& entry, bool are_hyperedges, FilePlanner& files);

}  // namespace hgl
