#include "inspect/trace.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <hgl/toolkit/components.hpp>

namespace hgl {
namespace {

constexpr std::size_t deflated_pairs = 10;
constexpr std::size_t probes_a_batch = 16;
constexpr std::size_t max_batches = 32;
constexpr std::size_t max_lanczos_steps = 5000;
/// Relative to the trace: the error bar to reach, and the share that quadrature may add to it.
constexpr double wanted_error = 3e-3;
constexpr double quadrature_error = 5e-4;

double sum_of_inverses(const arma::vec& eigenvalues, const arma::vec& shifts) {
  double sum = 0;
  for (const double shift : shifts) {
    for (const double eigenvalue : eigenvalues) {
      sum += 1 / (eigenvalue + shift);
    }
  }
  return sum;
}

/// Gauss quadrature of Σ_s zᵀ(M + sI)⁻¹z from the Lanczos coefficients of z. It is the recurrence
/// of conjugate gradients, so the value rises to the truth and the residuals bound what is left.
class Quadrature {
 public:
  Quadrature(const arma::vec& shifts, double length)
      : shifts_(shifts), residuals_(shifts.n_elem, length), carries_(shifts.n_elem) {}

  void step(double alpha, double beta) {
    remainder_ = 0;
    for (std::size_t s = 0; s < shifts_.n_elem; ++s) {
      // No pivot is below the shift, but for rounding.
      const double pivot = std::max(alpha + shifts_[s] - carries_[s], shifts_[s]);
      value_ += residuals_[s] * residuals_[s] / pivot;
      residuals_[s] *= beta / pivot;
      carries_[s] = beta * beta / pivot;
      remainder_ += residuals_[s] * residuals_[s] / shifts_[s];
    }
  }

  double value() const { return value_; }
  double remainder() const { return remainder_; }
  bool done() const { return remainder_ <= quadrature_error * value_; }

