#include <hgl/sampling.hpp>
#include <hgl/toolkit/logit.hpp>

namespace hgl {
namespace {

constexpr double widest_margin = 30;

/// Turns one row's margins into probabilities, and returns the log of their normaliser.
double softmax(std::span<double> values) {
  const double top = *std::ranges::max_element(values);
  double sum = 0;
  for (double& value : values) {
    sum += value = std::exp(std::max(value - top, -widest_margin));
  }
  for (double& value : values) {
    value /= sum;
  }
  return top + std::log(sum);
}

void sample_class_rows(LogitCells& cells, const arma::mat& labels, std::size_t most,
                       std::mt19937_64& random) {
  std::vector<Index> rows = first_numbers(labels.n_cols);
  std::erase_if(rows, [&](Index row) { return labels.col(row).max() <= 0; });
  const auto all = static_cast<double>(rows.size());
  rows = shuffled(std::move(rows), random);
  rows.resize(std::min<std::size_t>(rows.size(), 1 + most / labels.n_rows));
  std::ranges::sort(rows);
  for (const Index row : rows) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      cells.places.push_back(row * labels.n_rows + label);
      cells.counts.push_back(all / static_cast<double>(rows.size()));
    }
  }
}

void sample_known_cells(LogitCells& cells, const arma::mat& labels, const arma::fmat& guesses,
                        std::size_t most, std::mt19937_64& random) {
  const auto interest = [&](std::size_t place) {
    if (labels[place] >= 0) {
      return labels[place];
    }
    return guesses.empty() ? 0.1 : std::clamp(2.0 * guesses[place], 0.005, 1.0);
  };
  double total = 0;
  std::size_t known = 0;
  for (std::size_t place = 0; place < labels.n_elem; ++place) {
    total += interest(place);
    known += labels[place] != 0 ? 1 : 0;
  }
  const double factor = known <= most ? 1e9 : static_cast<double>(most) / total;
  for (std::size_t place = 0; place < labels.n_elem; ++place) {
    const double chance = std::min(1.0, factor * interest(place));
    if (static_cast<double>(random() >> 11) * 0x1p-53 < chance) {
      cells.places.push_back(place);
      cells.counts.push_back(1 / chance);
    }
  }
}

/// Damped Newton steps, on the weights and on the biases in turn.
class LogitDescent {
 public:
  LogitDescent(const LogitCells& cells, const arma::mat& evidence, const LogitPrior& prior)
      : cells_(cells), evidence_(evidence), prior_(prior) {
    for (const std::size_t place : cells.places) {
      label_of_.push_back(static_cast<Index>(place % cells.label_count));
    }
    here_ = point_at(prior.start, arma::vec(cells.label_count, arma::fill::zeros));
  }

  /// Returns the share of the objective that the step removed.
  double step() {
    const double before = here_.objective;
    const arma::vec no_weights(here_.weights.n_elem, arma::fill::zeros);
    advance(weight_step(), arma::vec(here_.biases.n_elem, arma::fill::zeros));
    advance(no_weights, bias_step());
    return (before - here_.objective) / (before + 1);
  }

  LogitFit result() const {
    const double cells = std::accumulate(cells_.counts.begin(), cells_.counts.end(), 0.0);
    const double units = cells / static_cast<double>(cells_.multiclass ? cells_.label_count : 1);
    return {here_.weights, here_.biases, here_.loss / std::max(units, 1.0)};
  }

 private:
  struct Point {
    arma::vec weights;
    arma::vec biases;
    arma::vec probabilities = {};
    double loss = 0;
    double objective = 0;
  };

  Point point_at(const arma::vec& weights, const arma::vec& biases) const {
    Point point{weights, biases, evidence_.t() * weights};
    arma::vec& values = point.probabilities;
    for (std::size_t cell = 0; cell < values.n_elem; ++cell) {
      const double margin = values[cell] += biases[label_of_[cell]];
      point.loss -= cells_.counts[cell] * cells_.truth[cell] * margin;
      if (!cells_.multiclass) {
        const double small = std::exp(-std::abs(margin));
        point.loss += cells_.counts[cell] * (std::max(margin, 0.0) + std::log(1 + small));
        values[cell] = (margin > 0 ? 1 : small) / (1 + small);
      }
    }
    for (std::size_t at = 0; cells_.multiclass && at < values.n_elem; at += cells_.label_count) {
      point.loss += cells_.counts[at] * softmax({&values[at], cells_.label_count});
    }
    const arma::vec away = weights - prior_.start;
    point.objective = point.loss + arma::dot(away, prior_.precision * away) / 2 +
                      prior_.bias_precision * arma::dot(biases, biases) / 2;
    return point;
  }

  void advance(const arma::vec& weights, const arma::vec& biases) {
    for (double length = 1; length > 0.002; length /= 2.5) {
      Point there = point_at(here_.weights + length * weights, here_.biases + length * biases);
      if (there.objective <= here_.objective * (1 + 1e-12)) {
        here_ = std::move(there);
        return;
      }
    }
  }

  double slope_at(std::size_t cell) const {
    return cells_.counts[cell] * (here_.probabilities[cell] - cells_.truth[cell]);
  }

