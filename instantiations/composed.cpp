// Eq. 18 with the user's own terms. Every instantiation takes `terms`; this one has no others.
//
//     method:
//       type: composed
//       terms:
//         near: {edges: [{type: knn, k: 10}]}
//         views: {weight: 2, laplacian: unnormalized, edges: [view_coupling]}
#include <hgl/plugin.hpp>

namespace {

class Composed : public hgl::Instantiation {
 public:
  static hgl::Declaration declare() {
    return {"composed", "An instantiation written in YAML: just the terms that the spec lists."};
  }

  std::vector<hgl::Term> terms() const override { return {}; }
};

}  // namespace

HGL_PLUGIN("composed", Composed)