 private:
  arma::vec shifts_;
  std::vector<double> residuals_;
  std::vector<double> carries_;
  double value_ = 0;
  double remainder_ = 0;
};

using ProbeNumbers = std::array<double, probes_a_batch>;

/// For each probe, the sum of term(entry, probe) over its entries in a probes × size matrix.
template <class Term>
ProbeNumbers sum_by_probe(std::size_t size, const Term& term, const Context& context) {
  constexpr std::size_t block = 4096;
  std::vector<ProbeNumbers> partial(size / block + 1);
  context.parallel_blocks(size, block, [&](std::size_t begin, std::size_t end) {
    ProbeNumbers sums{};
    for (std::size_t column = begin; column < end; ++column) {
      for (std::size_t probe = 0; probe < probes_a_batch; ++probe) {
        sums[probe] += term(column * probes_a_batch + probe, probe);
      }
    }
    partial[begin / block] = sums;
  });
  ProbeNumbers total{};
  for (const ProbeNumbers& sums : partial) {
    std::transform(sums.begin(), sums.end(), total.begin(), total.begin(), std::plus<>());
  }
  return total;
}

/// Runs Lanczos from each row of `current` at once. Gives a quadrature for each probe and list.
std::vector<Quadrature> integrate(const ViewOperator& op, arma::mat current,
                                  const std::vector<arma::vec>& shifts, const Context& context) {
  ProbeNumbers beta{};
  const auto normalise = [&](arma::mat& vectors, const ProbeNumbers& squares) {
    arma::vec scales(probes_a_batch);
    for (std::size_t probe = 0; probe < probes_a_batch; ++probe) {
      beta[probe] = std::sqrt(squares[probe]);
      scales[probe] = beta[probe] > 0 ? 1 / beta[probe] : 0;
    }
    vectors.each_col() %= scales;
  };
  normalise(current,
            sum_by_probe(
                op.nodes(), [&](std::size_t at, std::size_t) { return current[at] * current[at]; },
                context));
  std::vector<Quadrature> sums;
  for (std::size_t at = 0; at < probes_a_batch * shifts.size(); ++at) {
    sums.emplace_back(shifts[at % shifts.size()], beta[at / shifts.size()]);
  }

  arma::mat previous(arma::size(current), arma::fill::zeros);
  for (std::size_t step = 0; step < max_lanczos_steps; ++step) {
    context.check_cancelled();
    arma::mat next = op.apply(current, context);
    const auto leave_previous = [&](std::size_t at, std::size_t probe) {
      next[at] -= beta[probe] * previous[at];
      return next[at] * current[at];
    };
    const ProbeNumbers alpha = sum_by_probe(op.nodes(), leave_previous, context);
    const auto leave_current = [&](std::size_t at, std::size_t probe) {
      next[at] -= alpha[probe] * current[at];
      return next[at] * next[at];
    };
    normalise(next, sum_by_probe(op.nodes(), leave_current, context));
    for (std::size_t at = 0; at < sums.size(); ++at) {
      sums[at].step(alpha[at / shifts.size()], beta[at / shifts.size()]);
    }
    if (std::all_of(sums.begin(), sums.end(), std::mem_fn(&Quadrature::done))) {
      break;
    }
    previous.swap(current);
    current.swap(next);
  }
  return sums;
}

arma::mat draw_probes(const NullSpace& null, const Eigenpairs& known, std::mt19937_64& random) {
  arma::mat probes(probes_a_batch, null.entries.n_elem);
  arma::vec probe(probes.n_cols);
  for (std::size_t row = 0; row < probes.n_rows; ++row) {
    probe.imbue([&] { return (random() & 1U) != 0 ? 1.0 : -1.0; });
    null.deflate(probe, known.vectors);
    probes.row(row) = probe.t();
  }
  return probes;
}

Trace mean_of_probes(const std::vector<Quadrature>& probes) {
  const auto count = static_cast<double>(probes.size());
  double mean = 0;
  double remainder = 0;
  for (const Quadrature& probe : probes) {
    mean += probe.value() / count;
    remainder += probe.remainder() / count;
  }
  double variance = 0;
  for (const Quadrature& probe : probes) {
    variance += std::pow(probe.value() - mean, 2) / (count - 1);
  }
  const double t = boost::math::quantile(boost::math::students_t(count - 1), 0.975);
  return {mean, t * std::sqrt(variance / count) + remainder, false};
}

}  // namespace

ViewOperator::ViewOperator(const Laplacian& single)
    : ViewOperator({single}, arma::mat(1, 1, arma::fill::zeros)) {}

ViewOperator::ViewOperator(std::vector<Laplacian> blocks, arma::mat coupling)
    : blocks_(std::move(blocks)), coupling_(std::move(coupling)) {
  for (std::size_t view = 0; view < blocks_.size(); ++view) {
    diagonal_ = arma::join_cols(diagonal_, blocks_[view].diagonal() + coupling_(view, view));
  }
}

arma::mat ViewOperator::apply(const arma::mat& x, const Context& context) const {
  if (blocks_.size() == 1 && coupling_[0] == 0) {
    return blocks_.front().apply(x, context);
  }
  const std::size_t nodes = blocks_.front().nodes();
  arma::mat y(x.n_rows, x.n_cols, arma::fill::none);
  for (std::size_t view = 0; view < blocks_.size(); ++view) {
    // Borrows the view's part of x, which is only read.
    const arma::mat part(const_cast<double*>(x.colptr(view * nodes)), x.n_rows, nodes, false, true);
    const arma::mat product = blocks_[view].apply(part, context);
    double* out = y.colptr(view * nodes);
    context.parallel_blocks(product.n_elem, 1U << 15U, [&](std::size_t begin, std::size_t end) {
      std::copy(product.begin() + begin, product.begin() + end, out + begin);
      for (std::size_t other = 0; other < blocks_.size(); ++other) {
        const double weight = coupling_(view, other);
        const double* in = x.colptr(other * nodes);
        for (std::size_t at = begin; at < end; ++at) {
          out[at] += weight * in[at];
        }
      }
    });
  }
  return y;
}

double ViewOperator::ceiling() const {
  if (diagonal_.empty()) {
    return 0;
  }
  // The usual Laplacians are at most twice their diagonal. A power of one is not, so look as well.
  const Context context(0, 1);
  std::mt19937_64 random = context.random("ceiling");
  arma::mat x(1, nodes());
  x.imbue([&] { return static_cast<double>(random() % 2001) - 1000; });
  for (int step = 0; step < 30; ++step) {
    x = apply(arma::normalise(x, 2, 1), context);
  }
  const double usual = 2 * diagonal_.max();
  return arma::norm(x) > 1.0001 * usual ? 2 * arma::norm(x) : usual;
}

NullSpace ViewOperator::null_space(const std::vector<arma::vec>& guesses,
                                   const Context& context) const {
  const Components components = connected_components(blocks_);
  NullSpace null{{}, arma::vec(nodes(), arma::fill::zeros), components.count};
  for (std::size_t view = 0; view < blocks_.size(); ++view) {
    null.group.insert(null.group.end(), components.of_node.begin(), components.of_node.end());
  }

  const double top = ceiling();
  std::vector<bool> settled(null.groups);
  const auto consider = [&](const arma::vec& guess) {
    const arma::mat image = apply(arma::mat(guess.memptr(), 1, nodes()), context);
    std::vector<double> length(null.groups);
    std::vector<double> residual(null.groups);
    for (std::size_t at = 0; at < nodes(); ++at) {
      length[null.group[at]] = std::hypot(length[null.group[at]], guess[at]);
      residual[null.group[at]] = std::hypot(residual[null.group[at]], image[at]);
    }
    const auto fits = [&](std::size_t group) {
      return !settled[group] && length[group] > 0 && residual[group] <= 1e-12 * top * length[group];
    };
    for (std::size_t at = 0; at < nodes(); ++at) {
      if (fits(null.group[at])) {
        null.entries[at] = guess[at] / length[null.group[at]];
      }
    }
    for (std::size_t group = 0; group < null.groups; ++group) {
      if (fits(group)) {
        settled[group] = true;
        ++null.dimension;
      }
    }
  };
  consider(arma::vec(nodes(), arma::fill::ones));
  std::for_each(guesses.begin(), guesses.end(), consider);
  return null;
}

Trace operator+(const Trace& a, const Trace& b) {
  return {a.value + b.value, std::hypot(a.error, b.error), a.exact && b.exact};
}

std::vector<Trace> exact_traces(const ViewOperator& op, const std::vector<arma::vec>& shifts) {
  arma::vec eigenvalues = arma::eig_sym(op.to_dense());
  eigenvalues.clean(1e-14 * op.ceiling());
  std::vector<Trace> traces;
  traces.reserve(shifts.size());
  for (const arma::vec& list : shifts) {
    traces.push_back({sum_of_inverses(eigenvalues, list)});
  }
  return traces;
}

std::vector<Trace> estimate_traces(const ViewOperator& op, const NullSpace& null,
                                   const std::vector<arma::vec>& shifts, std::uint64_t stream,
                                   const Context& context) {
  // A pair that does not converge in time is left to the probes, which costs variance but no bias.
  const std::size_t products = std::clamp<std::size_t>(10'000'000 / (op.nodes() + 1), 100, 3000);
  const Eigenpairs known =
      smallest_eigenpairs({std::make_shared<ViewOperator>(op), op.ceiling(), null}, deflated_pairs,
                          {.products = products, .find_copies = false}, context);
  const arma::vec counted = arma::join_cols(arma::vec(null.dimension), known.values);

  std::mt19937_64 random = context.random("trace probes", stream);
  std::vector<std::vector<Quadrature>> probes(shifts.size());
  std::vector<Trace> traces(shifts.size());
  for (std::size_t batch = 0; batch < max_batches; ++batch) {
    const std::vector<Quadrature> sums =
        integrate(op, draw_probes(null, known, random), shifts, context);
    for (std::size_t at = 0; at < sums.size(); ++at) {
      probes[at % shifts.size()].push_back(sums[at]);
    }
    bool close_enough = true;
    for (std::size_t list = 0; list < shifts.size(); ++list) {
      traces[list] = Trace{sum_of_inverses(counted, shifts[list])} + mean_of_probes(probes[list]);
      close_enough = close_enough && traces[list].error <= wanted_error * traces[list].value;
    }
    // More probes cannot mend a quadrature that ran out of steps.
    if (close_enough || !std::all_of(sums.begin(), sums.end(), std::mem_fn(&Quadrature::done))) {
      break;
    }
  }
  return traces;
}

}  // namespace hgl
