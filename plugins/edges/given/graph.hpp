// The simple edges that come with the data. New rows have none, so a model can be saved only if the
// source is `optional`.
//
//     W(a, b) = the sum of the weights of the edges between a and b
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
            {GivenSets::sets_parameter("graphs"), GivenSets::optional_parameter()}};
  }

  explicit GivenGraph(const Settings& settings) : sets_(settings, "graphs") {}

  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    return sets_.merged(task.graphs, Expansion::zhou);
  }

  bool can_connect() const override { return sets_.is_optional(); }

  State remember(const Task& task, std::size_t /*view*/, const Context& context) const override {
    if (!task.graphs.empty()) {
      context.warn(
          "new rows are in none of the data set's graphs, so the saved model scores them without "
          "those edges");
    }
    return {};
  }

  std::vector<Edge> connect(const State& /*state*/, const Task& /*stored*/, const Task& /*fresh*/,
                            std::size_t /*view*/, const Context& /*context*/) const override {
    return {};
  }

 private:
  GivenSets sets_;
};

}  // namespace hgl::edges
