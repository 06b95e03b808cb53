#include "stack.hpp"

#include <hgl/held_out.hpp>
#include <set>

namespace hgl::blending {
namespace {

// What the weights add up to at the start, on outputs of deviation 1.
constexpr double class_start = 2;
constexpr double label_start = 1;
constexpr double weight_firmness = 6;
constexpr double sum_firmness = 0.3;
constexpr double rate_firmness = 2;
constexpr double bias_firmness = 10;
// Brings an output of deviation 1 to about the size of its log-odds.
constexpr double beside_odds = 0.3;
// No one member may call a label more than this much rarer than it is on average.
constexpr float min_ratio = 0.15F;
constexpr std::size_t max_cross_fitted_cells = 50'000;

/// How far an output moves the log-odds of a label with this rate.
float odds_of(float output, float rate) {
  const float p = std::clamp(rate + output, min_ratio * rate, 1 - min_ratio * (1 - rate));
  return std::log(p * (1 - rate) / ((1 - p) * rate));
}

}  // namespace

arma::mat instructive_labels(const Task& task) {
  arma::mat labels = task.labels;
  // For each label, up to two of the groups in which it is positive.
  std::vector<std::set<Index>> groups(labels.n_rows);
  for (Index row = 0; row < labels.n_cols; ++row) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      if (labels.at(label, row) > 0 && groups[label].size() < 2) {
        groups[label].insert(task.groups.empty() ? row : task.groups[row]);
      }
    }
  }
  const arma::vec lowest = arma::min(labels, 1);
  for (std::size_t label = 0; label < labels.n_rows; ++label) {
    if (task.multiclass ? groups[label].size() == 1 : groups[label].empty() || lowest[label] >= 0) {
      labels.row(label).zeros();
    }
  }
  return labels;
}

arma::mat precision_around(const arma::vec& start, double firmness, double scale_firmness) {
  const arma::vec direction = arma::normalise(start);
  return firmness * arma::eye(start.n_elem, start.n_elem) +
         (scale_firmness - firmness) * direction * direction.t();
}

LogitCells cells_for_weights(const arma::mat& labels, bool multiclass,
                             const std::vector<MemberScores>& outputs, const arma::vec& rates,
                             std::size_t most, const Context& context) {
  arma::fmat guesses;
  if (!multiclass && labels.n_elem > most) {
    guesses = arma::repmat(arma::conv_to<arma::fvec>::from(rates), 1, labels.n_cols);
    for (const MemberScores& output : outputs) {
      if (output.deviation > 0) {
        guesses += output.scores / static_cast<float>(outputs.size());
      }
    }
  }
  return {labels, multiclass, guesses, most, context};
}

std::vector<Index> weight_folds(const Task& task, const Context& context) {
  if (task.labelled().size() * task.labels.n_rows > max_cross_fitted_cells) {
    return {};
  }
  const Folds folds(task, 5, context, "weight folds");
  std::vector<Index> fold_of(task.instances());
  for (Index fold = 0; fold < folds.size(); ++fold) {
    for (const Index place : folds.hidden(fold)) {
      fold_of[folds.rows()[place]] = fold;
    }
  }
  return fold_of;
}

arma::vec cross_fitting(const LogitCells& cells, const arma::mat& evidence, const LogitPrior& prior,
                        const LogitFit& fitted, std::size_t count, std::span<const Index> folds,
                        const Context& context) {
  arma::vec changes(cells.places.size(), arma::fill::zeros);
  if (folds.empty() || count == 0) {
    return changes;
  }
  context.parallel_for(std::ranges::max(folds) + 1, [&](std::size_t fold) {
    LogitCells others = cells;
    std::vector<std::size_t> own;
    for (std::size_t cell = 0; cell < changes.n_elem; ++cell) {
      if (folds[cells.places[cell] / cells.label_count] == fold) {
        others.counts[cell] = 0;
        own.push_back(cell);
      }
    }
    const arma::vec step = fit_logit(others, evidence, prior, context).weights - fitted.weights;
    for (const std::size_t cell : own) {
      changes[cell] = 2 * arma::dot(step.head(count), evidence.col(cell).head(count));
    }
  });
  return changes;
}

