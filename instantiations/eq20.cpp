// Eq. 20:  L(μ knn ∪ ω label_hyperedges) + 2β unnormalized(view_coupling).
//
//     method: {type: eq20, mu: 2, omega: 0.5}
#include "paper_terms.hpp"

namespace {

class Eq20 : public paper::FixedTerms {
 public:
  static hgl::Declaration declare() {
    return {"eq20", "Eq. 20: one Laplacian for the union of neighbour edges and label hyperedges.",
            paper::hypergraph_parameters()};
  }

  explicit Eq20(const hgl::Settings& settings)
      : FixedTerms({
            {"hypergraph",
             1,
             paper::laplacian(settings),
             {paper::knn(settings, settings.number("mu")),
              paper::label_hyperedges(settings, settings.number("omega"))}},
            paper::view_term(settings),
        }) {}
};

}  // namespace

HGL_PLUGIN("eq20", Eq20)
