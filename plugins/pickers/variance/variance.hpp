// Greedy variance reduction (Ji and Han 2012) in the Gaussian field with covariance
// C⁰ = (L + shift · I)⁻¹. With C the covariance given the labelled rows and the picks so far,
//
//     gain(i) = doubt(i)^uncertainty × Σ_j C(i, j)² / C⁰(j, j) / (C(i, i) + noise)
//
// Each row j counts by the share of its own variance that goes, or isolated rows, whose variance is
// the greatest, would be picked first. C is never formed: random probes estimate every gain, and
// conjugate gradients give the columns of C for a shortlist, from which the picks are made.
//
//     hgl suggest --picker '{type: variance, uncertainty: 2}' ...
#pragma once

#include <hgl/conjugate_gradients.hpp>
#include <hgl/sampling.hpp>

#include "doubt.hpp"

namespace hgl::pickers {

/// The variance of a label about the field.
inline constexpr double label_noise = 0.01;
/// Up to here every row has a probe of its own, and the estimates are exact.
inline constexpr std::size_t max_exact_rows = 400;

/// The Gaussian field, given the rows that have been observed.
class Field {
 public:
  Field(const PickData& data, double shift, const Context& context)
      : laplacian_(data.laplacian),
        extra_(laplacian_.nodes(), arma::fill::value(shift)),
        probes_(draw_probes(laplacian_.nodes(), context)),
        context_(context) {
    variances_ = estimate_variances();
    shares_ = 1 / clamped(variances_);
    const arma::mat known = arma::conv_to<arma::mat>::from(data.task.targets().mask());
    const std::vector<Index> labelled = data.task.labelled();
    for (const Index row : labelled) {
      // A row with some of its labels is observed in part.
      extra_[row] += arma::mean(known.col(row)) / label_noise;
    }
    if (!labelled.empty()) {
      variances_ = estimate_variances();
    }
    sketch_ = times_covariance(probes_.each_row() % arma::sqrt(shares_), 1e-3);
  }

  /// An estimate for every row.
  arma::rowvec rough_reductions() const {
    arma::rowvec squares(sketch_.n_cols);
    for (std::size_t row = 0; row < squares.n_elem; ++row) {
      squares[row] = arma::dot(sketch_.col(row), sketch_.col(row));
    }
    return squares / (clamped(variances_) + label_noise);
  }

  /// The rows of C for some instances.
  arma::mat covariances(std::span<const Index> rows) const {
    arma::mat units(rows.size(), laplacian_.nodes(), arma::fill::zeros);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      units(at, rows[at]) = 1;
    }
    return times_covariance(std::move(units), laplacian_.nodes() > max_exact_rows ? 3e-4 : 1e-7);
  }

  /// The reduction for each of these instances, from their covariances().
  arma::vec reductions(std::span<const Index> rows, const arma::mat& covariances) const {
    arma::vec sums(rows.size(), arma::fill::zeros);
    for (std::size_t other = 0; other < covariances.n_cols; ++other) {
      sums += shares_[other] * arma::square(covariances.col(other));
    }
    for (std::size_t at = 0; at < rows.size(); ++at) {
      sums[at] /= std::max(covariances(at, rows[at]), 0.0) + label_noise;
    }
    return sums;
  }

