#include "graph/problem/sweeps/group_solver.hpp"

#include <deque>
#include <hgl/conjugate_gradients.hpp>
#include <hgl/sampling.hpp>

#include "graph/problem/cells.hpp"
#include "graph/problem/shifted/batch_iteration.hpp"

namespace hgl::sweeps {
namespace {

/// In double precision, with a block a row. It takes any system.
class RowSolver : public GroupSolver {
 public:
  explicit RowSolver(const LinearSystem& system)
      : system_(system), order_(first_numbers(system.rhs.n_cols)) {
    for (const Laplacian& laplacian : system.regularizer.instances) {
      diagonals_.push_back(laplacian.diagonal());
    }
  }

  const std::vector<Index>& order() const override { return order_; }

  void solve(std::size_t /*worker*/, std::size_t view, const std::vector<Block>& blocks,
             const Context& context) override {
    const arma::mat* weights =
        system_.weights.empty() ? nullptr : &slice_for(system_.weights, view);
    // In units of each block's goal, so that all have met theirs once the whole is within 1.
    arma::mat rhs(blocks.size(), order_.size(), arma::fill::none);
    arma::mat own(arma::size(rhs), arma::fill::none);
    arma::mat inverse(arma::size(rhs), arma::fill::none);
    for (std::size_t node = 0; node < rhs.n_cols; ++node) {
      for (std::size_t row = 0; row < rhs.n_rows; ++row) {
        const Block& block = blocks[row];
        rhs.at(row, node) = block.residual[node] / block.goal;
        own.at(row, node) = block.shift + (weights != nullptr ? weights->at(block.label, node) : 0);
        const double diagonal = own.at(row, node) + diagonals_[view][node];
        inverse.at(row, node) = std::isnormal(diagonal) ? 1 / diagonal : 0;
      }
    }
    const auto apply = [&](const arma::mat& x) -> arma::mat {
      return system_.regularizer.instances[view].apply(x, context) + own % x;
    };
    arma::mat steps;
    conjugate_gradients(apply, rhs, steps, {1 / arma::norm(rhs, "fro"), 2 * rhs.n_cols}, context,
                        [&](const arma::mat& x) -> arma::mat { return inverse % x; });
    rhs -= apply(steps);
    for (std::size_t node = 0; node < rhs.n_cols; ++node) {
      for (std::size_t row = 0; row < rhs.n_rows; ++row) {
        blocks[row].residual[node] = blocks[row].goal * rhs.at(row, node);
        blocks[row].step[node] = blocks[row].goal * steps.at(row, node);
      }
    }
  }

 private:
  const LinearSystem& system_;
  std::vector<Index> order_;
  std::vector<arma::vec> diagonals_;
};

/// In single precision, with a block a lane. It takes well-conditioned systems with no cell
/// weights.
template <std::size_t Width>
class LaneSolver : public GroupSolver {
 public:
  LaneSolver(const std::vector<Laplacian>& instances, std::size_t workers, const Context& context) {
    // Sweeps read the graph so often that a better order pays on far fewer nodes than in one solve.
    const std::vector<Index> order = shifted::better_order(instances, 4096);
    std::size_t hyperedges = 0;
    for (const Laplacian& laplacian : instances) {
      systems_.emplace_back(std::span(&laplacian, 1), arma::zeros(1, 1), order, context);
      hyperedges = std::max(hyperedges, systems_.back().max_hyperedges);
    }
    for (std::size_t worker = 0; worker < workers; ++worker) {
      iterations_.emplace_back(instances.front().nodes(), hyperedges);
    }
  }

  const std::vector<Index>& order() const override { return systems_.front().order; }

  void solve(std::size_t worker, std::size_t view, const std::vector<Block>& blocks,
             const Context& context) override {
    shifted::BatchIteration<Batch>& iteration = iterations_[worker];
    const std::size_t nodes = order().size();
    context.parallel_blocks(nodes, 4096, [&](std::size_t begin, std::size_t end) {
      vectorized([&] { to_lanes(blocks, begin, end, iteration.residual()); });
    });
    arma::vec shifts(Width, arma::fill::ones);
    arma::vec weights(Width, arma::fill::zeros);
    for (std::size_t lane = 0; lane < blocks.size(); ++lane) {
      // Single precision reaches no further; the next sweep sees to the rest.
      constexpr double reach = 1e6;
      shifts[lane] = blocks[lane].shift;
      weights[lane] = std::pow(std::min(blocks[lane].length / blocks[lane].goal, reach), 2);
    }
    iteration.run(systems_[view], shifts, weights, 1, 2 * nodes, context);
    context.parallel_blocks(nodes, 4096, [&](std::size_t begin, std::size_t end) {
      vectorized([&] {
        from_lanes(iteration.residual(), blocks, &Block::residual, begin, end);
        from_lanes(iteration.solution(), blocks, &Block::step, begin, end);
      });
    });
  }

 private:
  using Batch = shifted::Lanes<float, Width>;
  /// Nodes whose lanes stay in the nearest cache while each block passes over them.
  static constexpr std::size_t tile = 128;

  static void to_lanes(const std::vector<Block>& blocks, std::size_t begin, std::size_t end,
                       Batch* lanes) {
    for (std::size_t first = begin; first < end; first += tile) {
      const std::size_t last = std::min(first + tile, end);
      std::fill(lanes + first, lanes + last, Batch{});
      for (std::size_t lane = 0; lane < blocks.size(); ++lane) {
        const double scale = 1 / blocks[lane].length;
        const double* from = blocks[lane].residual;
        for (std::size_t node = first; node < last; ++node) {
          // What single precision cannot feel is left out, as subnormal numbers are slow.
          const double value = scale * from[node];
          lanes[node].data()[lane] = static_cast<float>(std::abs(value) > 1e-12 ? value : 0);
        }
      }
    }
  }

  static void from_lanes(const Batch* lanes, const std::vector<Block>& blocks,
                         double* Block::*vector, std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += tile) {
      const std::size_t last = std::min(first + tile, end);
      for (std::size_t lane = 0; lane < blocks.size(); ++lane) {
        const double scale = blocks[lane].length;
        double* to = blocks[lane].*vector;
        for (std::size_t node = first; node < last; ++node) {
          to[node] = scale * lanes[node].data()[lane];
        }
      }
    }
  }

  /// One a view.
  std::deque<shifted::System> systems_;
  std::deque<shifted::BatchIteration<Batch>> iterations_;
};

}  // namespace

std::unique_ptr<GroupSolver> make_group_solver(const LinearSystem& system, const arma::mat& shifts,
                                               std::size_t width, std::size_t workers,
                                               const Context& context) {
  const std::vector<Laplacian>& instances = system.regularizer.instances;
  double largest_diagonal = 0;
  for (const Laplacian& laplacian : instances) {
    largest_diagonal = std::max(largest_diagonal, laplacian.parts().diagonal.max());
  }
  if (!system.weights.empty() || !are_plain(instances) ||
      !shifted::suits_single_precision(shifts.min(), shifts.max(), largest_diagonal)) {
    return std::make_unique<RowSolver>(system);
  }
  if (width == 8) {
    return std::make_unique<LaneSolver<8>>(instances, workers, context);
  }
  return std::make_unique<LaneSolver<16>>(instances, workers, context);
}

}  // namespace hgl::sweeps