Stack::Stack(const std::vector<Member>& members, const std::vector<MemberScores>& outputs,
             const std::vector<Index>& chosen, const LogitCells& cells, const arma::vec& rates,
             const Context& context, std::span<const Index> folds)
    : multiclass_(cells.multiclass),
      rates_(rates),
      weights_(2, members.size(), arma::fill::zeros),
      influences_(members.size(), arma::fill::zeros) {
  const std::size_t each = multiclass_ ? 1 : 2;
  const std::size_t count = each * chosen.size();
  const arma::vec base = margins_of(rates, multiclass_);
  const auto scale_of = [&](Index member) {
    return (multiclass_ ? 1 : beside_odds) / outputs[member].deviation;
  };
  arma::mat evidence(count + 2, cells.places.size(), arma::fill::none);
  context.parallel_blocks(evidence.n_cols, 8192, [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell) {
      const std::size_t label = cells.places[cell] % rates.n_elem;
      double* next = evidence.colptr(cell);
      for (const Index member : chosen) {
        const float output = outputs[member].scores[cells.places[cell]];
        *next++ = output * scale_of(member);
        if (!multiclass_) {
          *next++ = odds_of(output, static_cast<float>(rates[label]));
        }
      }
      *next++ = base[label];
      *next = 1;
    }
  });

  arma::vec start(count);
  for (std::size_t j = 0; j < count; ++j) {
    start[j] = members[chosen[j / each]].start;
  }
  start = (multiclass_ ? class_start : label_start) * arma::normalise(start, 1);
  LogitPrior prior{arma::join_cols(start, arma::vec{1, 0}),
                   precision_around(start, weight_firmness, sum_firmness),
                   arma::vec(count + 2, arma::fill::zeros), bias_firmness};
  prior.precision.resize(count + 2, count + 2);
  prior.precision(count, count) = rate_firmness;
  prior.precision(count + 1, count + 1) = 0.1;
  prior.lowest.back() = -arma::datum::inf;

  const LogitFit fitted = fit_logit(cells, evidence, prior, context);
  loss_ = fitted.loss;
  cells_ = arma::conv_to<arma::uvec>::from(cells.places);
  cross_fitting_ = cross_fitting(cells, evidence, prior, fitted, count, folds, context);
  offsets_ = fitted.biases + fitted.weights[count] * base + fitted.weights[count + 1];
  for (std::size_t j = 0; j < count; ++j) {
    const Index member = chosen[j / each];
    const double weight = std::max(fitted.weights[j], 0.0);
    weights_(j % each, member) = weight * (j % each == 0 ? scale_of(member) : 1);
    const double size = evidence.n_cols > 0 ? arma::norm(evidence.row(j)) : 1;
    influences_[member] +=
        weight * size / std::sqrt(std::max<double>(static_cast<double>(evidence.n_cols), 1));
  }
}

Stack::Stack(const State& state, bool multiclass)
    : multiclass_(multiclass),
      rates_(arma::vectorise(state.matrix("rates"))),
      offsets_(arma::vectorise(state.matrix("offsets"))),
      weights_(state.matrix("weights")) {}

State Stack::to_state() const {
  return State()
      .put("rates", arma::mat(rates_))
      .put("offsets", arma::mat(offsets_))
      .put("weights", weights_);
}

arma::mat Stack::blank_margins(std::size_t rows) const { return arma::repmat(offsets_, 1, rows); }

void Stack::add(std::size_t member, const arma::fmat& output, arma::mat& margins,
                const Context& context) const {
  if (arma::size(output) != arma::size(margins) || rates_.n_elem != margins.n_rows) {
    throw InputError("the parts of the model do not fit together");
  }
  const double plain = weights_(0, member);
  const double odds = weights_(1, member);
  context.parallel_blocks(margins.n_cols, 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t label = 0; label < margins.n_rows; ++label) {
        const float value = output.at(label, row);
        margins.at(label, row) +=
            plain * value +
            (odds > 0 ? odds * odds_of(value, static_cast<float>(rates_[label])) : 0);
      }
    }
  });
}

}  // namespace hgl::blending
