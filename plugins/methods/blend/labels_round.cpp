#include "labels_round.hpp"

#include <hgl/sampling.hpp>
#include <hgl/toolkit/logit.hpp>

namespace hgl::blending {
namespace {

constexpr std::size_t most_round_labels = 4000;
constexpr std::size_t most_round_rows = 6000;
constexpr std::size_t rows_for_ridge = 500;
// A row's known cells with the largest errors; the rest say little, and cost the cube.
constexpr std::size_t most_informers = 32;
constexpr std::size_t kinds_of_hint = 5;

/// What the errors of a row's other known labels imply.
class Hints {
 public:
  /// `spreads` holds the usual size of each label's error.
  Hints(const arma::vec& labels, const arma::vec& margins, const arma::vec& spreads)
      : margins_(margins), spreads_(spreads), p_(probabilities_of(margins, false)) {
    errors_ = (arma::clamp(labels, 0, 1) - p_) % arma::abs(labels) / spreads;
    total_ = arma::accu(errors_);
    informers_ = arma::find(labels);
    if (informers_.n_elem > most_informers) {
      const arma::uvec order = arma::stable_sort_index(arma::abs(errors_(informers_)), "descend");
      informers_ = arma::uvec(informers_(order.head(most_informers)));
    }
  }

  const arma::vec& errors() const { return errors_; }

  /// Sets, and returns, the error that each label is expected to have.
  const arma::vec& expect(const arma::mat& correlations, double ridge) {
    expected_.zeros(errors_.n_elem);
    arma::mat among = correlations(informers_, informers_);
    among.diag() += ridge;
    arma::mat precision;
    // Correlations from incomplete rows need not be positive definite.
    if (!informers_.empty() && arma::inv_sympd(precision, among)) {
      const arma::vec pulls = precision * errors_(informers_);
      for (std::size_t i = 0; i < pulls.n_elem; ++i) {
        expected_ += pulls[i] * correlations.unsafe_col(informers_[i]);
      }
      expected_(informers_) = errors_(informers_) - pulls / precision.diag();
    }
    return expected_;
  }

  arma::vec::fixed<kinds_of_hint> evidence(std::size_t label) const {
    const double p = p_[label];
    const double moved = std::clamp(p + expected_[label] * spreads_[label], 0.1 * p, 0.9 + 0.1 * p);
    return {margins_[label], expected_[label], std::log(moved * (1 - p) / ((1 - moved) * p)),
            (total_ - errors_[label]) / std::sqrt(static_cast<double>(p_.n_elem)), 1};
  }

 private:
  arma::vec margins_;
  const arma::vec& spreads_;
  arma::vec p_;
  arma::vec errors_;
  double total_;
  arma::uvec informers_;
  arma::vec expected_;
};

/// From the sum of the errors' outer products, and the share of cells that are known.
arma::mat correlations_from(const arma::fmat& products, std::size_t rows, double share) {
  arma::mat correlations = arma::conv_to<arma::mat>::from(products);
  correlations /= std::max(static_cast<double>(rows), 1.0) * share * share;
  correlations.diag().ones();
  return correlations;
}

/// The labelled rows of a task, with their errors.
class ErrorModel {
 public:
  ErrorModel(const Task& task, const arma::mat& margins, const Context& context)
      : context_(context) {
    std::mt19937_64 random = context.random("labels round");
    std::vector<Index> rows = shuffled(task.labelled(), random);
    rows.resize(std::min(rows.size(), most_round_rows));
    sample_.labels = columns_of(task.labels, rows);
    for (std::size_t i = 0; i < rows.size() && !task.groups.empty(); ++i) {
      sample_.groups.push_back(task.groups[rows[i]]);
    }
    const arma::mat& labels = sample_.labels;
    const arma::mat own = columns_of(margins, rows);
    const arma::vec known = arma::sum(arma::abs(labels), 1);
    share_ = arma::accu(known) / static_cast<double>(labels.n_elem);
    spreads_ = arma::sum(
        arma::square(arma::clamp(labels, 0, 1) - probabilities_of(own, false)) % arma::abs(labels),
        1);
    spreads_ = arma::sqrt(spreads_ / arma::clamp(known, 1, arma::datum::inf)) + 0.02;
    errors_.set_size(arma::size(labels));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      hints_.emplace_back(labels.col(i), own.col(i), spreads_);
      std::ranges::copy(hints_[i].errors(), errors_.colptr(i));
    }
    products_ = errors_ * errors_.t();
  }

