// x ← x × (ln((1 + n) / (1 + df)) + 1), where df of the n rows have a value other than 0 there.
//
//     transform: [tfidf, l2]
#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>

namespace hgl::transforms {
namespace {

class TfIdf : public Transform {
 public:
  static Declaration declare() {
    return {"tfidf", "Weights each word count by how rare the word is."};
  }

  bool uses_labels() const override { return false; }

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& /*context*/) const override {
    return State().put("scale",
                       inverse_document_frequencies(extent_of(features), features.instances()));
  }

  Features apply(const State& state, const Features& features,
                 const Context& /*context*/) const override {
    return scale_dimensions(features, state.matrix("scale"));
  }
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("tfidf", hgl::transforms::TfIdf)
