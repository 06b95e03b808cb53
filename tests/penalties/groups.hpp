// Small tasks with hyperedges.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {

inline Fit fitted(const std::string& method, const Task& task, std::size_t threads = 1) {
  return make<Method>(method)->fit(task, true, Context(0, threads));
}

inline Task featureless(const arma::mat& labels) {
  return task_of(arma::mat(0, labels.n_cols), labels);
}

inline Task unlabelled(const arma::mat& features, std::size_t labels) {
  return task_of(features, arma::mat(labels, features.n_cols, arma::fill::zeros));
}

/// Values from 1 to 3 in about a third of the cells, and 0 in the rest.
inline arma::mat word_counts(std::size_t words, std::size_t rows, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  arma::mat counts(words, rows);
  return counts.imbue([&] { return random() % 3 == 0 ? 1.0 + random() % 3 : 0.0; });
}

/// 30 rows of 8 word counts, of which 15 have 3 labels.
inline Task word_task(std::uint64_t seed) {
  return task_of(word_counts(8, 30, seed),
                 random_task(seed, {.instances = 30, .labelled = 15}).labels);
}

inline arma::vec numbers_of(const Value& list) {
  arma::vec numbers(list.items().size());
  std::ranges::transform(list.items(), numbers.begin(), &Value::number);
  return numbers;
}

}  // namespace hgl::test
