// Splits the systems into batches, and refines each until its true residual is small enough.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <hgl/problem.hpp>
#include <optional>
#include <stdexcept>

#include "problem/shifted/conjugate_gradients.hpp"

namespace hgl {
namespace shifted {
namespace {

/// How one batch ended. The norms are squared, in the unit of the whole solve.
struct BatchResult {
  std::size_t iterations = 0;
  double rhs_norm = 0;
  double residual_norm = 0;
};

/// What every batch reads and writes.
struct Job {
  const System& system;
  const arma::vec& shifts;
  const arma::cube& rhs;
  arma::cube& x;
  const Stop& stop;
  /// A power of two near the largest right-hand side, so that no square leaves the range.
  double unit;
};

/// Iterations are limited by memory traffic, so they run in single precision where the systems'
/// condition allows. The solution and its residual are kept in double, and further rounds solve for
/// what is left. Each round scales its right-hand sides to about unit length.
class BatchSolver {
 public:
  BatchSolver(const Job& job, const Context& context)
      : job_(job),
        system_(job.system),
        context_(context),
        solution_(system_.size()),
        edge_sums_(system_.most_hyperedges) {}

  BatchResult solve(std::size_t batch) {
    first_ = batch * lane_count;
    count_ = std::min<std::size_t>(lane_count, job_.shifts.n_elem - first_);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      shifts_.set(lane, job_.shifts[first_ + std::min(lane, count_ - 1)]);
    }
    started_ = false;
    iterations_ = 0;
    norms_ = rhs_norms();
    const double rhs_norm = norms_.sum();
    const double goal = job_.stop.tolerance * job_.stop.tolerance * rhs_norm;
    if (suits_single_precision()) {
      refine(single_, goal, 1e-13);
    }
    refine(double_, goal, 1e-30);
    store();
    return {iterations_, rhs_norm, norms_.sum()};
  }

 private:
  bool suits_single_precision() const {
    const double* shifts = job_.shifts.memptr() + first_;
    const auto [least, most] = std::minmax_element(shifts, shifts + count_);
    return system_.largest_diagonal<300 * *least&& * least> 1e-6 && *most < 1e6;
  }

  Lanes<double> rhs_at(std::size_t view, std::size_t node) const {
    const double* from = &job_.rhs.at(first_, node, job_.rhs.n_slices == 1 ? 0 : view);
    Lanes<double> values{};
    if (count_ == lane_count) {
      __builtin_memcpy(values.parts, from, sizeof values);
    } else {
      __builtin_memcpy(values.parts, from, count_ * sizeof(double));
    }
    return (1 / job_.unit) * values;
  }

  /// Sums use(view, node, right-hand side).
  template <class Use>
  Lanes<double> sum_over_rhs(const Use& use) const {
    return system_.sum_over_nodes<Lanes<double>>(context_, [&](std::size_t begin, std::size_t end) {
      Lanes<double> sum{};
      for (std::size_t node = begin; node < end; ++node) {
        for (std::size_t view = 0; view < system_.views.size(); ++view) {
          sum = sum + use(view, node, rhs_at(view, node));
        }
      }
      return sum;
    });
  }

  Lanes<double> rhs_norms() const {
    return sum_over_rhs([](std::size_t, std::size_t, const Lanes<double>& b) { return b * b; });
  }

  /// Writes the true residual times `scales`, and returns its squared norms before scaling.
  template <class Real>
  Lanes<double> write_residual(const Lanes<double>& scales, Lanes<Real>* to) {
    const auto write = [&](std::size_t view, std::size_t node, const Lanes<double>& residual) {
      to[view * system_.nodes + node] = (scales * residual).template as<Real>();
      return residual * residual;
    };
    if (!started_) {
      return sum_over_rhs(write);
    }
    return system_.apply(shifts_, solution_.data(), edge_sums_.data(), context_,
                         [&](std::size_t view, std::size_t node, const Lanes<double>& product) {
                           return write(view, node, rhs_at(view, node) - product);
                         });
  }

  /// Runs rounds while they help. One round can lower a squared norm by the factor `reach` at best.
  template <class Real>
  void refine(std::optional<ConjugateGradients<Real>>& inner, double goal, double reach) {
    const auto unfinished = [&] {
      return norms_.sum() > goal && iterations_ < job_.stop.max_iterations;
    };
    if (!unfinished()) {
      return;
    }
    if (!inner) {
      inner.emplace(system_);
    }
    Lanes<double> lengths = current_lengths();
    write_residual(1.0 / lengths, inner->residual());
    while (unfinished()) {
      const double before = norms_.sum();
      // A little under the goal, as the iteration's own residual drifts from the true one.
      iterations_ += inner->run(shifts_, lengths * lengths, std::max(0.7 * goal, reach * before),
                                job_.stop.max_iterations - iterations_, context_);
      add_correction(lengths, inner->solution());
      lengths = current_lengths();
      norms_ = write_residual(1.0 / lengths, inner->residual());
      if (!(norms_.sum() < before / 16)) {
        return;
      }
    }
  }

