// A power of another Laplacian, which asks for smoother scores and so keeps a few labels from
// becoming spikes (Zhou and Belkin 2011). It is applied factor by factor, and never formed.
//
//     (L + shift I)^exponent
//
//     terms: {near: {edges: [knn], laplacian: {type: power, of: normalized, exponent: 2}}}
#include <hgl/plugin.hpp>

namespace hgl::laplacians {
namespace {

constexpr std::size_t max_nodes_probed_singly = 256;
constexpr std::size_t random_probes = 16;

class RepeatedProduct : public Operator {
 public:
  RepeatedProduct(Laplacian base, double shift, std::size_t exponent, const Context& context)
      : base_(std::move(base)), shift_(shift), exponent_(exponent) {
    arma::mat probes;
    if (base_.nodes() <= max_nodes_probed_singly) {
      probes.eye(base_.nodes(), base_.nodes());
    } else {
      std::mt19937_64 random = context.random("diagonal of a power");
      const double size = 1 / std::sqrt(static_cast<double>(random_probes));
      probes.set_size(random_probes, base_.nodes());
      probes.imbue([&] { return random() % 2 == 0 ? size : -size; });
    }
    const arma::mat half = times(std::move(probes), exponent / 2, context);
    // By Jensen's inequality it is at least the power of the diagonal.
    diagonal_ = arma::max(arma::sum(half % times(half, exponent % 2, context), 0).t(),
                          arma::pow(base_.diagonal() + shift, static_cast<double>(exponent)));
    if (!diagonal_.is_finite()) {
      throw InputError("the power of the Laplacian is too large; lower its `exponent`");
    }
  }

  std::size_t nodes() const override { return base_.nodes(); }
  arma::mat apply(const arma::mat& x, const Context& context) const override {
    return times(x, exponent_, context);
  }
  /// On a large graph an estimate, which is enough to precondition with.
  arma::vec diagonal() const override { return diagonal_; }
  std::size_t bytes() const override { return base_.bytes(); }

 private:
  arma::mat times(arma::mat x, std::size_t count, const Context& context) const {
    for (std::size_t factor = 0; factor < count; ++factor) {
      x = base_.apply(x, context) + shift_ * x;
    }
    return x;
  }

  Laplacian base_;
  double shift_;
  std::size_t exponent_;
  arma::vec diagonal_;
};

class Power : public LaplacianForm {
 public:
  static Declaration declare() {
    return {"power",
            "Another Laplacian, raised to a whole exponent.",
            {Parameter::component("of", Kind::laplacian, "normalized", "The Laplacian L."),
             Parameter::integer("exponent", 2, "The number of factors.").at_least(1).at_most(32),
             Parameter::number("shift", 0, "Takes the power of L + shift × I.").at_least(0)}};
  }

  explicit Power(const Settings& settings)
      : of_(settings.component<LaplacianForm>("of")),
        exponent_(settings.integer("exponent")),
        shift_(settings.number("shift")) {}

  Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                  const Context& context) const override {
    return {std::make_shared<RepeatedProduct>(of_->build(nodes, parts, 1, context), shift_,
                                              exponent_, context),
            parts, weight};
  }

 private:
  std::shared_ptr<const LaplacianForm> of_;
  std::size_t exponent_;
  double shift_;
};

}  // namespace
}  // namespace hgl::laplacians

HGL_PLUGIN("power", hgl::laplacians::Power)
