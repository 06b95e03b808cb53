// Weights each term between instances by how well it predicts held-out labels on its own.
//
//     method: {type: weighted_terms, terms: {near: {edges: knn}, groups: {edges: hyperedges}}}
#include <hgl/graph_method.hpp>
#include <hgl/held_out.hpp>
#include <hgl/plugin.hpp>

class WeightedTerms : public hgl::Method {
 public:
  static hgl::Declaration declare() {
    return {"weighted_terms", "Weights its terms by their held-out scores.",
            hgl::GraphMethod::parameters()};
  }

  explicit WeightedTerms(const hgl::Settings& settings) : graph_(settings) {}

  hgl::Fit fit(const hgl::Task& task, bool keep_state, const hgl::Context& context) const override {
    const std::vector<hgl::BoundTerm>& terms = graph_.terms();
    arma::vec weights(terms.size());
    hgl::Value shown;
    for (std::size_t term = 0; term < terms.size(); ++term) {
      arma::vec alone(terms.size(), arma::fill::zeros);
      alone[term] = 1;
      const hgl::HeldOut held = hgl::held_out(*graph_.reweighted(alone), task, context);
      const double merit = std::max(0.0, arma::norm_dot(held.scores.values, held.labels));
      weights[term] = terms[term].weight * merit * merit;
      shown.set(terms[term].name, weights[term]);
    }
    hgl::Fit fit = graph_.reweighted(weights)->fit(task, keep_state, context);
    fit.state.put("weights", arma::mat(weights));
    fit.results.set("weights", shown);
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return graph_.cannot_predict(); }

  hgl::Scores predict(const hgl::State& state, const hgl::Task& fresh,
                      const hgl::Context& context) const override {
    return graph_.reweighted(state.matrix("weights"))->predict(state, fresh, context);
  }

 private:
  hgl::GraphMethod graph_;
};

HGL_PLUGIN("weighted_terms", WeightedTerms)
