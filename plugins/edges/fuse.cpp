// One graph from the graphs that a source gives the views, each of which diffuses through the
// others (Wang et al. 2014). With S the walk on a view's graph, and P its lazy, symmetric form:
//
//     P_v ← S_v × mean(P_u for u ≠ v) × S_vᵀ
//
//     edges: [{type: fuse, of: {type: knn, k: 20}}]
#include <hgl/plugin.hpp>
#include <hgl/toolkit/signs.hpp>

namespace hgl::edges {
namespace {

// Each view holds two dense matrices of rows × rows.
constexpr double max_fused_cells = 1.5e8;

/// Each column without its diagonal entry, and then scaled to this sum.
arma::mat off_diagonal_shares(arma::mat w, double sum) {
  w.diag().zeros();
  return w.each_row() % (sum / arma::rowvec(arma::sum(w, 0)).replace(0, 1));
}

arma::mat lazy_symmetric(arma::mat w) {
  w = off_diagonal_shares(std::move(w), 0.5);
  w.diag().fill(0.5);
  return (w + w.t()) / 2;
}

class Fuse : public EdgeSource {
 public:
  static Declaration declare() {
    return {
        "fuse",
        "Lets the views' graphs diffuse through each other. It is dense: rows² × views may reach "
        "150 million.",
        {Parameter::component("of", Kind::edges, "knn", "The source of each view's graph."),
         Parameter::integer("rounds", 10, "The rounds of diffusion."),
         Parameter::integer("keep", 20, "The strongest edges that each row keeps.").at_least(1)},
        {.takes_values = true, .needs_features = true}};
  }

  explicit Fuse(const Settings& settings)
      : source_(settings.component<EdgeSource>("of")),
        rounds_(settings.integer("rounds")),
        keep_(settings.integer("keep")) {
    if (source_->axis() != Axis::instances || !source_->per_view()) {
      settings.reject("of", source_->type() + " does not make edges between rows from a view");
    }
  }

  bool uses_labels() const override { return source_->uses_labels(); }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& context) const override {
    const std::size_t rows = task.instances();
    const std::size_t views = task.views.size();
    if (std::pow(static_cast<double>(rows), 2) * static_cast<double>(views) > max_fused_cells) {
      throw InputError(
          description().location(),
          "fuse is dense, and takes rows² × views up to 150 million; pooled_views takes any size");
    }
    std::vector<Features> walks;
    std::vector<arma::mat> states;
    for (std::size_t view = 0; view < views; ++view) {
      const auto edges = std::make_shared<EdgeSet>(source_->build(task, view, context));
      if (has_negative_edges(std::vector<WeightedEdges>{{edges}})) {
        throw InputError(description().location(), "fuse cannot walk along negative edges");
      }
      const arma::mat w = -Laplacian(rows, {{edges}}, Normalization::unnormalized).to_dense();
      walks.emplace_back(arma::sp_mat(off_diagonal_shares(w, 1)));
      states.push_back(lazy_symmetric(w));
    }
    const auto total = [&] {
      return std::accumulate(states.begin() + 1, states.end(), states.front());
    };
    for (std::size_t round = 0; round < rounds_; ++round) {
      context.check_cancelled();
      // A sum serves for the mean, as the result is scaled anyway. A lone view meets itself.
      const arma::mat all = total();
      for (std::size_t view = 0; view < views; ++view) {
        const arma::mat half = walks[view].project(views > 1 ? all - states[view] : all, context);
        states[view] = lazy_symmetric(walks[view].project(half.t(), context));
      }
    }
    return strongest(total() / static_cast<double>(views));
  }

 private:
  /// All that tie with a row's last edge stay too, so that the order of the rows plays no part.
  EdgeSet strongest(arma::mat w) const {
    w.diag().zeros();
    arma::vec bars(w.n_cols);
    for (std::size_t row = 0; row < w.n_cols; ++row) {
      arma::vec own = w.col(row);
      double* last = own.begin() + std::min<std::size_t>(keep_, own.n_elem) - 1;
      std::nth_element(own.begin(), last, own.end(), std::greater<>());
      bars[row] = std::max(*last, 1e-12);
    }
    EdgeSet edges;
    for (Index b = 0; b < w.n_cols; ++b) {
      for (Index a = 0; a < b; ++a) {
        if (w.at(a, b) >= std::min(bars[a], bars[b])) {
          edges.add_edge(a, b, w.at(a, b));
        }
      }
    }
    return edges;
  }

  std::shared_ptr<const EdgeSource> source_;
  std::size_t rounds_;
  std::size_t keep_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("fuse", hgl::edges::Fuse)
