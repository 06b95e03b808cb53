// One hyperedge of weight 1 for each row, in each view:
//
//     e_a = {a} ∪ {the k nearest neighbours of a}
//
// A row that lacks the view picks by borrowed similarity, as in knn. A new row gets a hyperedge of
// its own, and joins those of its picks that would have picked it.
//
//     edges: [{type: knn_hyperedges, k: 5}]
#pragma once

#include "borrowing.hpp"

namespace hgl::edges {

class KnnHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    std::vector<Parameter> parameters = PickRule::parameters();
    parameters.push_back(expansion_parameter());
    return {"knn_hyperedges",
            "One hyperedge a row, holding it and its nearest neighbours in a view.", parameters};
  }

  explicit KnnHyperedges(const Settings& settings)
      : rule_(settings), expansion_(expansion_of(settings)) {}

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    EdgeSet hyperedges(expansion_);
    if (task.views[view].features.dimensions() == 0) {
      return hyperedges;
    }
    const Space space = rule_.within(task.views[view], context);
    const arma::Mat<Index>& picks = space.picks->index;
    std::vector<Index> members;
    for (std::size_t i = 0; i < picks.n_cols; ++i) {
      members = {space.rows[i]};
      for (std::size_t j = 0; j < picks.n_rows; ++j) {
        members.push_back(space.rows[picks.at(j, i)]);
      }
      hyperedges.add_hyperedge(members);
    }
    for (const std::vector<Edge>& borrowed : Borrower::within(rule_, task, view, context)) {
      if (!borrowed.empty()) {
        members = {borrowed.front().a};
        for (const Edge& edge : borrowed) {
          members.push_back(edge.b);
        }
        hyperedges.add_hyperedge(members);
      }
    }
    return hyperedges;
  }

  State remember(const Task& task, std::size_t view, const Context& context) const override {
    State state = rule_.remember(task, context);
    if (task.views[view].features.dimensions() > 0) {
      const Space space = rule_.within(task.views[view], context);
      state.put("reach", pick_reach(space, rule_.k));
      state.put("picks", arma::conv_to<arma::mat>::from(space.picks->index));
    }
    return state;
  }

  std::vector<Edge> connect(const State& state, const Task& stored, const Task& fresh,
                            std::size_t view, const Context& context) const override {
    if (stored.views[view].features.dimensions() == 0) {
      return {};
    }
    const Space to = rule_.recall(state, stored, view);
    const Space from = rule_.against(fresh.views[view], to, context);
    const arma::mat& reach = state.matrix("reach");
    const arma::mat& theirs = state.matrix("picks");
    const Neighbours& picks = *from.picks;
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < picks.index.n_cols; ++i) {
      std::map<Index, double> affinities;
      for (std::size_t j = 0; j < picks.index.n_rows; ++j) {
        const Index pick = picks.index.at(j, i);
        affinities[to.rows[pick]] += affinity(picks.index.n_rows + 1);
        if (picks.squared_distance.at(j, i) <= reach(pick)) {
          const double share = affinity(theirs.n_rows + 2);
          affinities[to.rows[pick]] += share;
          for (std::size_t at = 0; at < theirs.n_rows; ++at) {
            affinities[to.rows.at(static_cast<std::size_t>(theirs(at, pick)))] += share;
          }
        }
      }
      for (const auto& [row, weight] : affinities) {
        edges.push_back({from.rows[i], row, weight});
      }
    }
    for (const auto& borrowed : Borrower::against(rule_, state, stored, fresh, view, context)) {
      for (const Edge& edge : borrowed) {
        edges.push_back({edge.a, edge.b, affinity(borrowed.size() + 1)});
      }
    }
    return edges;
  }

 private:
  /// Between two members of a hyperedge of this size.
  double affinity(std::size_t size) const {
    return expansion_ == Expansion::zhou ? 1 / static_cast<double>(size) : 1;
  }

  PickRule rule_;
  Expansion expansion_;
};

}  // namespace hgl::edges
