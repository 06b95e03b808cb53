// The k-nearest-neighbour graph of each view. Rows a and b are joined if either picks the other:
//
//     W(a, b) = exp(−d(a, b)² / 2σ²)
//
// Under local scaling σ² is σ_a σ_b, where σ_a is the mean distance from a to its own picks. A row
// that lacks the view picks by the similarity that it borrows from its other views; nobody can pick
// it back, so `mutual` leaves those edges alone. In a view of similarities s, a row picks the most
// similar, and W = s^(1/σ²) with σ = 1 unless it is set or scaled.
//
//     edges: [{type: knn, k: 15, distance: cosine, mutual: true}]
#pragma once

#include "borrowing.hpp"

namespace hgl::edges {

class Knn : public EdgeSource {
 public:
  static Declaration declare() {
    std::vector<Parameter> parameters = PickRule::parameters();
    parameters.insert(parameters.begin() + 1,
                      {SigmaRule::sigma_parameter(), SigmaRule::scale_parameter()});
    parameters.push_back(
        Parameter::flag("mutual", false, "Join two rows only if each picks the other."));
    parameters.push_back(Parameter::flag(
        "local_scaling", false, "Give each row its own sigma: the mean distance to its picks."));
    return {"knn", "Joins each row to its nearest neighbours in a view, with Gaussian weights.",
            parameters};
  }

  explicit Knn(const Settings& settings) : rule_(settings), mutual_(settings.flag("mutual")) {
    rule_.width = SigmaRule::from(settings);
    rule_.local = settings.flag("local_scaling");
    if (rule_.local && rule_.width.fixed) {
      settings.reject("sigma", "local_scaling finds a sigma for each row; use sigma_scale instead");
    }
  }

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    if (task.views[view].features.dimensions() == 0) {
      return EdgeSet();
    }
    const std::vector<Edge> borrowed = each_pair_once(Borrower::within(rule_, task, view, context));
    const Space space = rule_.within(task.views[view], context);
    const auto make_edge = [&](Index from, Index to, double squared) {
      const Index a = space.rows[from];
      const Index b = space.rows[to];
      return Edge{a, b, gaussian(squared, space.width(a), space.width(b))};
    };
    std::vector<Edge> edges =
        join_picks(*space.picks, mutual_, borrowed.size(), make_edge, context);
    drop_weightless(edges, space, context);
    edges.insert(edges.end(), borrowed.begin(), borrowed.end());
    return EdgeSet(std::move(edges));
  }

  State remember(const Task& task, std::size_t view, const Context& context) const override {
    State state = rule_.remember(task, context);
    if (mutual_ && task.views[view].features.dimensions() > 0) {
      state.put("reach", pick_reach(rule_.within(task.views[view], context), rule_.k));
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
    const arma::mat* reach = mutual_ ? &state.matrix("reach") : nullptr;
    const Neighbours& picks = *from.picks;
    std::vector<Edge> edges;
    for (std::size_t at = 0; at < picks.index.n_elem; ++at) {
      const double squared = picks.squared_distance[at];
      if (reach == nullptr || squared <= (*reach)(picks.index[at])) {
        const Index a = from.rows[at / picks.index.n_rows];
        const Index b = to.rows[picks.index[at]];
        edges.push_back({a, b, gaussian(squared, from.width(a), to.width(b))});
      }
    }
    drop_weightless(edges, to, context);
    for (const auto& borrowed : Borrower::against(rule_, state, stored, fresh, view, context)) {
      edges.insert(edges.end(), borrowed.begin(), borrowed.end());
    }
    return edges;
  }

 private:
  static std::vector<Edge> each_pair_once(const BorrowedPicks& picks) {
    std::vector<Edge> edges;
    for (const std::vector<Edge>& of_row : picks) {
      for (const Edge& edge : of_row) {
        edges.push_back({std::min(edge.a, edge.b), std::max(edge.a, edge.b), edge.weight});
      }
    }
    const auto ends = [](const Edge& edge) { return std::pair(edge.a, edge.b); };
    std::sort(edges.begin(), edges.end(),
              [&](const Edge& x, const Edge& y) { return ends(x) < ends(y); });
    edges.erase(std::unique(edges.begin(), edges.end(),
                            [&](const Edge& x, const Edge& y) { return ends(x) == ends(y); }),
                edges.end());
    return edges;
  }

  PickRule rule_;
  bool mutual_;
};

}  // namespace hgl::edges
