// The signless Laplacian, which is small where neighbours have opposite scores. It suits edges that
// mostly join different classes.
//
//     D^-½ (D + W) D^-½,   or with `normalized: false`   D + W
//
//     terms: {rivals: {edges: [graph], laplacian: signless}}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/components.hpp>

namespace hgl::laplacians {
namespace {

/// diag(doubled) − L.
class Reflected : public Operator {
 public:
  Reflected(arma::vec doubled, Laplacian laplacian)
      : doubled_(std::move(doubled)), laplacian_(std::move(laplacian)) {}

  std::size_t nodes() const override { return laplacian_.nodes(); }
  arma::mat apply(const arma::mat& x, const Context& context) const override {
    return x.each_row() % doubled_.t() - laplacian_.apply(x, context);
  }
  arma::vec diagonal() const override { return doubled_ - laplacian_.diagonal(); }
  std::size_t bytes() const override { return laplacian_.bytes(); }

 private:
  arma::vec doubled_;
  Laplacian laplacian_;
};

class Signless : public LaplacianForm {
 public:
  static Declaration declare() {
    return {"signless",
            "D + W, for edges whose ends tend to differ.",
            {Parameter::flag("normalized", true, "Multiplies it by D^-½ on both sides.")}};
  }

  explicit Signless(const Settings& settings) : is_normalized_(settings.flag("normalized")) {}

  Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                  const Context& /*context*/) const override {
    const arma::vec degree = degrees(nodes, parts);
    const arma::vec own = is_normalized_ ? arma::vec(arma::sign(degree)) : degree;
    const Laplacian usual(nodes, parts,
                          is_normalized_ ? Normalization::normalized : Normalization::unnormalized);
    return {std::make_shared<Reflected>(2 * own, usual), parts, weight};
  }

 private:
  bool is_normalized_;
};

}  // namespace
}  // namespace hgl::laplacians

HGL_PLUGIN("signless", hgl::laplacians::Signless)
