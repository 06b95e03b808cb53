// Makes two sets of undirected hyperedges from each directed set of the data. Rows that point to
// the same row are often alike, even where no edge joins rows that are (Zhou, Schölkopf and Hofmann
// 2004).
//
//     tails of NAME:  for each row, the rows that point to it
//     heads of NAME:  for each row, the rows that it points to
//
// Negative edges get hyperedges of their own. A hyperedge with many tails and many heads is not
// spelt out row by row: it gives its tails to the one set, and its heads to the other.
//
//     stages: [directions]
#include <hgl/plugin.hpp>

namespace hgl::stages {
namespace {

constexpr std::size_t max_on_smaller_side = 4;

using Members = std::vector<EdgeSet::Member>;

/// The rows on one side of directed edges, gathered by what is on the other.
class Side {
 public:
  explicit Side(Role role) : role_(role) {}

  std::string name(const std::string& set) const {
    return (role_ == Role::tail ? "tails of " : "heads of ") + set;
  }

  /// Those of the members that are on this side, or on the other.
  Members own(Members members, bool is_this_side = true) const {
    std::erase_if(members, [&](const EdgeSet::Member& member) {
      return member.weight == 0 ||
             (member.role != Role::both && (member.role == role_) != is_this_side);
    });
    return members;
  }

  /// Gathers some rows of a set's hyperedge.
  void add(const Members& rows, const EdgeSet& edges, std::size_t hyperedge) {
    const Members all = edges.members_of(hyperedge);
    const std::size_t others = own(all, false).size();
    if (others > 0 && std::min(others, own(all).size()) <= max_on_smaller_side) {
      add(rows, all, edges.weight(hyperedge));
      return;
    }
    for (const EdgeSet::Member& row : own(rows)) {
      entries_.push_back(
          {{Meeting::hyperedge, hyperedge}, row.node, edges.weight(hyperedge) * row.weight});
    }
  }

  /// Gathers rows at each of the targets on the other side, which share the weight.
  void add(const Members& rows, const Members& targets, double weight) {
    const Members others = own(targets, false);
    double size = 0;
    for (const EdgeSet::Member& other : others) {
      size += other.weight;
    }
    for (const EdgeSet::Member& row : own(rows)) {
      for (const EdgeSet::Member& other : others) {
        entries_.push_back({{weight < 0 ? Meeting::against : Meeting::towards, other.node},
                            row.node,
                            std::abs(weight) * row.weight * (other.weight / size)});
      }
    }
  }

  void add(const EdgeSet& edges) {
    for (std::size_t at = 0; at < edges.edges().size(); ++at) {
      const Members ends = ends_of(edges, at);
      add({ends[0]}, {ends[1]}, edges.edges()[at].weight);
      add({ends[1]}, {ends[0]}, edges.edges()[at].weight);
    }
    for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
      add(edges.members_of(e), edges, e);
    }
  }

  static Members ends_of(const EdgeSet& edges, std::size_t at) {
    const bool is_arc = edges.is_arc(at);
    return {{edges.edges()[at].a, 1, is_arc ? Role::tail : Role::both},
            {edges.edges()[at].b, 1, is_arc ? Role::head : Role::both}};
  }

  /// One hyperedge for each place at which `fitted` has gathered rows.
  std::shared_ptr<const EdgeSet> hyperedges(const Side& fitted) {
    std::ranges::sort(entries_);
    std::vector<Place> places;
    std::ranges::transform(fitted.entries_, std::back_inserter(places), &Entry::place);
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    const auto edges = std::make_shared<EdgeSet>();
    for (const Place& place : places) {
      Members members;
      for (auto entry = std::ranges::lower_bound(entries_, place, {}, &Entry::place);
           entry != entries_.end() && entry->place == place; ++entry) {
        if (members.empty() || members.back().node != entry->row) {
          members.push_back({entry->row, 0});
        }
        members.back().weight += entry->weight;
      }
      edges->add_members(std::move(members));
    }
    return edges;
  }