  /// Observes rows[at], which takes uᵀu off C, and so off `covariances`.
  void observe(std::span<const Index> rows, std::size_t at, arma::mat& covariances) {
    const arma::rowvec u = covariances.row(at) / std::sqrt(covariances(at, rows[at]) + label_noise);
    const arma::vec probed = probes_ * u.t();
    const arma::vec sketched = probes_ * (u % arma::sqrt(shares_)).t();
    const arma::vec listed = columns_of(u, rows).t();
    context_.parallel_blocks(u.n_elem, 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        variances_[row] -= u[row] * arma::dot(probes_.col(row), probed);
        sketch_.col(row) -= u[row] * sketched;
        covariances.col(row) -= u[row] * listed;
      }
    });
    extra_[rows[at]] += 1 / label_noise;
  }

 private:
  /// Z, with one probe a row, and I as the mean of ZᵀZ.
  static arma::mat draw_probes(std::size_t rows, const Context& context) {
    if (rows <= max_exact_rows) {
      return arma::eye(rows, rows);
    }
    arma::mat probes(std::clamp<std::size_t>(1'000'000 / rows, 32, 256), rows);
    const double size = 1 / std::sqrt(static_cast<double>(probes.n_rows));
    std::mt19937_64 random = context.random("variance probes");
    return probes.imbue([&] { return (random() & 1U) != 0 ? size : -size; });
  }

  arma::mat times_covariance(arma::mat x, double tolerance) const {
    const arma::rowvec inverse_diagonal = 1 / (diagonal_ + extra_);
    const auto precision = [&](const arma::mat& v) {
      arma::mat product = laplacian_.apply(v, context_);
      for (std::size_t row = 0; row < v.n_cols; ++row) {
        product.col(row) += extra_[row] * v.col(row);
      }
      return product;
    };
    arma::mat solution;
    conjugate_gradients(
        precision, std::move(x), solution, {tolerance, 10'000}, context_,
        [&](const arma::mat& v) { return arma::mat(v.each_row() % inverse_diagonal); });
    return solution;
  }

  arma::rowvec estimate_variances() const {
    return arma::sum(probes_ % times_covariance(probes_, 1e-3), 0);
  }

  /// No variance is below the one that is left when all other rows are known.
  arma::rowvec clamped(const arma::rowvec& variances) const {
    return arma::max(variances, 1 / (diagonal_ + extra_));
  }

  const Laplacian& laplacian_;
  arma::rowvec diagonal_ = laplacian_.diagonal().t();
  /// C⁻¹ = L + diag(extra).
  arma::rowvec extra_;
  arma::mat probes_;
  /// Estimates of C(i, i), and of 1 / C⁰(i, i).
  arma::rowvec variances_;
  arma::rowvec shares_;
  /// Z diag(shares)^½ C.
  arma::mat sketch_;
  const Context& context_;
};

/// The open rows that seem best and, as the estimates err alike across a cluster, some at random.
inline std::vector<Index> shortlist_of(std::vector<Index> open, const arma::rowvec& estimates,
                                       std::mt19937_64& random) {
  const std::size_t size =
      std::min(open.size(), std::clamp<std::size_t>(200'000 / estimates.n_elem, 16, 64));
  open = shuffled(std::move(open), random);
  // The first of the shuffled rows stay, and the best of the others follow them.
  std::partial_sort(open.begin() + static_cast<std::ptrdiff_t>(size / 4),
                    open.begin() + static_cast<std::ptrdiff_t>(size), open.end(),
                    [&](Index a, Index b) { return estimates[a] > estimates[b]; });
  open.resize(size);
  return open;
}

class Variance : public Picker {
 public:
  static Declaration declare() {
    return {"variance",
            "Picks the rows whose labels would tell most about all the others.",
            {Parameter::number("shift", "auto",
                               "Added to the Laplacian; the smaller, the further a label reaches. "
                               "auto is 40 / rows, kept from 0.002 to 0.02.")
                 .at_least(1e-6)
                 .or_auto(),
             Parameter::number("uncertainty", 1,
                               "The power of a row's doubt in its gain; 0 ignores the scores.")
                 .at_least(0)}};
  }

  explicit Variance(const Settings& settings)
      : shift_(settings.number_or_auto("shift")), power_(settings.number("uncertainty")) {}

  Traits traits() const override { return {.uses_graph = true, .uses_scores = power_ > 0}; }

  std::vector<Pick> pick(const PickData& data, std::size_t count,
                         const Context& context) const override {
    const std::size_t rows = data.task.instances();
    Field field(data, shift_.value_or(std::clamp(40 / static_cast<double>(rows), 0.002, 0.02)),
                context);
    std::vector<Index> open(data.candidates.begin(), data.candidates.end());
    arma::rowvec weights(rows, arma::fill::zeros);
    weights(arma::conv_to<arma::uvec>::from(open)) = arma::pow(doubts(data), power_);

    std::mt19937_64 random = context.random("variance shortlists");
    std::vector<Pick> picks;
    while (picks.size() < count) {
      const std::vector<Index> listed =
          shortlist_of(open, weights % field.rough_reductions(), random);
      arma::mat covariances = field.covariances(listed);
      const arma::vec listed_weights = columns_of(weights, listed).t();
      arma::vec gains = listed_weights % field.reductions(listed, covariances);
      // Gains only fall, so the list serves for as long as its best beats what was middling in it.
      const double middling = arma::median(gains);
      std::vector<arma::uword> taken;
      do {
        context.check_cancelled();
        taken.push_back(gains.index_max());
        picks.push_back({listed[taken.back()], gains[taken.back()]});
        std::erase(open, picks.back().instance);
        field.observe(listed, taken.back(), covariances);
        gains = listed_weights % field.reductions(listed, covariances);
        gains(arma::uvec(taken)).fill(-1);
        context.progress("picking", picks.size(), count);
      } while (picks.size() < count && gains.max() >= middling);
    }
    return picks;
  }

 private:
  std::optional<double> shift_;
  double power_;
};

}  // namespace hgl::pickers
