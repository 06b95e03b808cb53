// Eq. 19:  μ L(knn) + ω L(label_hyperedges) + 2β unnormalized(view_coupling).
//
//     method: {type: eq19, mu: 2, omega: 0.5}
#include "paper_terms.hpp"

namespace {

class Eq19 : public paper::FixedTerms {
 public:
  static hgl::Declaration declare() {
    return {"eq19",
            "Eq. 19: one Laplacian for the neighbour edges, another for the label hyperedges.",
            paper::hypergraph_parameters()};
  }

  explicit Eq19(const hgl::Settings& settings)
      : FixedTerms({
            {"instances",
             settings.number("mu"),
             paper::laplacian(settings),
             {paper::knn(settings)}},
            {"label_hyperedges",
             settings.number("omega"),
             paper::laplacian(settings),
             {paper::label_hyperedges(settings)}},
            paper::view_term(settings),
        }) {}
};

}  // namespace

HGL_PLUGIN("eq19", Eq19)
