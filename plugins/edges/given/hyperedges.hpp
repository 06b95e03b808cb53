// The hyperedges that come with the data. With incidence C, weights H and sizes Δ:
//
//     W = C H Δ⁻¹ Cᵀ  (zhou)    or    W = C H Cᵀ  (clique)
//
// A saved model keeps them, and a new row joins those that it names or brings.
//
//     edges: [{type: hyperedges, sets: [authors]}]
#pragma once

#include "sets.hpp"

namespace hgl::edges {

class GivenHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    return {"hyperedges",
            "The hyperedges that the data set brings.",
            {GivenSets::sets_parameter("hyperedges"), GivenSets::optional_parameter(),
             expansion_parameter()},
            {.uses_edges = true}};
  }

  explicit GivenHyperedges(const Settings& settings)
      : sets_(settings, "hyperedges"), expansion_(expansion_of(settings)) {}

  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    return sets_.merged(task.hyperedges, expansion_);
  }

  bool can_connect() const override { return true; }

  State remember(const Task& task, std::size_t /*view*/,
                 const Context& /*context*/) const override {
    State state;
    for (const auto& [name, set] : task.hyperedges) {
      if (sets_.includes(name)) {
        state.put(name, *set);
      }
    }
    return state;
  }

  std::optional<JoinedHyperedges> join(const State& state, const Task& stored, const Task& fresh,
                                       std::size_t /*view*/,
                                       const Context& context) const override {
    JoinedHyperedges joined{EdgeSet(expansion_), EdgeSet(expansion_)};
    for (const auto& item : state.items()) {
      const std::string& name = item.first;
      const EdgeSet kept = state.edges(name, stored.instances());
      const EdgeSet none;
      const auto given = fresh.hyperedges.find(name);
      const EdgeSet& named = given != fresh.hyperedges.end() ? *given->second : none;
      if (given == fresh.hyperedges.end()) {
        context.warn("the new rows name none of the hyperedges '" + name +
                     "', so they are scored without them");
      } else if (named.hyperedge_count() > kept.hyperedge_count()) {
        throw InputError("the new rows have " + std::to_string(named.hyperedge_count()) +
                         " hyperedges '" + name + "', but the model was fitted on only " +
                         std::to_string(kept.hyperedge_count()));
      }
      for (std::size_t at = 0; at < kept.hyperedge_count(); ++at) {
        joined.stored.add_members(kept.members_of(at), kept.weight(at));
        joined.fresh.add_members(at < named.hyperedge_count() ? named.members_of(at)
                                                              : std::vector<EdgeSet::Member>());
      }
    }
    GivenSets::add_attached(state, fresh, joined);
    return joined;
  }

 private:
  GivenSets sets_;
  Expansion expansion_;
};

}  // namespace hgl::edges
