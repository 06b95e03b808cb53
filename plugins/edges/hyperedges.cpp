// The hyperedges that come with the data. With incidence C, weights H and sizes Δ:
//
//     W = C H Δ⁻¹ Cᵀ  (zhou)    or    W = C H Cᵀ  (clique)
//
//     edges: [{type: hyperedges, sets: [authors]}]
#include "given_sets.hpp"

namespace hgl::edges {
namespace {

class GivenHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    return {"hyperedges",
            "The hyperedges that the data set brings.",
            {GivenSets::sets_parameter("hyperedges"), GivenSets::optional_parameter(),
             expansion_parameter()}};
  }

  explicit GivenHyperedges(const Settings& settings)
      : sets_(settings, "hyperedges"), expansion_(expansion_of(settings)) {}

  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    return sets_.merged(task.hyperedges, expansion_);
  }

  bool can_connect() const override { return sets_.is_optional(); }

  State remember(const Task& task, std::size_t /*view*/, const Context& context) const override {
    return sets_.remember(task.hyperedges, context);
  }

  std::vector<Edge> connect(const State& /*state*/, const Task& /*stored*/, const Task& /*fresh*/,
                            std::size_t /*view*/, const Context& /*context*/) const override {
    return {};
  }

 private:
  GivenSets sets_;
  Expansion expansion_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("hyperedges", hgl::edges::GivenHyperedges)