  State fit() {
    std::mt19937_64 random = context_.random("labels round folds");
    std::vector<std::vector<Index>> folds = stratify(sample_.labels, first_numbers(hints_.size()),
                                                     std::vector(5, 0.2), random, sample_.groups);
    std::erase_if(folds, [](const std::vector<Index>& fold) { return fold.empty(); });
    const double ridge = best_ridge(folds);
    for (const std::vector<Index>& fold : folds) {
      const arma::mat correlations = correlations_without(fold);
      context_.parallel_for(fold.size(),
                            [&](std::size_t i) { hints_[fold[i]].expect(correlations, ridge); });
    }
    const LogitCells cells(sample_.labels, false, {}, 300'000, context_);
    arma::mat evidence(kinds_of_hint, cells.places.size());
    for (std::size_t cell = 0; cell < evidence.n_cols; ++cell) {
      const std::size_t place = cells.places[cell];
      evidence.col(cell) = hints_[place / spreads_.n_elem].evidence(place % spreads_.n_elem);
    }
    const LogitFit fitted = fit_logit(
        cells, evidence, {{1, 0, 0, 0, 0}, 3 * arma::eye(kinds_of_hint, kinds_of_hint)}, context_);
    return State()
        .put("correlations", correlations_from(products_, hints_.size(), share_))
        .put("spreads", arma::mat(spreads_))
        .put("ridge", ridge)
        .put("weights", arma::mat(fitted.weights))
        .put("biases", arma::mat(fitted.biases));
  }

 private:
  arma::mat correlations_without(const std::vector<Index>& fold) const {
    const arma::fmat own = errors_.cols(arma::conv_to<arma::uvec>::from(fold));
    return correlations_from(products_ - own * own.t(), hints_.size() - fold.size(), share_);
  }

  /// The one whose expected errors have the highest cosine with the real ones.
  double best_ridge(const std::vector<std::vector<Index>>& folds) {
    const arma::vec ridges{0.03, 0.15, 0.6, 2.5, 10};
    arma::vec agreement(ridges.n_elem, arma::fill::zeros);
    arma::vec squares(ridges.n_elem, arma::fill::value(1e-12));
    for (const std::vector<Index>& fold : folds) {
      context_.check_cancelled();
      const arma::mat correlations = correlations_without(fold);
      for (const Index i :
           std::span(fold).first(std::min(fold.size(), rows_for_ridge / folds.size()))) {
        for (std::size_t r = 0; r < ridges.n_elem; ++r) {
          const arma::vec expected =
              hints_[i].expect(correlations, ridges[r]) % arma::abs(sample_.labels.col(i));
          agreement[r] += arma::dot(expected, hints_[i].errors());
          squares[r] += arma::dot(expected, expected);
        }
      }
    }
    return ridges[arma::index_max(agreement / arma::sqrt(squares))];
  }

  const Context& context_;
  /// Only its labels and groups.
  Task sample_;
  double share_ = 1;
  arma::vec spreads_;
  std::vector<Hints> hints_;
  arma::fmat errors_;
  arma::fmat products_;
};

bool is_partly_labelled(const arma::mat& labels, std::size_t row) {
  const auto unknown = std::count(labels.begin_col(row), labels.end_col(row), 0.0);
  return unknown > 0 && static_cast<std::size_t>(unknown) < labels.n_rows;
}

}  // namespace

bool has_partly_labelled_rows(const arma::mat& labels) {
  return std::ranges::any_of(first_numbers(labels.n_cols),
                             [&](Index row) { return is_partly_labelled(labels, row); });
}

State fit_labels_round(const Task& task, const arma::mat& margins, const Context& context) {
  if (task.labels.n_rows > most_round_labels) {
    context.note(
        "with more than 4,000 labels, blend does not use a row's known labels for its others");
    return {};
  }
  return task.labels.n_rows > 1 ? ErrorModel(task, margins, context).fit() : State();
}

void apply_labels_round(const State& state, const arma::mat& labels, arma::mat& margins,
                        const Context& context) {
  if (!state.has("correlations")) {
    return;
  }
  const arma::vec spreads = arma::vectorise(state.matrix("spreads"));
  const arma::vec weights = arma::vectorise(state.matrix("weights"));
  const arma::mat& biases = state.matrix("biases");
  context.parallel_blocks(labels.n_cols, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      if (!is_partly_labelled(labels, row)) {
        continue;
      }
      Hints hints(labels.col(row), margins.col(row), spreads);
      hints.expect(state.matrix("correlations"), state.number("ridge"));
      for (std::size_t label = 0; label < labels.n_rows; ++label) {
        if (labels.at(label, row) == 0) {
          margins.at(label, row) = arma::dot(weights, hints.evidence(label)) + biases(label);
        }
      }
    }
  });
}

}  // namespace hgl::blending
