// The edges that new rows bring, matched with those that a model was fitted on.
#include <fmt/format.h>

#include "estimator/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Moves the new members of each fitted hyperedge from `attached` to `hyperedges`. What is left
/// there are the hyperedges that the model has not seen.
void match_hyperedges(const std::string& name, const EdgeSet& fitted, Task& fresh) {
  std::vector<std::vector<EdgeSet::Member>> rows(fitted.hyperedge_count());
  const auto join = [&](std::size_t hyperedge, const EdgeSet& edges, std::size_t e) {
    std::ranges::copy(edges.members_of(e), std::back_inserter(rows[hyperedge]));
  };
  const auto named = fresh.hyperedges.find(name);
  for (std::size_t e = 0; named != fresh.hyperedges.end() &&
                          e < std::min(rows.size(), named->second->hyperedge_count());
       ++e) {
    join(e, *named->second, e);
  }
  const EdgeSet& given = *fresh.attached.at(name);
  const bool by_roles = fitted.is_directed() && given.is_directed();
  const auto key_of = [&](const EdgeSet& edges, std::size_t e) {
    Fingerprint key;
    for (const EdgeSet::Member& member : edges.members_of(e)) {
      key.add(member.node).add(static_cast<int>(by_roles ? member.role : Role::both));
    }
    return key;
  };
  std::multimap<Fingerprint, std::size_t> unclaimed;
  for (std::size_t e = 0; e < rows.size(); ++e) {
    unclaimed.emplace(key_of(fitted, e), e);
  }
  JoinedHyperedges parted{EdgeSet(), EdgeSet()};
  parted.add(given, 0, fresh.instances());
  EdgeSet unseen;
  for (std::size_t at = 0; at < given.edges().size(); ++at) {
    const auto [a, b, weight] = given.edges()[at];
    given.is_arc(at) ? unseen.add_arc(a, b, weight) : unseen.add_edge(a, b, weight);
  }
  for (std::size_t e = 0; e < given.hyperedge_count(); ++e) {
    if (parted.fresh.members(e).empty() || parted.stored.members(e).empty()) {
      continue;
    }
    const auto [first, end] = unclaimed.equal_range(key_of(parted.stored, e));
    if (first == end) {
      unseen.add_members(given.members_of(e), given.weight(e));
      continue;
    }
    join(first->second, parted.fresh, e);
    // The last of its kind stays, so that a row joins it whichever rows come with it.
    if (std::next(first) != end) {
      unclaimed.erase(first);
    }
  }
  EdgeSet joined;
  for (auto& members : rows) {
    joined.add_members(std::move(members));
  }
  fresh.hyperedges[name] = std::make_shared<const EdgeSet>(std::move(joined));
  fresh.attached[name] = std::make_shared<const EdgeSet>(std::move(unseen));
}

/// A signed matrix of new rows makes them heads, which means nothing in an undirected set.
void drop_roles(const std::string& name, const State& edges, Task& fresh) {
  const auto named = fresh.hyperedges.find(name);
  const State& sets = edges.nested("hyperedges");
  if (named == fresh.hyperedges.end() || !named->second || !named->second->is_directed() ||
      !sets.has(name) ||
      sets.edges(name, static_cast<std::size_t>(edges.number("rows"))).is_directed()) {
    return;
  }
  const auto plain = std::make_shared<EdgeSet>();
  for (std::size_t e = 0; e < named->second->hyperedge_count(); ++e) {
    plain->add_weighted_hyperedge(named->second->members(e), named->second->member_weights(e));
  }
  named->second = plain;
}

}  // namespace

State remember_edges(const Task& task, bool are_used) {
  std::vector<std::string> names;
  State hyperedges;
  for (const auto& [name, edges] : are_used ? task.hyperedges : NamedEdgeSets()) {
    names.push_back(name);
    hyperedges.put(name, *edges);
  }
  State directed;
  for (const auto& [name, edges] : are_used ? task.graphs : NamedEdgeSets()) {
    names.push_back(name);
    if (edges->is_directed()) {
      directed.put(name, 1.0);
    }
  }
  return State()
      .put("names", std::move(names))
      .put("hyperedges", std::move(hyperedges))
      .put("directed graphs", std::move(directed))
      .put("rows", static_cast<double>(task.instances()));
}

void match_edges(const State& edges, Task& fresh) {
  for (const std::string& name : edges.texts("names")) {
    drop_roles(name, edges, fresh);
    const auto attached = fresh.attached.find(name);
    if (attached == fresh.attached.end()) {
      if (!fresh.hyperedges.contains(name)) {
        throw InputError(fmt::format(
            "the model was fitted with the edges {}, and the new rows bring none; give theirs, or "
            "an empty set of that name to score them without",
            in_quotes(name)));
      }
      continue;
    }
    const auto fitted = static_cast<std::size_t>(edges.number("rows"));
    if (!attached->second || attached->second->least_nodes() > fresh.instances() + fitted ||
        !attached->second->has_sound_weights()) {
      throw InputError(fmt::format(
          "the edges {} need nodes below {} and finite weights, of 0 or more in hyperedges",
          in_quotes(name), fresh.instances() + fitted));
    }
    if (edges.has("directed graphs") && edges.nested("directed graphs").has(name) &&
        !attached->second->is_directed() && !attached->second->edges().empty()) {
      throw InputError(fmt::format(
          "the model was fitted with the directed graph {}, but the new rows' edges have no "
          "direction; set 'directed: true' beside their 'file', or in Python give a DiGraph or "
          "hgl.Directed",
          in_quotes(name)));
    }
    if (const State& hyperedges = edges.nested("hyperedges"); hyperedges.has(name)) {
      match_hyperedges(name, hyperedges.edges(name, fitted), fresh);
    }
  }
}

}  // namespace hgl
