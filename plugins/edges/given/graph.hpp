// The simple edges that come with the data. New rows bring their own, to the fitted rows.
//
//     W(a, b) = the sum of the weights of the edges between a and b, which may be negative
//
//     edges: [{type: graph, sets: [referrals]}]
#pragma once

#include "sets.hpp"

namespace hgl::edges {

class GivenGraph : public EdgeSource {
 public:
  static Declaration declare() {
    return {"graph",
            "The simple edges that the data set brings.",
            {GivenSets::sets_parameter("graphs"), GivenSets::optional_parameter()},
            {.uses_edges = true}};
  }

  explicit GivenGraph(const Settings& settings) : sets_(settings, "graphs") {}

  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    return sets_.merged(task.graphs, Expansion::zhou);
  }

  bool can_connect() const override { return true; }

  State remember(const Task& task, std::size_t /*view*/,
                 const Context& /*context*/) const override {
    State names;
    for (const auto& [name, set] : task.graphs) {
      if (sets_.includes(name)) {
        names.put(name, 1.0);
      }
    }
    return names;
  }

  std::optional<JoinedHyperedges> join(const State& names, const Task& /*stored*/,
                                       const Task& fresh, std::size_t /*view*/,
                                       const Context& /*context*/) const override {
    JoinedHyperedges joined{EdgeSet(), EdgeSet()};
    GivenSets::add_attached(names, fresh, joined);
    return joined;
  }

 private:
  GivenSets sets_;
};

}  // namespace hgl::edges