 private:
  enum class Meeting { towards, against, hyperedge };
  using Place = std::pair<Meeting, std::size_t>;
  struct Entry {
    Place place;
    Index row;
    double weight;

    auto operator<=>(const Entry&) const = default;
  };

  Role role_;
  std::vector<Entry> entries_;
};

/// Gathers the new rows by the edges that the fitted set lacks, and returns those hyperedges'
/// sides.
std::shared_ptr<const EdgeSet> add_attached(const EdgeSet& edges, Index count, Side& side) {
  const auto gather = [&](const Members& members, double weight) {
    Members fresh;
    Members stored;
    for (const auto& [node, share, role] : members) {
      (node < count ? fresh : stored).push_back({node < count ? node : node - count, share, role});
    }
    side.add(fresh, stored, weight);
  };
  for (std::size_t at = 0; at < edges.edges().size(); ++at) {
    gather(Side::ends_of(edges, at), edges.edges()[at].weight);
  }
  const auto sides = std::make_shared<EdgeSet>();
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    gather(edges.members_of(e), edges.weight(e));
    Members members = side.own(edges.members_of(e));
    std::ranges::for_each(members, [](EdgeSet::Member& member) { member.role = Role::both; });
    sides->add_members(std::move(members), edges.weight(e));
  }
  return sides;
}

class Directions : public Stage {
 public:
  static Declaration declare() {
    return {"directions",
            "Joins the rows that point to the same row, and those that the same row points to.",
            {Parameter::flag("keep", false, "Keep the directed sets beside the new ones.")},
            {.uses_edges = true, .takes_values = true}};
  }

  explicit Directions(const Settings& settings) : keeps_(settings.flag("keep")) {}

  bool uses_labels() const override { return false; }

  Staged fit(Task task, bool keep_state, const Context& /*context*/) const override {
    NamedEdgeSets given = task.hyperedges;
    given.insert(task.graphs.begin(), task.graphs.end());
    std::erase_if(given, [](const auto& set) { return !set.second->is_directed(); });
    State sets;
    for (const auto& [name, edges] : given) {
      for (const Role role : {Role::tail, Role::head}) {
        Side side(role);
        side.add(*edges);
        task.hyperedges[side.name(name)] = side.hyperedges(side);
      }
      if (keep_state) {
        sets.put(name, *edges);
      }
      drop(name, task);
    }
    const auto rows = static_cast<double>(task.instances());
    return {std::move(task), State().put("sets", std::move(sets)).put("rows", rows)};
  }

  Task apply(const State& state, Task fresh, const Context& /*context*/) const override {
    const State& sets = state.nested("sets");
    for (const auto& item : sets.items()) {
      const std::string& name = item.first;
      const EdgeSet edges = sets.edges(name, static_cast<std::size_t>(state.number("rows")));
      const EdgeSet joining = fresh.hyperedges.contains(name) ? *fresh.hyperedges[name] : EdgeSet();
      for (const Role role : {Role::tail, Role::head}) {
        Side fitted(role);
        fitted.add(edges);
        Side side(role);
        for (std::size_t e = 0; e < std::min(edges.hyperedge_count(), joining.hyperedge_count());
             ++e) {
          side.add(joining.members_of(e), edges, e);
        }
        if (fresh.attached.contains(name)) {
          fresh.attached[side.name(name)] =
              add_attached(*fresh.attached[name], static_cast<Index>(fresh.instances()), side);
        }
        fresh.hyperedges[side.name(name)] = side.hyperedges(fitted);
      }
      drop(name, fresh);
    }
    return fresh;
  }

 private:
  void drop(const std::string& name, Task& task) const {
    if (!keeps_) {
      task.hyperedges.erase(name);
      task.graphs.erase(name);
      task.attached.erase(name);
    }
  }

  bool keeps_;
};

}  // namespace
}  // namespace hgl::stages

HGL_PLUGIN("directions", hgl::stages::Directions)
