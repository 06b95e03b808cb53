// Pulls the scores of the views together. Unnormalized, with no weights, its Laplacian is
//
//     L = V·I − 11ᵀ
//
// With weights, views u and v are coupled by W(u, v) = w_u w_v, so a view of weight 0 is left
// alone.
//
//     edges: [{type: view_coupling, weights: {notes: 0.25}}]
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

class ViewCoupling : public EdgeSource {
 public:
  static Declaration declare() {
    return {"view_coupling",
            "Joins every view to every other, so that their scores agree.",
            {Parameter::weights("weights",
                                "Weights by view name; the others get 1. Two views are coupled by "
                                "the product of theirs.")}};
  }

  explicit ViewCoupling(const Settings& settings)
      : weights_(settings.has("weights") ? settings["weights"] : Value::map()) {}

  Axis axis() const override { return Axis::views; }
  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    std::vector<double> weights(task.views.size(), 1);
    for (const auto& [name, weight] : weights_.entries()) {
      weights[task.view_index(name, weight.location())] = weight.number();
    }
    // The views of weight 1 share a hyperedge. The others have edges, and a hyperedge of their own
    // for the diagonal, which a normalized Laplacian sees: in all, W = w wᵀ.
    EdgeSet coupling(Expansion::clique);
    std::vector<Index> plain;
    for (Index u = 0; u < weights.size(); ++u) {
      if (weights[u] == 1) {
        plain.push_back(u);
      } else {
        coupling.add_hyperedge({&u, 1}, weights[u] * weights[u]);
      }
      for (Index v = 0; v < u; ++v) {
        if (weights[u] != 1 || weights[v] != 1) {
          coupling.add_edge(v, u, weights[u] * weights[v]);
        }
      }
    }
    coupling.add_hyperedge(plain);
    return coupling;
  }

 private:
  Value weights_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("view_coupling", hgl::edges::ViewCoupling)
