// ML-kNN (Zhang and Zhou 2007). If t of a row's k nearest labelled rows carry a label, the score is
// 2 P(label | t) − 1, by Bayes' rule from how often training rows with and without the label have t
// such neighbours. All counts are smoothed by s.
//
//     method: {type: mlknn, k: 10, smoothing: 1}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::baselines {
namespace {

// One search serves every k up to this, so that tuning k costs little.
constexpr std::size_t shared_search_size = 20;

// For each label, how many of an instance's first k neighbours carry it.
std::vector<Index> count_carriers(const Neighbours& neighbours, std::size_t instance, std::size_t k,
                                  const arma::mat& signs) {
  std::vector<Index> counts(signs.n_rows);
  for (std::size_t rank = 0; rank < std::min<std::size_t>(k, neighbours.index.n_rows); ++rank) {
    const double* sign = signs.colptr(neighbours.index.at(rank, instance));
    for (std::size_t label = 0; label < counts.size(); ++label) {
      counts[label] += sign[label] > 0 ? 1 : 0;
    }
  }
  return counts;
}

class MlKnn : public Classifier {
 public:
  static Declaration declare() {
    return {"mlknn",
            "ML-kNN: Bayes' rule on how many neighbours carry each label.",
            {Parameter::integer("k", 10, "The number of neighbours.").at_least(1),
             Parameter::number("smoothing", 1, "Added to every count.").above(0)}};
  }

  explicit MlKnn(const Settings& settings)
      : k_(settings.integer("k")), smoothing_(settings.number("smoothing")) {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    const Training training(features, task);
    const arma::mat signs = training.signs();
    const std::size_t k = std::min<std::size_t>(k_, std::max<std::size_t>(signs.n_cols - 1, 1));
    const auto neighbours = nearest_neighbours(training.features, std::max(k, shared_search_size),
                                               Search::exact, context);

    arma::mat with(k + 1, signs.n_rows, arma::fill::zeros);
    arma::mat without = with;
    for (arma::uword row = 0; row < signs.n_cols; ++row) {
      const std::vector<Index> counts = count_carriers(*neighbours, row, k, signs);
      for (arma::uword label = 0; label < signs.n_rows; ++label) {
        ++(signs.at(label, row) > 0 ? with : without).at(counts[label], label);
      }
    }

    arma::mat by_count(k + 1, signs.n_rows);
    const double added = smoothing_ * static_cast<double>(k + 1);
    for (arma::uword label = 0; label < signs.n_rows; ++label) {
      const double positives = arma::accu(with.col(label));
      const double negatives = arma::accu(without.col(label));
      for (std::size_t count = 0; count <= k; ++count) {
        const double yes =
            (smoothing_ + positives) * (smoothing_ + with.at(count, label)) / (added + positives);
        const double no = (smoothing_ + negatives) * (smoothing_ + without.at(count, label)) /
                          (added + negatives);
        by_count.at(count, label) = (yes - no) / (yes + no);
      }
    }
    return State()
        .put("rows", training.features)
        .put("signs", signs)
        .put("by_count", by_count)
        .put("shuffled ties", 1.0);
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    const Features& stored = state.features("rows");
    const arma::mat& signs = state.matrix("signs");
    const arma::mat& by_count = state.matrix("by_count");
    const std::size_t k = by_count.n_rows - 1;
    const std::size_t searched = std::max(k, shared_search_size);
    const Ties ties = stored_ties(state);
    const auto neighbours = context.cached<Neighbours>(
        Fingerprint("mlknn")
            .add(stored.fingerprint())
            .add(features.fingerprint())
            .add(searched)
            .add(static_cast<int>(ties)),
        [&](const Context& inner) {
          return nearest_neighbours(stored, features, searched, inner, ties);
        });

    arma::mat scores(signs.n_rows, features.instances());
    for (arma::uword row = 0; row < scores.n_cols; ++row) {
      const std::vector<Index> counts = count_carriers(*neighbours, row, k, signs);
      for (arma::uword label = 0; label < scores.n_rows; ++label) {
        scores.at(label, row) = by_count(counts[label], label);
      }
    }
    return scores;
  }

 private:
  std::size_t k_;
  double smoothing_;
};

}  // namespace
}  // namespace hgl::baselines

HGL_PLUGIN("mlknn", hgl::baselines::MlKnn)
