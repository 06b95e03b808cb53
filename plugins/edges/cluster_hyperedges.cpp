// One hyperedge for each k-means cluster of a view. The clusters of one clustering share no rows,
// so several are made, from different starts, and their overlaps let scores pass between clusters.
//
// A row that lacks the view is in no cluster. A new row joins that of its nearest centre in each
// clustering.
//
//     edges: [{type: cluster_hyperedges, clusters: 50, repeats: 5}]
#include <hgl/kmeans.hpp>
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

class ClusterHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    return {"cluster_hyperedges",
            "One hyperedge for each k-means cluster of a view.",
            {Parameter::integer("clusters", 20, "Clusters in each clustering.").at_least(1),
             Parameter::integer("repeats", 3, "Clusterings, each from a start of its own.")
                 .at_least(1)
                 .at_most(1000),
             expansion_parameter()}};
  }

  explicit ClusterHyperedges(const Settings& settings)
      : clusters_(settings.integer("clusters")),
        repeats_(settings.integer("repeats")),
        expansion_(expansion_of(settings)) {}

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    return hyperedges_of(task.views[view], remember(task, view, context), context);
  }

  /// The centres of each clustering.
  State remember(const Task& task, std::size_t view, const Context& context) const override {
    const Features points = task.views[view].features.select(task.views[view].present());
    if (points.dimensions() == 0 || points.instances() == 0) {
      return {};
    }
    Fingerprint key("cluster centres");
    key.add(points.fingerprint()).add(clusters_).add(repeats_).add(context.seed());
    return *context.cached<State>(key, [&](const Context& inner) {
      const std::size_t count = std::min(clusters_, points.instances());
      State centres;
      for (std::size_t repeat = 0; repeat < repeats_; ++repeat) {
        centres.put(
            std::to_string(repeat),
            kmeans(points, count, inner.random("cluster hyperedges", repeat), {}, inner).centres);
      }
      return centres;
    });
  }

  std::optional<JoinedHyperedges> join(const State& state, const Task& stored, const Task& fresh,
                                       std::size_t view, const Context& context) const override {
    return JoinedHyperedges{hyperedges_of(stored.views[view], state, context),
                            hyperedges_of(fresh.views[view], state, context)};
  }

 private:
  EdgeSet hyperedges_of(const View& view, const State& state, const Context& context) const {
    const std::vector<Index> rows = view.present();
    const Features points = view.features.select(rows);
    EdgeSet hyperedges(expansion_);
    for (std::size_t repeat = 0; repeat < state.items().size(); ++repeat) {
      const arma::mat& centres = state.matrix(std::to_string(repeat));
      if (centres.n_rows != points.dimensions() || centres.is_empty()) {
        throw InputError("the model's cluster centres do not fit its rows");
      }
      std::vector<std::vector<Index>> members(centres.n_cols);
      if (!rows.empty()) {
        const std::vector<Index> nearest = kmeans_from(points, centres, 0, context).of_instance;
        for (std::size_t i = 0; i < rows.size(); ++i) {
          members[nearest[i]].push_back(rows[i]);
        }
      }
      for (const std::vector<Index>& cluster : members) {
        hyperedges.add_hyperedge(cluster);
      }
    }
    return hyperedges;
  }

  std::size_t clusters_;
  std::size_t repeats_;
  Expansion expansion_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("cluster_hyperedges", hgl::edges::ClusterHyperedges)
