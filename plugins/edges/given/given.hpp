// All edges that come with the data, simple or hyper, or else those of another source.
//
//     edges: [{type: given, otherwise: knn}]
#pragma once

#include "sets.hpp"

namespace hgl::edges {

class Given : public EdgeSource {
 public:
  static Declaration declare() {
    return {"given",
            "The data set's hyperedges and simple edges together.",
            {Parameter::texts(
                 "sets", "Names under the data set's `hyperedges` or `graphs`; by default all."),
             expansion_parameter(),
             Parameter::component("otherwise", Kind::edges, {},
                                  "The edges for data that brings none.")}};
  }

  explicit Given(const Settings& settings)
      : sets_(settings, "hyperedges"), otherwise_(settings.component<EdgeSource>("otherwise")) {
    Value both = Value::map({{"optional", true}, {"sets", Value::list()}});
    if (settings.has("sets")) {
      both.set("sets", settings["sets"]);
    }
    both.set("type", "graph");
    graph_ = settings.create<EdgeSource>(both);
    both.set("type", "hyperedges");
    both.set("expansion", settings["expansion"]);
    hyperedges_ = settings.create<EdgeSource>(both);
    if (otherwise_ && otherwise_->axis() != Axis::instances) {
      settings.reject("otherwise", "its edges must join rows");
    }
  }

  bool per_view() const override { return otherwise_ && otherwise_->per_view(); }
  bool uses_labels() const override { return otherwise_ && otherwise_->uses_labels(); }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    if (falls_back(task)) {
      return otherwise_->build(task, view, context);
    }
    NamedEdgeSets all = task.hyperedges;
    all.insert(task.graphs.begin(), task.graphs.end());
    sets_.check(all);
    EdgeSet edges = hyperedges_->build(task, 0, context);
    edges.add(graph_->build(task, 0, context));
    return edges;
  }

  State remember(const Task& task, std::size_t view, const Context& context) const override {
    if (falls_back(task)) {
      return State().put("otherwise", otherwise_->remember(task, view, context));
    }
    return State()
        .put("hyperedges", hyperedges_->remember(task, 0, context))
        .put("graph", graph_->remember(task, 0, context));
  }

  std::optional<JoinedHyperedges> join(const State& state, const Task& stored, const Task& fresh,
                                       std::size_t view, const Context& context) const override {
    if (otherwise_ && state.has("otherwise")) {
      return otherwise_->join(state.nested("otherwise"), stored, fresh, view, context);
    }
    auto joined = hyperedges_->join(state.nested("hyperedges"), stored, fresh, 0, context);
    if (joined) {
      GivenSets::add_attached(state.nested("graph"), fresh, *joined);
    }
    return joined;
  }

 private:
  bool falls_back(const Task& task) const {
    return otherwise_ && task.hyperedges.empty() && task.graphs.empty();
  }

  GivenSets sets_;
  std::shared_ptr<const EdgeSource> otherwise_;
  std::shared_ptr<const EdgeSource> hyperedges_;
  std::shared_ptr<const EdgeSource> graph_;
};

}  // namespace hgl::edges
