// One hyperedge of weight 1 for each row, in each view:
//
//     e_a = {a} ∪ {the k nearest neighbours of a}
//
// With `member_weights: similarity`, a weighs 1 in it and a neighbour b weighs exp(−d(a, b)² /
// 2σ²). A row that lacks the view picks by borrowed similarity, as in knn. A new row gets a
// hyperedge of its own, and joins those of its picks that would have picked it.
//
//     edges: [{type: knn_hyperedges, k: 5, member_weights: similarity}]
#pragma once

#include "borrowing.hpp"

namespace hgl::edges {

class KnnHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    std::vector<Parameter> parameters = PickRule::parameters();
    parameters.insert(
        parameters.end(),
        {expansion_parameter(),
         Parameter::choice("member_weights", {"equal", "similarity"},
                           "similarity weights a neighbour by a Gaussian of its distance."),
         SigmaRule::sigma_parameter(), SigmaRule::scale_parameter()});
    return {"knn_hyperedges",
            "One hyperedge a row, holding it and its nearest neighbours in a view.", parameters};
  }

  explicit KnnHyperedges(const Settings& settings)
      : rule_(settings),
        expansion_(expansion_of(settings)),
        weighted_(settings.text("member_weights") == "similarity") {
    rule_.width = SigmaRule::from(settings);
  }

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    EdgeSet hyperedges(expansion_);
    if (task.views[view].features.dimensions() == 0) {
      return hyperedges;
    }
    const Space space = rule_.within(task.views[view], context);
    for (std::size_t i = 0; i < space.picks->index.n_cols; ++i) {
      add(hyperedges, with_centre(picks_of(space, i, space), space.rows[i]));
    }
    for (const std::vector<Edge>& borrowed : Borrower::within(rule_, task, view, context)) {
      if (!borrowed.empty()) {
        add(hyperedges, with_centre(members_of(borrowed), borrowed.front().a));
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
      if (weighted_) {
        state.put("distances", space.picks->squared_distance);
      }
    }
    return state;
  }

  std::optional<JoinedHyperedges> join(const State& state, const Task& stored, const Task& fresh,
                                       std::size_t view, const Context& context) const override {
    JoinedHyperedges joined{EdgeSet(expansion_), EdgeSet()};
    if (stored.views[view].features.dimensions() == 0) {
      return joined;
    }
    const Space to = rule_.recall(state, stored, view);
    const Space from = rule_.against(fresh.views[view], to, context);
    const Neighbours& picks = *from.picks;
    const arma::mat& reach = state.matrix("reach");
    // build() gives at most one hyperedge a row, and first those of the rows that have the view.
    std::vector<Members> newcomers(stored.instances());
    for (std::size_t at = 0; at < picks.index.n_elem; ++at) {
      if (const double squared = picks.squared_distance[at]; squared <= reach(picks.index[at])) {
        newcomers[picks.index[at]].add(from.rows[at / picks.index.n_rows],
                                       gaussian(squared, to.sigma, to.sigma));
      }
    }
    for (std::size_t i = 0; i < newcomers.size(); ++i) {
      add(joined.stored, newcomers[i].rows.empty() ? Members() : recall(state, to, i));
      add(joined.fresh, newcomers[i]);
    }
    for (std::size_t i = 0; i < picks.index.n_cols; ++i) {
      add(joined.stored, picks_of(from, i, to));
      add(joined.fresh, with_centre({}, from.rows[i]));
    }
    for (const auto& borrowed : Borrower::against(rule_, state, stored, fresh, view, context)) {
      if (!borrowed.empty()) {
        add(joined.stored, members_of(borrowed));
        add(joined.fresh, with_centre({}, borrowed.front().a));
      }
    }
    return joined;
  }

 private:
  struct Members {
    std::vector<Index> rows;
    std::vector<double> similarities;

    void add(Index row, double similarity) {
      rows.push_back(row);
      similarities.push_back(similarity);
    }
  };

  static Members with_centre(Members members, Index centre) {
    members.add(centre, 1);
    return members;
  }

  static Members picks_of(const Space& from, std::size_t place, const Space& to) {
    Members members;
    for (std::size_t j = 0; j < from.picks->index.n_rows; ++j) {
      members.add(to.rows[from.picks->index.at(j, place)],
                  gaussian(from.picks->squared_distance.at(j, place), to.sigma, to.sigma));
    }
    return members;
  }

  static Members members_of(const std::vector<Edge>& borrowed) {
    Members members;
    for (const Edge& edge : borrowed) {
      members.add(edge.b, edge.weight);
    }
    return members;
  }

  /// The hyperedge of a stored row.
  Members recall(const State& state, const Space& stored, std::size_t place) const {
    const arma::mat& picks = state.matrix("picks");
    Members members;
    for (std::size_t j = 0; j < picks.n_rows; ++j) {
      const double squared = weighted_ ? state.matrix("distances")(j, place) : 0;
      members.add(stored.rows.at(static_cast<std::size_t>(picks(j, place))),
                  gaussian(squared, stored.sigma, stored.sigma));
    }
    return with_centre(std::move(members), stored.rows[place]);
  }

  void add(EdgeSet& hyperedges, const Members& members) const {
    if (weighted_) {
      hyperedges.add_weighted_hyperedge(members.rows, members.similarities);
    } else {
      hyperedges.add_hyperedge(members.rows);
    }
  }

  PickRule rule_;
  Expansion expansion_;
  bool weighted_;
};

}  // namespace hgl::edges
