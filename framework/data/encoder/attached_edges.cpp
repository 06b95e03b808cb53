// The edges by which new rows join those that a model was fitted on.
#include <fmt/format.h>

#include <algorithm>

#include "data/loader.hpp"
#include "data/sources/given_edges.hpp"

namespace hgl {
namespace {

/// `numbers` has a node's numbers in Task::attached: as a new row, as a fitted one, or as both.
EdgeSet with_numbers(const EdgeSet& given, const std::vector<std::vector<Index>>& numbers) {
  EdgeSet edges;
  for (std::size_t at = 0; at < given.edges().size(); ++at) {
    const Edge& edge = given.edges()[at];
    for (const Index a : numbers[edge.a]) {
      for (const Index b : numbers[edge.b]) {
        given.is_arc(at) ? edges.add_arc(a, b, edge.weight) : edges.add_edge(a, b, edge.weight);
      }
    }
  }
  for (std::size_t at = 0; at < given.hyperedge_count(); ++at) {
    std::vector<EdgeSet::Member> members;
    for (const EdgeSet::Member& member : given.members_of(at)) {
      for (const Index number : numbers[member.node]) {
        members.push_back({number, member.weight, member.role});
      }
    }
    edges.add_members(std::move(members), given.weight(at));
  }
  return edges;
}

bool joins_new_to_fitted(const EdgeSet& edges, std::size_t new_rows) {
  for (std::size_t hyperedge = 0; hyperedge < edges.hyperedge_count(); ++hyperedge) {
    const std::span<const Index> members = edges.members(hyperedge);
    if (!members.empty() && members.front() < new_rows && members.back() >= new_rows) {
      return true;
    }
  }
  return std::ranges::any_of(
      edges.edges(), [&](const Edge& edge) { return (edge.a < new_rows) != (edge.b < new_rows); });
}

}  // namespace

void attach_given_edges(const Encoder& model, Loader& loader) {
  const DataPlan& plan = loader.plan;
  Dataset& dataset = loader.dataset;
  if (model.edge_sets.empty() || (plan.hyperedges.empty() && plan.graphs.empty())) {
    return;
  }
  const std::size_t rows = dataset.rows();
  std::vector<std::vector<Index>> numbers;
  std::unordered_map<std::string_view, Index> fitted;
  Dataset nodes;
  nodes.id_column = dataset.id_column;
  const bool by_id = !model.ids.empty() && !dataset.ids.empty();
  for (Index row = 0; row < model.rows; ++row) {
    numbers.push_back({static_cast<Index>(rows + row)});
    if (by_id) {
      fitted.emplace(model.ids[row], row);
      nodes.ids.push_back(model.ids[row]);
    }
  }
  for (Index row = 0; row < rows; ++row) {
    if (const auto same = fitted.find(dataset.id(row)); same != fitted.end()) {
      numbers[same->second].push_back(row);
      continue;
    }
    numbers.push_back({row});
    if (by_id) {
      nodes.ids.push_back(dataset.ids[row]);
    }
  }
  nodes.task.labels.set_size(0, numbers.size());
  add_given_edges(plan, true, loader.context, nodes);
  bool joins = false;
  for (const NamedEdgeSets* sets : {&nodes.task.hyperedges, &nodes.task.graphs}) {
    for (const auto& [name, given] : *sets) {
      dataset.task.attached[name] = std::make_shared<const EdgeSet>(with_numbers(*given, numbers));
      joins = joins || joins_new_to_fitted(*dataset.task.attached[name], rows);
    }
  }
  if (!joins && rows >= 5) {
    report_mismatch(loader, "no edge joins a new row to a fitted one",
                    by_id
                        ? "Name the fitted rows by their ids"
                        : fmt::format("Number the new rows after the {} fitted ones", model.rows));
  }
}

}  // namespace hgl
