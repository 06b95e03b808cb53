// x ← sign(x) √|x|, then a weight for each column's rarity, then rows of length 1. Distances are
// then Hellinger's, which suit counts and histograms. With df of the n rows not 0 in a column,
// `log` is the weight of `tfidf`, and `root` is 1 / √df.
//
//     transform: [{type: roots, rarity: log}]
#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>

namespace hgl::transforms {
namespace {

class Roots : public Transform {
 public:
  static Declaration declare() {
    return {"roots",
            "Takes square roots, which tames large counts, and scales each row to length 1.",
            {Parameter::choice("rarity", {"none", "log", "root"},
                               "How much more a column counts if few rows have a value in it."),
             Parameter::flag("l2", true, "Scale each row to length 1.")}};
  }

  explicit Roots(const Settings& settings)
      : rarity_(settings.text("rarity")), has_unit_rows_(settings.flag("l2")) {}

  bool uses_labels() const override { return false; }

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& /*context*/) const override {
    arma::vec scale(features.dimensions(), arma::fill::ones);
    if (rarity_ == "log") {
      scale = inverse_document_frequencies(extent_of(features), features.instances());
    } else if (rarity_ == "root") {
      scale = 1 / arma::sqrt(arma::clamp(extent_of(features).nonzeros, 1, arma::datum::inf));
    }
    return State().put("scale", scale);
  }

  Features apply(const State& state, const Features& features,
                 const Context& /*context*/) const override {
    const arma::mat& scale = state.matrix("scale");
    const Features roots = map_nonzeros(features, [&](arma::uword j, arma::uword, double value) {
      return std::copysign(std::sqrt(std::abs(value)), value) * scale(j);
    });
    return has_unit_rows_ ? to_length(roots, 1) : roots;
  }

 private:
  std::string rarity_;
  bool has_unit_rows_;
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("roots", hgl::transforms::Roots)
