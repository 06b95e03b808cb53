#include "pooled.hpp"

#include <algorithm>
#include <array>

#include "rank_index.hpp"

namespace hgl {
namespace {

/// Appends the scores of a row's cells whose truth has this sign.
void append_scores(const Judged& judged, Index row, double sign, std::vector<double>& scores) {
  for (std::size_t label = 0; label < judged.truth.n_rows; ++label) {
    if (judged.truth.at(label, row) * sign > 0) {
      scores.push_back(judged.scores.at(label, row));
    }
  }
}

/// Entry i counts the negatives that score at least as high as exactly i of the sorted positives.
std::vector<std::size_t> negatives_by_rank(const Judged& judged, std::span<const Index> rows,
                                           const std::vector<double>& positives,
                                           const Context& context) {
  // Being lower than the next number up is being no higher.
  std::vector<double> lowered = positives;
  for (double& score : lowered) {
    score = std::nextafter(score, -arma::datum::inf);
  }
  const RankIndex index(lowered);
  std::vector<std::vector<std::size_t>> lanes(std::min<std::size_t>(context.threads(), 4));
  context.parallel_for(lanes.size(), [&](std::size_t lane) {
    lanes[lane].resize(positives.size() + 1);
    std::vector<double> negatives;
    const std::size_t end = (lane + 1) * rows.size() / lanes.size();
    for (std::size_t at = lane * rows.size() / lanes.size(); at < end; negatives.clear()) {
      context.check_cancelled();
      while (at < end && negatives.size() < 65536) {
        append_scores(judged, rows[at++], -1, negatives);
      }
      index.count_lower(negatives, [&](double, std::size_t rank) { ++lanes[lane][rank]; });
    }
  });
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
    std::ranges::transform(lanes[0], lanes[lane], lanes[0].begin(), std::plus<>());
  }
  return std::move(lanes[0]);
}

/// Whether the probabilities are those of one class a row.
bool are_of_classes(const Judged& judged, std::span<const Index> rows) {
  return judged.truth.n_rows > 1 && std::ranges::all_of(rows, [&](Index row) {
           return std::abs(arma::accu(judged.probabilities->col(row)) - 1) < 1e-9 &&
                  std::count(judged.truth.begin_col(row), judged.truth.end_col(row), 1.0) <= 1;
         });
}

struct ProbabilityTally {
  static constexpr std::size_t bins = 10;

  /// `likelihood` is the probability given to what happened; `claim`, the one that is judged for
  /// calibration.
  void add(double likelihood, double squared_error, double claim, bool came_true) {
    count += 1;
    log_loss -= std::log(std::max(likelihood, 1e-15));
    brier += squared_error;
    excess[std::min(static_cast<std::size_t>(claim * bins), bins - 1)] +=
        claim - (came_true ? 1 : 0);
  }

  double count = 0;
  double log_loss = 0;
  double brier = 0;
  std::array<double, bins> excess{};
};

}  // namespace

double average_precision(const std::vector<double>& positives,
                         const std::vector<std::size_t>& negatives) {
  double sum = 0;
  double wrong = 0;
  for (std::size_t end = positives.size(), begin = end; end > 0; end = begin) {
    for (; begin > 0 && positives[begin - 1] == positives[end - 1]; --begin) {
      wrong += static_cast<double>(negatives[begin]);
    }
    const auto right = static_cast<double>(positives.size() - begin);
    sum += static_cast<double>(end - begin) * right / (right + wrong);
  }
  return sum / static_cast<double>(positives.size());
}

void add_pooled_precision(const Judged& judged, std::span<const Index> rows, Metrics& metrics,
                          const Context& context) {
  std::vector<double> positives;
  for (const Index row : rows) {
    append_scores(judged, row, 1, positives);
  }
  if (positives.empty()) {
    return;
  }
  std::ranges::sort(positives);
  metrics.values["micro_aupr"] =
      average_precision(positives, negatives_by_rank(judged, rows, positives, context));
}

void add_probability_metrics(const Judged& judged, std::span<const Index> rows, Metrics& metrics) {
  if (judged.probabilities == nullptr || judged.probabilities->empty()) {
    return;
  }
  const bool of_classes = are_of_classes(judged, rows);
  ProbabilityTally tally;
  for (const Index row : rows) {
    const arma::vec p = judged.probabilities->unsafe_col(row);
    const arma::vec truth = judged.truth.unsafe_col(row);
    if (of_classes &&
        (truth.max() > 0 || (judged.kind == TargetKind::classes && truth.max() < 0))) {
      const double likelihood = truth.max() > 0 ? p[truth.index_max()] : 0;
      tally.add(likelihood, arma::dot(p, p) - 2 * likelihood + 1, p.max(),
                truth[p.index_max()] > 0);
    }
    for (std::size_t label = 0; !of_classes && label < p.n_elem; ++label) {
      if (truth[label] != 0) {
        const double likelihood = truth[label] > 0 ? p[label] : 1 - p[label];
        tally.add(likelihood, (1 - likelihood) * (1 - likelihood), p[label], truth[label] > 0);
      }
    }
  }
  if (tally.count > 0) {
    metrics.values["log_loss"] = tally.log_loss / tally.count;
    metrics.values["brier"] = tally.brier / tally.count;
    metrics.values["calibration_error"] =
        arma::accu(arma::abs(arma::vec(tally.excess.data(), tally.excess.size()))) / tally.count;
  }
}

}  // namespace hgl
