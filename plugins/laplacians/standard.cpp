// The two usual Laplacians of the affinities W, whose degrees D sum their absolute values.
//
//     normalized:    D^-½ (D − W) D^-½
//     unnormalized:  D − W
#include <hgl/plugin.hpp>
#include <hgl/toolkit/components.hpp>

namespace hgl::laplacians {
namespace {

class Unnormalized : public LaplacianForm {
 public:
  static Declaration declare() { return {"unnormalized", "D − W."}; }

  Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                  const Context& /*context*/) const override {
    return {nodes, parts, Normalization::unnormalized, weight};
  }

  std::optional<Normalization> normalization() const override {
    return Normalization::unnormalized;
  }
};

class Normalized : public LaplacianForm {
 public:
  static Declaration declare() {
    return {"normalized",
            "I − D^-½ W D^-½.",
            {Parameter::flag("self_loops", {},
                             "Joins each node to itself with weight 1, as graph networks do.")}};
  }

  explicit Normalized(const Settings& settings)
      : self_loops_(settings.has("self_loops") && settings.flag("self_loops")) {}

  Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                  const Context& /*context*/) const override {
    return self_loops_
               ? Laplacian(arma::vec(1 / arma::sqrt(degrees(nodes, parts) + 1)), parts, weight)
               : Laplacian(nodes, parts, Normalization::normalized, weight);
  }

  std::optional<Normalization> normalization() const override {
    return self_loops_ ? std::nullopt : std::optional(Normalization::normalized);
  }

 private:
  bool self_loops_;
};

}  // namespace
}  // namespace hgl::laplacians

HGL_PLUGIN("standard", hgl::laplacians::Normalized, hgl::laplacians::Unnormalized)