  arma::mat curvature() const {
    const arma::vec& p = here_.probabilities;
    const std::size_t together = cells_.multiclass ? cells_.label_count : 1;
    const std::size_t block = together * (1 + 2048 / together);
    arma::mat sum = prior_.precision;
    for (std::size_t first = 0; first < p.n_elem; first += block) {
      arma::mat roots = evidence_.cols(first, std::min<std::size_t>(first + block, p.n_elem) - 1);
      for (std::size_t at = 0; cells_.multiclass && at < roots.n_cols; at += together) {
        arma::mat row(roots.colptr(at), roots.n_rows, together, false, true);
        row.each_col() -= arma::vec(row * p.subvec(first + at, first + at + together - 1));
      }
      for (std::size_t at = 0; at < roots.n_cols; ++at) {
        const double here = p[first + at];
        roots.unsafe_col(at) *=
            std::sqrt(cells_.counts[first + at] * here * (cells_.multiclass ? 1 : 1 - here));
      }
      sum += roots * roots.t();
    }
    return sum;
  }

  /// The least of the quadratic model within the bounds, by coordinate descent.
  arma::vec weight_step() const {
    arma::vec slopes(label_of_.size());
    for (std::size_t cell = 0; cell < slopes.n_elem; ++cell) {
      slopes[cell] = slope_at(cell);
    }
    arma::vec gradient = evidence_ * slopes + prior_.precision * (here_.weights - prior_.start);
    const arma::mat hessian = curvature();
    arma::vec step(gradient.n_elem, arma::fill::zeros);
    double largest = 1;
    for (int sweep = 0; sweep < 3000 && largest > 1e-7; ++sweep) {
      largest = 0;
      for (std::size_t j = 0; j < step.n_elem; ++j) {
        double change = -gradient[j] / hessian.at(j, j);
        if (!prior_.lowest.empty()) {
          change = std::max(change, prior_.lowest[j] - here_.weights[j] - step[j]);
        }
        step[j] += change;
        gradient += change * hessian.unsafe_col(j);
        largest = std::max(largest, std::abs(change));
      }
    }
    return step;
  }

  arma::vec bias_step() const {
    arma::vec gradient = prior_.bias_precision * here_.biases;
    arma::vec diagonal(gradient.n_elem, arma::fill::value(prior_.bias_precision));
    // The classes of a softmax push against each other, most of all when there are two.
    const auto labels = static_cast<double>(cells_.label_count);
    const double coupling = cells_.multiclass ? labels / std::max(labels - 1, 1.0) : 1;
    for (std::size_t cell = 0; cell < label_of_.size(); ++cell) {
      const double p = here_.probabilities[cell];
      gradient[label_of_[cell]] += slope_at(cell);
      diagonal[label_of_[cell]] += coupling * cells_.counts[cell] * p * (1 - p);
    }
    return -gradient / diagonal;
  }

  const LogitCells& cells_;
  const arma::mat& evidence_;
  const LogitPrior& prior_;
  std::vector<Index> label_of_;
  Point here_;
};

}  // namespace

LogitCells::LogitCells(const arma::mat& labels, bool one_class, const arma::fmat& guesses,
                       std::size_t most, const Context& context)
    : label_count(labels.n_rows), multiclass(one_class) {
  std::mt19937_64 random = context.random("logit cells");
  if (multiclass) {
    sample_class_rows(*this, labels, most, random);
  } else {
    sample_known_cells(*this, labels, guesses, most, random);
  }
  for (const std::size_t place : places) {
    truth.push_back(labels[place] > 0 ? 1 : 0);
  }
}

LogitFit fit_logit(const LogitCells& cells, const arma::mat& evidence, const LogitPrior& prior,
                   const Context& context) {
  const SerialBlas serial;
  LogitDescent descent(cells, evidence, prior);
  for (int step = 0; step < 30 && descent.step() > 2e-5; ++step) {
    context.check_cancelled();
  }
  return descent.result();
}

arma::mat probabilities_of(arma::mat margins, bool multiclass) {
  if (multiclass) {
    for (std::size_t row = 0; row < margins.n_cols; ++row) {
      softmax({margins.colptr(row), margins.n_rows});
    }
    return margins;
  }
  for (double& value : margins) {
    value = 1 / (1 + std::exp(-std::clamp(value, -widest_margin, widest_margin)));
  }
  return margins;
}

arma::vec label_rates(const arma::mat& labels, bool multiclass) {
  // A few labelled rows say little about the sizes of classes, all the less if they were picked.
  const double doubt = multiclass ? 4 : 0.5;
  arma::vec positives(labels.n_rows, arma::fill::value(doubt));
  arma::vec known(labels.n_rows, arma::fill::value(2 * doubt));
  for (std::size_t row = 0; row < labels.n_cols; ++row) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      positives[label] += labels.at(label, row) > 0 ? 1 : 0;
      known[label] += labels.at(label, row) != 0 ? 1 : 0;
    }
  }
  return multiclass ? arma::vec(positives / arma::accu(positives)) : arma::vec(positives / known);
}

arma::vec margins_of(const arma::vec& rates, bool multiclass) {
  return multiclass ? arma::vec(arma::log(rates)) : arma::vec(arma::log(rates / (1 - rates)));
}

}  // namespace hgl
