// Makes a sparse view of the edges that come with the data. Each hyperedge is a feature, which its
// members have. In a graph each node is a feature, which its neighbours have by the edge's weight,
// and the node itself by its strongest edge's. A row with no edges lacks the view.
//
//     stages: [memberships]
#include <hgl/plugin.hpp>

namespace hgl::stages {
namespace {

/// Sparse columns, gathered in any order.
class Entries {
 public:
  void add(std::size_t feature, std::size_t row, double value) {
    places_.insert(places_.end(), {feature, row});
    values_.push_back(value);
  }

  void add_hyperedges(const EdgeSet& edges, std::size_t offset, const arma::mat& weights) {
    for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
      const auto members = edges.members(e);
      const auto shares = edges.member_weights(e);
      for (std::size_t i = 0; i < members.size(); ++i) {
        add(offset + e, members[i], std::sqrt(weights[e]) * (shares.empty() ? 1 : shares[i]));
      }
    }
  }

  /// Graphs come in any unit.
  static double scale_of(const EdgeSet& edges) {
    double total = 0;
    for (const Edge& edge : edges.edges()) {
      total += std::abs(edge.weight);
    }
    return total > 0 ? static_cast<double>(edges.edges().size()) / total : 0;
  }

  void add_links(const EdgeSet& edges, std::size_t offset, std::size_t nodes, double scale) {
    std::vector<double> strongest(nodes);
    for (const Edge& edge : edges.edges()) {
      for (const auto& [from, to] : {std::pair(edge.a, edge.b), std::pair(edge.b, edge.a)}) {
        add(offset + to, from, scale * edge.weight);
        strongest[from] = std::max(strongest[from], scale * std::abs(edge.weight));
      }
    }
    for (std::size_t node = 0; node < nodes; ++node) {
      add(offset + node, node, strongest[node]);
    }
  }

  View view(std::size_t dimensions, std::size_t rows) const {
    const arma::sp_mat x(true, arma::umat(places_.data(), 2, values_.size()), arma::vec(values_),
                         dimensions, rows);
    View result{"memberships", Features(x)};
    for (Index row = 0; row < rows; ++row) {
      if (x.col_ptrs[row] == x.col_ptrs[row + 1]) {
        result.missing.push_back(row);
      }
    }
    return result;
  }

 private:
  std::vector<arma::uword> places_;
  std::vector<double> values_;
};

class Memberships : public Stage {
 public:
  static Declaration declare() {
    return {"memberships",
            "Makes a view of each row's hyperedges and links.",
            {Parameter::flag("keep", false, "Keep the other views beside it."),
             Parameter::flag("fallback", {}, "Leave data that has features as it is.")},
            {.uses_edges = true}};
  }

  explicit Memberships(const Settings& settings)
      : keeps_(settings.flag("keep")),
        is_fallback_(settings.has("fallback") && settings.flag("fallback")) {}

  bool uses_labels() const override { return false; }

  Staged fit(Task task, bool /*keep_state*/, const Context& /*context*/) const override {
    if (is_needless_for(task)) {
      return {std::move(task)};
    }
    State weights;
    Entries entries;
    std::size_t dimensions = 0;
    for (const auto& [name, edges] : task.hyperedges) {
      arma::mat own(edges->hyperedge_count(), 1);
      for (std::size_t e = 0; e < own.n_elem; ++e) {
        own[e] = edges->weight(e);
      }
      entries.add_hyperedges(*edges, dimensions, own);
      dimensions += own.n_elem;
      weights.put(name, std::move(own));
    }
    State state;
    for (const auto& [name, edges] : task.graphs) {
      const double scale = Entries::scale_of(*edges);
      entries.add_links(*edges, dimensions, task.instances(), scale);
      state.put("graph " + name,
                State().put("offset", static_cast<double>(dimensions)).put("scale", scale));
      dimensions += task.instances();
    }
    state.put("weights", std::move(weights)).put("dimensions", static_cast<double>(dimensions));
    return {with_view(std::move(task), entries, dimensions), std::move(state)};
  }

  Task apply(const State& state, Task fresh, const Context& /*context*/) const override {
    if (is_needless_for(fresh)) {
      return fresh;
    }
    Entries entries;
    std::size_t offset = 0;
    const State& weights = state.nested("weights");
    for (const auto& item : weights.items()) {
      const arma::mat& own = weights.matrix(item.first);
      if (const auto found = fresh.hyperedges.find(item.first); found != fresh.hyperedges.end()) {
        if (found->second->hyperedge_count() > own.n_elem) {
          throw InputError("the new rows' set '" + item.first +
                           "' has more hyperedges than the one that the model was fitted with");
        }
        entries.add_hyperedges(*found->second, offset, own);
      }
      offset += own.n_elem;
    }
    for (const auto& [name, edges] : fresh.attached) {
      if (state.has("graph " + name)) {
        const State& graph = state.nested("graph " + name);
        JoinedHyperedges joined{EdgeSet(), EdgeSet()};
        joined.add(*edges, 0, fresh.instances());
        for (const Edge& link : joined.links) {
          entries.add(static_cast<std::size_t>(graph.number("offset")) + link.b, link.a,
                      graph.number("scale") * link.weight);
        }
      }
    }
    return with_view(std::move(fresh), entries,
                     static_cast<std::size_t>(state.number("dimensions")));
  }

 private:
  bool is_needless_for(const Task& task) const {
    return is_fallback_ && std::ranges::any_of(task.views, [](const View& view) {
             return view.features.dimensions() > 0;
           });
  }

  Task with_view(Task task, const Entries& entries, std::size_t dimensions) const {
    std::erase_if(task.views,
                  [&](const View& view) { return !keeps_ || view.features.dimensions() == 0; });
    task.views.push_back(entries.view(dimensions, task.instances()));
    return task;
  }

  bool keeps_;
  bool is_fallback_;
};

}  // namespace
}  // namespace hgl::stages

HGL_PLUGIN("memberships", hgl::stages::Memberships)