  /// Powers of two, so that scaling by them rounds nothing.
  Lanes<double> current_lengths() const {
    Lanes<double> lengths{};
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      lengths.set(
          lane, std::ldexp(1.0, std::isnormal(norms_[lane]) ? std::ilogb(norms_[lane]) / 2 : -511));
    }
    return lengths;
  }

  template <class Real>
  void add_correction(const Lanes<double>& lengths, const Lanes<Real>* correction) {
    context_.parallel_blocks(system_.size(), 8192, [&](std::size_t begin, std::size_t end) {
      vectorized([&] {
        for (std::size_t at = begin; at < end; ++at) {
          const Lanes<double> change = lengths * correction[at].template as<double>();
          solution_[at] = started_ ? solution_[at] + change : change;
        }
      });
    });
    started_ = true;
  }

  void store() {
    context_.parallel_blocks(system_.size(), 8192, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; ++at) {
        double* to = job_.x.memptr() + at * job_.x.n_rows + first_;
        for (std::size_t lane = 0; lane < count_; ++lane) {
          to[lane] = started_ ? job_.unit * solution_[at][lane] : 0;
        }
      }
    });
  }

  const Job& job_;
  const System& system_;
  const Context& context_;
  Buffer<Lanes<double>> solution_;
  Buffer<Lanes<double>> edge_sums_;
  std::optional<ConjugateGradients<float>> single_;
  std::optional<ConjugateGradients<double>> double_;

  // The batch in hand.
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::size_t iterations_ = 0;
  /// Until then the solution is 0, and its buffer undefined.
  bool started_ = false;
  Lanes<double> shifts_{};
  /// Of the true residuals, squared.
  Lanes<double> norms_{};
};

void check_shapes(const std::vector<Laplacian>& instances, const arma::mat& views,
                  const arma::vec& shifts, const arma::cube& rhs) {
  const auto require = [](std::size_t found, std::size_t wanted, const std::string& what) {
    if (found != wanted) {
      throw std::invalid_argument("solve_shifted: " + what + " is " + std::to_string(found) +
                                  ", not " + std::to_string(wanted));
    }
  };
  require(views.n_rows, instances.size(), "the height of the view matrix");
  require(views.n_cols, instances.size(), "the width of the view matrix");
  require(shifts.n_elem, rhs.n_rows, "the number of shifts");
  if (rhs.n_slices != 1) {
    require(rhs.n_slices, instances.size(), "the number of right-hand slices");
  }
  for (const Laplacian& laplacian : instances) {
    require(laplacian.nodes(), rhs.n_cols, "the size of a Laplacian");
  }
}

double unit_of(const arma::cube& rhs, const Context& context) {
  constexpr std::size_t block = 1U << 18;
  std::vector<double> largest(divide_up(rhs.n_elem, block));
  context.parallel_blocks(rhs.n_elem, block, [&](std::size_t begin, std::size_t end) {
    double most = std::numeric_limits<double>::min();
    for (std::size_t at = begin; at < end; ++at) {
      most = std::max(most, std::abs(rhs[at]));
    }
    largest[begin / block] = most;
  });
  return std::ldexp(1.0, std::ilogb(*std::max_element(largest.begin(), largest.end())));
}

std::vector<BatchResult> solve_batches(const Job& job, const Context& context) {
  std::vector<BatchResult> results(divide_up(job.shifts.n_elem, lane_count));
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t worker) {
    BatchSolver solver(job, context);
    for (std::size_t batch = next++; batch < results.size(); batch = next++) {
      if (worker == 0) {
        context.progress("solve", batch, results.size());
      }
      results[batch] = solver.solve(batch);
    }
  };
  // Small batches go a thread each; the threads share a large one, and so its cache and memory.
  const std::size_t workers = std::min(context.threads(), results.size());
  const bool small = job.system.size() <= (workers == context.threads() ? 65536 : 8192);
  if (small && workers > 1) {
    context.parallel_for(workers, work);
  } else {
    work(0);
  }
  context.progress("solve", results.size(), results.size());
  return results;
}

}  // namespace
}  // namespace shifted

Convergence solve_shifted(const std::vector<Laplacian>& instances, const arma::mat& views,
                          const arma::vec& shifts, const arma::cube& rhs, arma::cube& x,
                          const Stop& stop, const Context& context) {
  shifted::check_shapes(instances, views, shifts, rhs);
  // Apart from x until the end, as the caller may pass one cube for both.
  arma::cube solution(rhs.n_rows, rhs.n_cols, instances.size(), arma::fill::none);
  shifted::BatchResult total;
  if (!solution.is_empty()) {
    prefer_huge_pages(solution.memptr(), solution.n_elem * sizeof(double));
    const shifted::System system(instances, views);
    const shifted::Job job{system, shifts, rhs, solution, stop, shifted::unit_of(rhs, context)};
    for (const shifted::BatchResult& batch : shifted::solve_batches(job, context)) {
      total.iterations = std::max(total.iterations, batch.iterations);
      total.rhs_norm += batch.rhs_norm;
      total.residual_norm += batch.residual_norm;
    }
  }
  x = std::move(solution);
  const double residual = total.rhs_norm == 0 ? 0 : std::sqrt(total.residual_norm / total.rhs_norm);
  return {residual <= stop.tolerance, total.iterations, residual};
}

}  // namespace hgl
