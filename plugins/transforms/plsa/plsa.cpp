// Probabilistic latent semantic analysis (Hofmann 1999): P(word | row) = Σ_z P(word | z) P(z |
// row), fitted by EM from a seeded start. A row becomes its P(z | row), found with the topics held
// fixed, so that stored and new rows are treated alike.
//
//     transform: [{type: plsa, topics: 100}, l2]
#include "plsa_step.hpp"

namespace hgl::transforms {
namespace {

constexpr std::size_t plsa_block = 64;
// EM drives most probabilities towards 0, and arithmetic on subnormal numbers is very slow.
constexpr float min_probability = 1e-15F;

// Scaled so that the largest is 1, which changes no probability.
arma::sp_fmat word_counts(const Features& features) {
  const arma::sp_mat counts =
      features.is_sparse() ? features.sparse() : arma::sp_mat(features.dense());
  const arma::vec values = arma::nonzeros(counts);
  if (arma::any(values < 0)) {
    throw InputError("plsa needs counts, but a feature is negative; put it before any centring");
  }
  const double largest = values.empty() ? 1 : values.max();
  return {arma::uvec(counts.row_indices, counts.n_nonzero),
          arma::uvec(counts.col_ptrs, counts.n_cols + 1),
          arma::conv_to<arma::fvec>::from(values / largest), counts.n_rows, counts.n_cols};
}

arma::fmat as_factor(const arma::mat& by_topic) {
  const std::size_t vectors = (by_topic.n_rows + topics_a_vector - 1) / topics_a_vector;
  return arma::resize(arma::conv_to<arma::fmat>::from(by_topic), vectors * topics_a_vector,
                      by_topic.n_cols);
}

arma::mat from_factor(const arma::fmat& factor, std::size_t topics) {
  return arma::conv_to<arma::mat>::from(factor.head_rows(topics));
}

// A zero stays: it marks the padding, and words that no fitted row has.
float as_probability(float weight, float total) {
  return weight > 0 ? std::max(weight / total, min_probability) : 0;
}

// One EM step for a row's mixture, with the topics fixed.
void next_mixture(const arma::sp_fmat& by_row, std::size_t row, const float* mixture,
                  const arma::fmat& words, float* next) {
  vectorized([&] { expect_counts(by_row, row, mixture, words, next); });
  const float total = std::reduce(next, next + words.n_rows);
  std::transform(next, next + words.n_rows, next,
                 [total](float weight) { return as_probability(weight, total); });
}

// One EM step for the topics, with the mixtures fixed.
arma::fmat next_words(const arma::sp_fmat& by_word, const arma::fmat& words,
                      const arma::fmat& mixtures, const Context& context) {
  arma::fmat next(arma::size(words), arma::fill::none);
  context.parallel_blocks(words.n_cols, plsa_block, [&](std::size_t begin, std::size_t end) {
    vectorized([&] {
      for (std::size_t word = begin; word < end; ++word) {
        expect_counts(by_word, word, words.colptr(word), mixtures, next.colptr(word));
      }
    });
  });
  const arma::fvec totals = arma::sum(next, 1);
  context.parallel_blocks(words.n_cols, plsa_block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t word = begin; word < end; ++word) {
      std::transform(next.begin_col(word), next.end_col(word), totals.begin(), next.begin_col(word),
                     as_probability);
    }
  });
  return next;
}

class Plsa : public Transform {
 public:
  static Declaration declare() {
    return {"plsa",
            "Replaces a row's word counts with its mixture of topics.",
            {Parameter::integer("topics", 100, "The number of topics.").at_least(1).at_most(10000),
             Parameter::integer("steps", 100, "The number of EM steps.").at_least(1)}};
  }

  explicit Plsa(const Settings& settings)
      : topics_(settings.integer("topics")), steps_(settings.integer("steps")) {}

  bool uses_labels() const override { return false; }

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& context) const override {
    const arma::sp_fmat by_row = word_counts(features);
    const arma::sp_fmat by_word = by_row.t();
    std::mt19937_64 random = context.random("plsa");
    const auto draw = [&] { return std::ldexp(static_cast<double>(random() >> 11) + 1, -53); };
    arma::fmat words =
        as_factor(arma::normalise(arma::mat(topics_, by_row.n_rows).imbue(draw), 1, 1));
    arma::fmat mixtures =
        as_factor(arma::normalise(arma::mat(topics_, by_row.n_cols).imbue(draw), 1, 0));
    arma::fmat next(arma::size(mixtures), arma::fill::none);
    for (std::size_t step = 0; step < steps_; ++step) {
      context.check_cancelled();
      context.parallel_blocks(by_row.n_cols, plsa_block, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
          next_mixture(by_row, row, mixtures.colptr(row), words, next.colptr(row));
        }
      });
      words = next_words(by_word, words, mixtures, context);
      mixtures.swap(next);
      context.progress("topics", step + 1, steps_);
    }
    return State().put("words", from_factor(words, topics_));
  }

  Features apply(const State& state, const Features& features,
                 const Context& context) const override {
    const arma::sp_fmat by_row = word_counts(features);
    const std::size_t topics = state.matrix("words").n_rows;
    const arma::fmat words = as_factor(state.matrix("words"));
    const arma::fvec uniform = as_factor(arma::normalise(arma::vec(topics, arma::fill::ones), 1));
    arma::mat mixtures(topics, by_row.n_cols, arma::fill::none);
    context.parallel_blocks(by_row.n_cols, plsa_block, [&](std::size_t begin, std::size_t end) {
      context.check_cancelled();
      arma::fvec next(uniform.n_elem, arma::fill::none);
      for (std::size_t row = begin; row < end; ++row) {
        // All of a row's steps in turn, while its words are in the cache.
        arma::fvec mixture = uniform;
        for (std::size_t step = 0; step < steps_; ++step) {
          next_mixture(by_row, row, mixture.memptr(), words, next.memptr());
          mixture.swap(next);
        }
        // Zero if none of its words is known.
        mixtures.col(row) = from_factor(mixture.is_zero() ? uniform : mixture, topics);
      }
    });
    // Most shares have all but died out by now; exact zeros let joined views be sparse.
    mixtures.clean(1e-9);
    return Features(arma::mat(arma::normalise(mixtures, 1)));
  }

 private:
  std::size_t topics_;
  std::size_t steps_;
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("plsa", hgl::transforms::Plsa)
