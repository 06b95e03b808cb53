// Joins labels that occur together. With P_i the rows known to be positive for label i:
//
//     cosine:   W(i, j) = |P_i ∩ P_j| / √(|P_i| |P_j|)
//     jaccard:  W(i, j) = |P_i ∩ P_j| / |P_i ∪ P_j|
//
// Unlike label_knn, it does not take two labels to be alike just because both are rare.
//
//     edges: [{type: label_similarity, measure: jaccard, k: 5}]
#include <algorithm>
#include <cmath>
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

/// For each pair of labels, the rows that have both.
arma::mat cooccurrences(const arma::mat& labels) {
  arma::mat counts(labels.n_rows, labels.n_rows, arma::fill::zeros);
  std::vector<std::size_t> positives;
  for (std::size_t row = 0; row < labels.n_cols; ++row) {
    positives.clear();
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      if (labels.at(label, row) > 0) {
        positives.push_back(label);
      }
    }
    for (const std::size_t i : positives) {
      for (const std::size_t j : positives) {
        counts.at(j, i) += 1;
      }
    }
  }
  return counts;
}

class LabelSimilarity : public EdgeSource {
 public:
  static Declaration declare() {
    return {"label_similarity",
            "Joins labels by the overlap of their positive rows.",
            {Parameter::choice("measure", {"cosine", "jaccard"}, "How overlap is measured."),
             Parameter::integer("k", Value(), "Keep only each label's k strongest edges.")
                 .at_least(1)}};
  }

  explicit LabelSimilarity(const Settings& settings)
      : jaccard_(settings.text("measure") == "jaccard"),
        k_(settings.has("k") ? settings.integer("k") : SIZE_MAX) {}

  Axis axis() const override { return Axis::labels; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    const arma::mat counts = cooccurrences(task.labels);
    std::vector<bool> joined(counts.n_elem);
    EdgeSet edges;
    for (Index i = 0; i < counts.n_cols; ++i) {
      for (const Edge& edge : strongest(counts, i)) {
        if (!joined[edge.b * counts.n_cols + i]) {
          joined[i * counts.n_cols + edge.b] = true;
          edges.add_edge(i, edge.b, edge.weight);
        }
      }
    }
    return edges;
  }

 private:
  std::vector<Edge> strongest(const arma::mat& counts, Index i) const {
    std::vector<Edge> edges;
    for (Index j = 0; j < counts.n_rows; ++j) {
      if (const double both = counts.at(j, i); both > 0 && i != j) {
        const double whole = jaccard_ ? counts.at(i, i) + counts.at(j, j) - both
                                      : std::sqrt(counts.at(i, i) * counts.at(j, j));
        edges.push_back({i, j, both / whole});
      }
    }
    std::stable_sort(edges.begin(), edges.end(),
                     [](const Edge& x, const Edge& y) { return x.weight > y.weight; });
    edges.resize(std::min(edges.size(), k_));
    return edges;
  }

  bool jaccard_;
  std::size_t k_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("label_similarity", hgl::edges::LabelSimilarity)
