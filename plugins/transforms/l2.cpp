// x ← x / ‖x‖ for each row, so that Euclidean distances rank rows as cosine similarity does.
// A row of zeros stays as it is.
//
//     transform: [tfidf, l2]
#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>

namespace hgl::transforms {
namespace {

class UnitLength : public Transform {
 public:
  static Declaration declare() { return {"l2", "Scales each row to length 1."}; }

  bool uses_labels() const override { return false; }

  Features apply(const State& /*state*/, const Features& features,
                 const Context& /*context*/) const override {
    return to_length(features, 1);
  }
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("l2", hgl::transforms::UnitLength)
