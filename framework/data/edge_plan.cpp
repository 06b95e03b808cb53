#include "data/edge_plan.hpp"

#include "support/text/checks.hpp"

namespace hgl {

EdgePlan plan_edges(const Value& entry, bool are_hyperedges, FilePlanner& files) {
  if (entry.is_map()) {
    std::vector<std::string> keys{"file",     "nodes",     "absent", "columns",
                                  "variable", "transpose", "header", "encoding",
                                  "decimal",  "sheet",     "skip",   "format"};
    if (are_hyperedges) {
      keys.emplace_back("member_weights");
    }
    check_keys(entry, keys, are_hyperedges ? "a file of hyperedges" : "a graph");
  }
  EdgePlan plan{entry.is_list() ? TablePart() : files.part(entry, "columns")};
  if (plan.part.file.empty() || !plan.part.test_file.empty()) {
    throw InputError(entry.location(), "a set of edges needs one 'file'");
  }
  // The data set's own `header` speaks of its tables.
  if (!entry.is_map() || given_in(entry, "header") == nullptr) {
    plan.part.header.reset();
  }
  if (!entry.is_map()) {
    return plan;
  }
  if (const Value* nodes = given_in(entry, "nodes")) {
    plan.nodes =
        static_cast<EdgePlan::Nodes>(1 + place_among(*nodes, "nodes", {"from_0", "from_1", "ids"}));
  }
  if (const Value* weights = given_in(entry, "member_weights")) {
    plan.has_member_weights = weights->flag();
  }
  if (const Value* format = given_in(entry, "format")) {
    place_among(*format, "format", {"lines", "lists", "pairs", "matrix", "gmt", "hmetis", "hif"});
    plan.format = format->text();
  }
  if (const Value& columns = plan.part.columns;
      !columns.is_null() &&
      (!columns.is_list() || columns.items().size() < 2 || columns.items().size() > 3)) {
    throw InputError(columns.location(),
                     are_hyperedges ? "'columns' is [NODE, HYPEREDGE] or [NODE, HYPEREDGE, WEIGHT]"
                                    : "'columns' is [SOURCE, TARGET] or [SOURCE, TARGET, WEIGHT]");
  }
  return plan;
}

}  // namespace hgl
