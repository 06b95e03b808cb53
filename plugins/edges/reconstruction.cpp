// Joins each row to those of its neighbours that rebuild it. On rows scaled to length 1, it finds
//
//     the c ≥ 0 that minimises  ½ ‖x − Σ c_j x_j‖² + lasso Σ c_j + ½ ridge Σ c_j²
//
//     edges: [{type: reconstruction, of: {type: knn, k: 20}, lasso: 0.05}]
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

/// Of the rows scaled to length 1.
arma::mat cosines(const Features& rows) {
  arma::mat gram = rows.is_sparse() ? arma::mat(rows.sparse().t() * rows.sparse())
                                    : arma::mat(rows.dense().t() * rows.dense());
  const arma::vec scale = 1 / arma::vec(arma::sqrt(gram.diag())).replace(0, 1);
  return gram % (scale * scale.t());
}

class Reconstruction : public EdgeSource {
 public:
  static Declaration declare() {
    return {
        "reconstruction",
        "Joins each row to the neighbours that rebuild it, weighted by their coefficients.",
        {Parameter::component("of", Kind::edges, "knn", "Simple edges, which give the candidates."),
         Parameter::number("lasso", 0.05, "The higher, the fewer neighbours remain.")
             .at_least(0)
             .at_most(1),
         Parameter::number("ridge", 0.01, "The higher, the more alike their weights.").above(0),
         Parameter::choice(
             "as", {"hyperedges", "edges"},
             "A hyperedge a row, in which the row itself weighs 1; or arcs from it.")},
        {.takes_values = true}};
  }

  explicit Reconstruction(const Settings& settings)
      : source_(settings.component<EdgeSource>("of")),
        lasso_(settings.number("lasso")),
        ridge_(settings.number("ridge")),
        as_hyperedges_(settings.text("as") == "hyperedges") {
    if (source_->axis() != Axis::instances) {
      settings.reject("of", "its edges must join rows");
    }
  }

  bool per_view() const override { return true; }
  bool uses_labels() const override { return source_->uses_labels(); }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    const EdgeSet given = source_->build(task, source_->per_view() ? view : 0, context);
    if (given.hyperedge_count() > 0) {
      throw InputError(
          description().location(),
          "reconstruction takes its candidates from simple edges, such as those of knn");
    }
    std::vector<std::vector<Edge>> candidates(task.instances());
    for (const auto& [a, b, weight] : given.edges()) {
      if (weight >= 0) {  // A negative edge names no neighbour.
        candidates.at(a).push_back({a, b, weight});
        candidates.at(b).push_back({b, a, weight});
      }
    }
    std::vector<std::vector<EdgeSet::Member>> chosen(task.instances());
    context.parallel_for(chosen.size(), [&](std::size_t row) {
      chosen[row] = rebuilders(task.views[view].features, std::move(candidates[row]));
    });
    EdgeSet edges;
    for (Index row = 0; row < chosen.size(); ++row) {
      if (!as_hyperedges_) {
        for (const EdgeSet::Member& member : chosen[row]) {
          edges.add_arc(row, member.node, member.weight);
        }
      } else if (!chosen[row].empty()) {
        chosen[row].push_back({row});
        edges.add_members(std::move(chosen[row]));
      }
    }
    return edges;
  }

 private:
  /// By coordinate descent.
  std::vector<EdgeSet::Member> rebuilders(const Features& features,
                                          std::vector<Edge> candidates) const {
    if (candidates.empty() || features.dimensions() == 0) {
      return {};
    }
    // A hub would cost the square of its degree.
    constexpr std::size_t max_candidates = 200;
    std::ranges::stable_sort(candidates, std::greater<>(), &Edge::weight);
    std::vector<Index> rows{candidates.front().a};
    for (const Edge& edge :
         std::span(candidates).first(std::min(candidates.size(), max_candidates))) {
      if (std::ranges::count(rows, edge.b) == 0) {
        rows.push_back(edge.b);
      }
    }
    const arma::mat gram = cosines(features.select(rows));
    arma::vec c(rows.size(), arma::fill::zeros);
    arma::vec left = gram.col(0);
    double moved = 1;
    for (int sweep = 0; sweep < 5000 && moved > 1e-8; ++sweep) {
      moved = 0;
      for (std::size_t j = 1; j < rows.size(); ++j) {
        const double best =
            std::max(left[j] + gram.at(j, j) * c[j] - lasso_, 0.0) / (gram.at(j, j) + ridge_);
        if (best != c[j]) {
          left -= (best - c[j]) * gram.col(j);
          moved = std::max(moved, std::abs(best - c[j]));
          c[j] = best;
        }
      }
    }
    std::vector<EdgeSet::Member> members;
    for (const arma::uword j : arma::uvec(arma::find(c))) {
      members.push_back({rows[j], c[j]});
    }
    return members;
  }

  std::shared_ptr<const EdgeSource> source_;
  double lasso_;
  double ridge_;
  bool as_hyperedges_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("reconstruction", hgl::edges::Reconstruction)
