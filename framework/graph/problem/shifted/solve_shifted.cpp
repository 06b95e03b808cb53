// Splits the systems into batches, and refines each until its true residual is small enough.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <hgl/problem.hpp>
#include <optional>
#include <stdexcept>
#include <tuple>

#include "graph/problem/shifted/batch_iteration.hpp"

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

/// Iterations are limited by memory traffic, so they begin in single precision where they can. The
/// residual is then worked out in double, and if it is still too large, further rounds solve for
/// what is left. Each round scales its right-hand sides to about length 1.
class BatchSolver {
 public:
  BatchSolver(const Job& job, const Context& context)
      : job_(job), system_(job.system), context_(context) {}

  BatchResult solve(std::size_t batch) {
    first_ = batch * lane_count;
    count_ = std::min<std::size_t>(lane_count, job_.shifts.n_elem - first_);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      shifts_.set(lane, job_.shifts[first_ + std::min(lane, count_ - 1)]);
    }
    iterations_ = 0;
    norms_ = rhs_norms();
    const double rhs_norm = norms_.sum();
    goal_ = job_.stop.tolerance * job_.stop.tolerance * rhs_norm;
    is_trial_ = !is_well_conditioned();
    if (!unfinished()) {
      store([](std::size_t) { return Lanes<double>{}; });
    } else if (!solve_in<float>()) {
      solve_in<double>();
    }
    return {iterations_, rhs_norm, norms_.sum()};
  }

 private:
  bool unfinished() const { return norms_.sum() > goal_ && iterations_ < job_.stop.max_iterations; }

  bool is_well_conditioned() const {
    const double* shifts = job_.shifts.memptr() + first_;
    const auto [least, most] = std::minmax_element(shifts, shifts + count_);
    return suits_single_precision(*least, *most, system_.largest_diagonal);
  }

  /// A large graph is mostly conditioned far better than its shift can promise, so single precision
  /// gets a trial there too.
  template <class Real>
  std::size_t iterations_left() const {
    std::size_t most = job_.stop.max_iterations;
    if (std::is_same_v<Real, float> && is_trial_) {
      most = system_.views.size() == 1 && system_.nodes >= 20'000
                 ? std::min<std::size_t>(most / 4, 300)
                 : 0;
    }
    return most - std::min(most, iterations_);
  }

  template <class Real>
  BatchIteration<Lanes<Real>>& iteration() {
    auto& kept = std::get<std::optional<BatchIteration<Lanes<Real>>>>(kept_);
    return kept ? *kept : kept.emplace(system_.size(), system_.max_hyperedges);
  }

  /// False if single precision is of no use, and has left all as it was.
  template <class Real>
  bool solve_in() {
    if (iterations_left<Real>() == 0) {
      return false;
    }
    const Lanes<double> at_zero = norms_;
    BatchIteration<Lanes<Real>>& inner = iteration<Real>();
    const Lanes<double> lengths = current_lengths();
    const Lanes<double> scales = 1.0 / lengths;
    for_each_entry([&](std::size_t at) {
      inner.residual()[at] =
          (scales * rhs_at(at / system_.nodes, at % system_.nodes)).template as<Real>();
    });
    run(inner, lengths);
    norms_ = system_.apply(shifts_, inner.solution(), edge_sums(), context_,
                           [&](std::size_t view, std::size_t node, const Lanes<double>& product) {
                             const Lanes<double> residual = rhs_at(view, node) - lengths * product;
                             inner.residual()[view * system_.nodes + node] =
                                 (scales * residual).template as<Real>();
                             return residual * residual;
                           });
    if (std::is_same_v<Real, float> && is_trial_ && !(norms_.sum() < at_zero.sum() / 16)) {
      norms_ = at_zero;
      iterations_ = 0;
      drop_single_precision();
      return false;
    }
    const auto first_answer = [&](std::size_t at) {
      return lengths * inner.solution()[at].template as<double>();
    };
    if (!unfinished()) {
      store(first_answer);
      return true;
    }
    Buffer<Lanes<double>> sum(system_.size());
    for_each_entry([&](std::size_t at) { sum[at] = first_answer(at); });
    refine(inner, lengths, sum.data());
    if (std::is_same_v<Real, float> && unfinished()) {
      drop_single_precision();
      const Lanes<double> left = current_lengths();
      write_residual(sum.data(), left, iteration<double>().residual());
      refine(iteration<double>(), left, sum.data());
    }
    store([&](std::size_t at) { return sum[at]; });
    return true;
  }

  void drop_single_precision() { std::get<0>(kept_).reset(); }

  /// Runs rounds while they help. The residual must be in place, divided by `lengths`.
  template <class Real>
  void refine(BatchIteration<Lanes<Real>>& inner, const Lanes<double>& first_lengths,
              Lanes<double>* sum) {
    Lanes<double> lengths = first_lengths;
    for (bool helps = true; helps && unfinished() && iterations_left<Real>() > 0;) {
      const double before = norms_.sum();
      run(inner, lengths);
      for_each_entry([&](std::size_t at) {
        sum[at] = sum[at] + lengths * inner.solution()[at].template as<double>();
      });
      lengths = current_lengths();
      norms_ = write_residual(sum, lengths, inner.residual());
      helps = norms_.sum() < before / 16;
    }
  }

  template <class Real>
  void run(BatchIteration<Lanes<Real>>& inner, const Lanes<double>& lengths) {
    // The most that one round can take off a squared norm.
    const double reach = std::is_same_v<Real, double> ? 1e-30 : is_trial_ ? 1e-10 : 1e-13;
    // On very many hyperedges, the iteration and the true residual take turns with the memory.
    const bool takes_turns = system_.max_hyperedges > 500'000;
    if (takes_turns) {
      edge_sums_ = {};
    }
    // A little under the goal, as the iteration's own residual drifts from the true one.
    iterations_ +=
        inner.run(system_, shifts_.to_vec(), (lengths * lengths).to_vec(),
                  std::max(0.7 * goal_, reach * norms_.sum()), iterations_left<Real>(), context_);
    if (takes_turns) {
      inner.rest();
    }
  }

  Lanes<double>* edge_sums() {
    if (edge_sums_.data() == nullptr) {
      edge_sums_ = Buffer<Lanes<double>>(system_.max_hyperedges);
    }
    return edge_sums_.data();
  }

  /// Writes the true residual divided by `lengths`, and returns its squared norms before that.
  template <class Real>
  Lanes<double> write_residual(const Lanes<double>* sum, const Lanes<double>& lengths,
                               Lanes<Real>* to) {
    const Lanes<double> scales = 1.0 / lengths;
    return system_.apply(shifts_, sum, edge_sums(), context_,
                         [&](std::size_t view, std::size_t node, const Lanes<double>& product) {
                           const Lanes<double> residual = rhs_at(view, node) - product;
                           to[view * system_.nodes + node] =
                               (scales * residual).template as<Real>();
                           return residual * residual;
                         });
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

  /// Reads a node's right-hand sides, and asks for those of a later one.
  Lanes<double> rhs_at(std::size_t view, std::size_t node) const {
    const std::size_t slice = job_.rhs.n_slices == 1 ? 0 : view;
    prefetch(&job_.rhs.at(first_, system_.order[std::min(node + 8, system_.nodes - 1)], slice),
             192);
    return read_lanes(&job_.rhs.at(first_, system_.order[node], slice));
  }

  Lanes<double> read_lanes(const double* from) const {
    Lanes<double> values{};
    if (count_ == lane_count) {
      std::memcpy(values.parts, from, sizeof values);
    } else {
      std::memcpy(values.parts, from, count_ * sizeof(double));
    }
    return (1 / job_.unit) * values;
  }

  Lanes<double> rhs_norms() const {
    const double repeats = job_.rhs.n_slices == 1 ? static_cast<double>(system_.views.size()) : 1;
    return repeats *
           system_.sum_over_nodes<Lanes<double>>(context_, [&](std::size_t begin, std::size_t end) {
             Lanes<double> sum{};
             for (std::size_t slice = 0; slice < job_.rhs.n_slices; ++slice) {
               for (std::size_t node = begin; node < end; ++node) {
                 const Lanes<double> values = read_lanes(&job_.rhs.at(first_, node, slice));
                 sum = sum + values * values;
               }
             }
             return sum;
           });
  }

  template <class Body>
  void for_each_entry(const Body& body) const {
    context_.parallel_blocks(system_.size(), 8192, [&](std::size_t begin, std::size_t end) {
      vectorized([&] {
        for (std::size_t at = begin; at < end; ++at) {
          body(at);
        }
      });
    });
  }

  template <class Answer>
  void store(const Answer& answer) const {
    for_each_entry([&](std::size_t at) {
      const std::size_t view = at / system_.nodes;
      const std::size_t node = at % system_.nodes;
      prefetch(&job_.x.at(first_, system_.order[std::min(node + 8, system_.nodes - 1)], view), 192);
      const Lanes<double> values = job_.unit * answer(at);
      std::copy_n(values.data(), count_, &job_.x.at(first_, system_.order[node], view));
    });
  }

  const Job& job_;
  const System& system_;
  const Context& context_;
  Buffer<Lanes<double>> edge_sums_;
  /// Made when first needed, and kept for later batches.
  std::tuple<std::optional<BatchIteration<Lanes<float>>>,
             std::optional<BatchIteration<Lanes<double>>>>
      kept_;

  // The batch in hand.
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::size_t iterations_ = 0;
  double goal_ = 0;
  /// Whether nothing vouches for single precision.
  bool is_trial_ = false;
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
  if (!are_plain(instances)) {
    arma::sp_mat of_rows(shifts.n_elem, shifts.n_elem);
    of_rows.diag() = shifts;
    return solve_whole({{instances, Laplacian(of_rows), views}, 0, {}, rhs}, x, stop, context);
  }
  // A batch reads its right-hand sides before it writes its answers, so one cube can be both.
  const bool in_place = &x == &rhs && rhs.n_slices == instances.size();
  arma::cube fresh(rhs.n_rows, rhs.n_cols, in_place ? 0 : instances.size(), arma::fill::none);
  arma::cube& solution = in_place ? x : fresh;
  shifted::BatchResult total;
  if (!solution.is_empty()) {
    prefer_huge_pages(solution.memptr(), solution.n_elem * sizeof(double));
    // From this many nodes, reordering saves more than it costs.
    constexpr std::size_t worth_reordering = 1U << 16;
    const shifted::System system(instances, views,
                                 shifted::better_order(instances, worth_reordering), context);
    const shifted::Job job{system, shifts, rhs, solution, stop, shifted::unit_of(rhs, context)};
    for (const shifted::BatchResult& batch : shifted::solve_batches(job, context)) {
      total.iterations = std::max(total.iterations, batch.iterations);
      total.rhs_norm += batch.rhs_norm;
      total.residual_norm += batch.residual_norm;
    }
  }
  if (!in_place) {
    x = std::move(fresh);
  }
  const double residual = total.rhs_norm == 0 ? 0 : std::sqrt(total.residual_norm / total.rhs_norm);
  return {residual <= stop.tolerance, total.iterations, residual};
}

}  // namespace hgl
