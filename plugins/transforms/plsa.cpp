// Probabilistic latent semantic analysis (Hofmann 1999): P(word | row) = Σ_z P(word | z) P(z |
// row), fitted by EM from a seeded start. A row becomes its P(z | row), found with the topics held
// fixed, so that stored and new rows are treated alike.
//
//     transform: [{type: plsa, topics: 100}, l2]
#include <hgl/plugin.hpp>

namespace hgl::transforms {
namespace {

constexpr std::size_t plsa_block = 64;
// EM drives most probabilities towards 0, and arithmetic on subnormal numbers is very slow.
constexpr double least_probability = 1e-100;

arma::sp_mat word_counts(const Features& features) {
  arma::sp_mat counts = features.is_sparse() ? features.sparse() : arma::sp_mat(features.dense());
  counts.sync();
  if (std::any_of(counts.values, counts.values + counts.n_nonzero,
                  [](double count) { return count < 0; })) {
    throw InputError("plsa needs counts, but a feature is negative; put it before any centring");
  }
  return counts;
}

// The counts that the E step gives to each topic, summed for each column of `counts`. The step is
// symmetric, so `own` is the topics × rows factor and `other` the topics × words one, or the
// reverse.
arma::mat expected_counts(const arma::sp_mat& counts, const arma::mat& own, const arma::mat& other,
                          const Context& context) {
  const arma::uword topics = own.n_rows;
  arma::mat expected(topics, own.n_cols, arma::fill::zeros);
  context.parallel_blocks(own.n_cols, plsa_block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t column = begin; column < end; ++column) {
      const arma::vec mine = own.unsafe_col(column);
      arma::vec sum = expected.unsafe_col(column);
      for (arma::uword at = counts.col_ptrs[column]; at < counts.col_ptrs[column + 1]; ++at) {
        const arma::vec theirs = other.unsafe_col(counts.row_indices[at]);
        const double probability = arma::dot(mine, theirs);
        if (probability > 0) {
          sum += (counts.values[at] / probability) * theirs;
        }
      }
      sum %= mine;
    }
  });
  return expected;
}

// Makes each column (along = 0) or row (along = 1) sum to 1, unless it is all zero.
arma::mat as_probabilities(arma::mat weights, arma::uword along) {
  const arma::mat sums = arma::sum(weights, along);
  for (arma::uword column = 0; column < weights.n_cols; ++column) {
    for (arma::uword row = 0; row < weights.n_rows; ++row) {
      double& weight = weights.at(row, column);
      const double sum = sums[along == 0 ? column : row];
      weight = weight > least_probability * sum ? weight / sum : 0;
    }
  }
  return weights;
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

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& context) const override {
    const arma::sp_mat by_row = word_counts(features);
    const arma::sp_mat by_word = by_row.t();
    std::mt19937_64 random = context.random("plsa");
    const auto draw = [&] { return std::ldexp(static_cast<double>(random() >> 11) + 1, -53); };
    arma::mat words = as_probabilities(arma::mat(topics_, by_row.n_rows).imbue(draw), 1);
    arma::mat mixtures = as_probabilities(arma::mat(topics_, by_row.n_cols).imbue(draw), 0);
    for (std::size_t step = 0; step < steps_; ++step) {
      context.check_cancelled();
      arma::mat next = expected_counts(by_row, mixtures, words, context);
      words = as_probabilities(expected_counts(by_word, words, mixtures, context), 1);
      mixtures = as_probabilities(std::move(next), 0);
      context.progress("topics", step + 1, steps_);
    }
    return State().put("words", std::move(words));
  }

  Features apply(const State& state, const Features& features,
                 const Context& context) const override {
    const arma::sp_mat counts = word_counts(features);
    const arma::mat& words = state.matrix("words");
    const double uniform = 1 / static_cast<double>(words.n_rows);
    arma::mat mixtures(words.n_rows, counts.n_cols, arma::fill::value(uniform));
    for (std::size_t step = 0; step < steps_; ++step) {
      context.check_cancelled();
      mixtures = as_probabilities(expected_counts(counts, mixtures, words, context), 0);
    }
    for (arma::uword row = 0; row < mixtures.n_cols; ++row) {
      if (arma::vec mixture = mixtures.unsafe_col(row); mixture.is_zero()) {
        mixture.fill(uniform);  // none of its words is known
      }
    }
    // Most shares have all but died out by now; exact zeros let joined views be sparse.
    mixtures.clean(1e-9);
    return Features(std::move(mixtures));
  }

 private:
  std::size_t topics_;
  std::size_t steps_;
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("plsa", hgl::transforms::Plsa)
