#include "data/attached_edges.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/given_edges.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// For each node, its numbers in Task::attached: as a new row, as a fitted one, or as both.
using NodeNumbers = std::vector<std::vector<Index>>;

EdgeSet with_numbers(const EdgeSet& given, const NodeNumbers& numbers) {
  EdgeSet edges;
  for (const Edge& edge : given.edges()) {
    for (const Index a : numbers[edge.a]) {
      for (const Index b : numbers[edge.b]) {
        edges.add_edge(a, b, edge.weight);
      }
    }
  }
  for (std::size_t hyperedge = 0; hyperedge < given.hyperedge_count(); ++hyperedge) {
    const std::span<const Index> nodes = given.members(hyperedge);
    const std::span<const double> node_weights = given.member_weights(hyperedge);
    std::vector<Index> members;
    std::vector<double> weights;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      members.insert(members.end(), numbers[nodes[at]].begin(), numbers[nodes[at]].end());
      weights.resize(members.size(), node_weights.empty() ? 1 : node_weights[at]);
    }
    edges.add_weighted_hyperedge(members, weights, given.weight(hyperedge));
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

void attach_given_edges(const DataPlan& plan, const StoredTable& model,
                        const Mismatches& mismatches, const Context& context, Dataset& dataset) {
  if (model.edge_sets.empty() || (plan.hyperedges.empty() && plan.graphs.empty())) {
    return;
  }
  const std::size_t rows = dataset.rows();
  NodeNumbers numbers;
  std::unordered_map<std::string_view, Index> fitted;
  Dataset nodes{.name = dataset.name, .id_column = dataset.id_column};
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
  nodes.truth.set_size(0, numbers.size());
  add_given_edges(plan, true, context, nodes);
  bool joins = false;
  for (const NamedEdgeSets* sets : {&nodes.hyperedges, &nodes.graphs}) {
    for (const auto& [name, given] : *sets) {
      dataset.attached[name] = std::make_shared<const EdgeSet>(with_numbers(*given, numbers));
      joins = joins || joins_new_to_fitted(*dataset.attached[name], rows);
    }
  }
  if (!joins && rows >= 5) {
    mismatches.report(
        "no edge joins a new row to a fitted one",
        by_id ? "Name the fitted rows by their ids"
              : fmt::format("Number the new rows after the {} fitted ones", model.rows));
  }
}

void require_edge_sets(const StoredTable& model, const Mismatches& mismatches, Dataset& dataset) {
  for (const std::string& name : model.edge_sets) {
    if (dataset.attached.contains(name) || dataset.hyperedges.contains(name)) {
      continue;
    }
    const auto column = model.hyperedges.find(name);
    mismatches.report(
        fmt::format("the model learned from the edges {}, and the new rows bring none",
                    in_quotes(name)),
        column != model.hyperedges.end()
            ? "Give them the column " + in_quotes(column->second.name)
            : "Give them under that name in 'graphs' or 'hyperedges', with the fitted rows by id");
    dataset.attached[name] = std::make_shared<const EdgeSet>();
  }
}

}  // namespace hgl
