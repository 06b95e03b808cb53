// A block depends only on the blocks that a label or view term joins it to. So each gets a level,
// one above those of them that come before it in the sweep, and the blocks of a level are solved
// together. Every block then sees just what it would see if they were solved one by one.
#include <hgl/toolkit/laplacian_matrices.hpp>
#include <hgl/toolkit/sweeps.hpp>

#include "graph/problem/cells.hpp"
#include "graph/problem/sweeps/group_solver.hpp"
#include "numerics/machine.hpp"

namespace hgl {
namespace sweeps {
namespace {

using Level = std::vector<Group>;

/// For each node of a symmetric matrix, one more than the highest level of its earlier neighbours.
std::vector<std::size_t> levels_of(const arma::sp_mat& matrix) {
  std::vector<std::size_t> levels(matrix.n_cols);
  for (auto entry = matrix.begin(); entry != matrix.end(); ++entry) {
    if (entry.row() < entry.col()) {
      levels[entry.col()] = std::max(levels[entry.col()], levels[entry.row()] + 1);
    }
  }
  return levels;
}

std::vector<Level> schedule(const arma::sp_mat& labels, const arma::mat& views, std::size_t width) {
  const std::vector<std::size_t> of_label = levels_of(labels);
  const std::vector<std::size_t> of_view = levels_of(arma::sp_mat(views));
  std::vector<Level> levels(std::ranges::max(of_label) + std::ranges::max(of_view) + 1);
  for (std::size_t view = 0; view < of_view.size(); ++view) {
    for (Index label = 0; label < of_label.size(); ++label) {
      Level& level = levels[of_label[label] + of_view[view]];
      if (level.empty() || level.back().view != view || level.back().labels.size() == width) {
        level.push_back({view, {}});
      }
      level.back().labels.push_back(label);
    }
  }
  return levels;
}

/// Eight blocks take about two thirds of the time of sixteen.
std::size_t best_width(const arma::sp_mat& labels, const arma::mat& views) {
  const auto groups = [&](std::size_t width) {
    std::size_t count = 0;
    for (const Level& level : schedule(labels, views, width)) {
      count += level.size();
    }
    return count;
  };
  return 2 * groups(8) < 3 * groups(16) ? 8 : 16;
}

/// Keeps each block's scores and residual as a column, and every residual up to date.
class Sweeper {
 public:
  Sweeper(const LinearSystem& system, const Context& context)
      : system_(system),
        q_(system.regularizer),
        context_(context),
        nodes_(system.rhs.n_cols),
        labels_(entries_of(q_.labels)),
        shifts_(arma::repmat(q_.labels.diagonal() + (q_.ridge + system.shift), 1, q_.views.n_rows)),
        width_(best_width(labels_, q_.views)),
        levels_(schedule(labels_, q_.views, width_)),
        // Small groups go a thread each; the threads share a large one, and so its cache.
        workers_(nodes_ <= 65536 ? context.threads() : 1),
        scores_(nodes_ * shifts_.n_elem),
        residuals_(nodes_ * shifts_.n_elem),
        steps_(nodes_ * width_ * workers_) {
    shifts_.each_row() += q_.views.diag().t();
    solver_ = make_group_solver(system, shifts_, width_, workers_, context);
    std::fill_n(scores_.data(), nodes_ * shifts_.n_elem, 0.0);
    for_each_run([&](std::size_t view, std::size_t first, std::size_t count) {
      const arma::mat& rhs = slice_for(system_.rhs, view);
      for_each_cell(count, [&](std::size_t row, std::size_t place, Index node) {
        residual(first + row, view)[place] = rhs.at(first + row, node);
      });
    });
  }

  /// Solves each block, until its residual is `reduction` times smaller or `negligible`.
  void sweep(double reduction, double negligible) {
    std::vector<std::vector<Block>> solved(workers_);
    for (const Level& level : levels_) {
      for (std::size_t first = 0; first < level.size(); first += workers_) {
        const std::span groups(&level[first], std::min(workers_, level.size() - first));
        context_.parallel_for(groups.size(), [&](std::size_t worker) {
          solved[worker] = solve(groups[worker], worker, reduction, negligible);
        });
        for_each_tile([&](std::size_t begin, std::size_t end) {
          for (std::size_t worker = 0; worker < groups.size(); ++worker) {
            for (const Block& block : solved[worker]) {
              add(scores(block.label, groups[worker].view), 1, block.step, begin, end);
              spread(block.label, groups[worker].view, block.step, begin, end);
            }
          }
        });
      }
    }
  }

  double residual_norm() const {
    const double* all = residuals_.data();
    return std::sqrt(sum_of_blocks(nodes_ * shifts_.n_elem, 1U << 16, context_,
                                   [=](std::size_t begin, std::size_t end) {
                                     return inner_product(all + begin, all + begin, end - begin);
                                   }));
  }

  /// Works the residuals out from the scores, as rounding makes the running ones drift.
  void refresh() {
    for_each_run([&](std::size_t view, std::size_t first, std::size_t count) {
      arma::mat own(count, nodes_, arma::fill::none);
      for_each_cell(count, [&](std::size_t row, std::size_t place, Index node) {
        own.at(row, node) = scores(first + row, view)[place];
      });
      const arma::mat image = q_.instances[view].apply(own, context_);
      const arma::mat& rhs = slice_for(system_.rhs, view);
      const arma::mat* weights =
          system_.weights.empty() ? nullptr : &slice_for(system_.weights, view);
      for_each_cell(count, [&](std::size_t row, std::size_t place, Index node) {
        const std::size_t label = first + row;
        const double weight =
            shifts_.at(label, view) + (weights != nullptr ? weights->at(label, node) : 0);
        residual(label, view)[place] =
            rhs.at(label, node) - image.at(row, node) - weight * own.at(row, node);
      });
    });
    for_each_tile([&](std::size_t begin, std::size_t end) {
      for (std::size_t view = 0; view < shifts_.n_cols; ++view) {
        for (std::size_t label = 0; label < shifts_.n_rows; ++label) {
          spread(label, view, scores(label, view), begin, end);
        }
      }
    });
  }

  /// The last call.
  void write(arma::cube& x) {
    residuals_ = {};
    steps_ = {};
    x.set_size(shifts_.n_rows, nodes_, shifts_.n_cols);
    for_each_run([&](std::size_t view, std::size_t first, std::size_t count) {
      for_each_cell(count, [&](std::size_t row, std::size_t place, Index node) {
        x.at(first + row, node, view) = scores(first + row, view)[place];
      });
    });
  }

 private:
  double* scores(std::size_t label, std::size_t view) {
    return &scores_[(view * shifts_.n_rows + label) * nodes_];
  }
  double* residual(std::size_t label, std::size_t view) {
    return &residuals_[(view * shifts_.n_rows + label) * nodes_];
  }

  /// Returns the blocks that were not close enough already.
  std::vector<Block> solve(const Group& group, std::size_t worker, double reduction,
                           double negligible) {
    std::vector<Block> blocks;
    for (const Index label : group.labels) {
      double* left = residual(label, group.view);
      double length = 0;
      vectorized([&] { length = std::sqrt(inner_product(left, left, nodes_)); });
      if (length > negligible) {
        blocks.push_back({label, shifts_.at(label, group.view), left, length,
                          std::max(reduction * length, negligible),
                          &steps_[(worker * width_ + blocks.size()) * nodes_]});
      }
    }
    if (!blocks.empty()) {
      solver_->solve(worker, group.view, blocks, context_);
    }
    return blocks;
  }

  static void add(double* to, double factor, const double* from, std::size_t begin,
                  std::size_t end) {
    for (std::size_t place = begin; place < end; ++place) {
      to[place] += factor * from[place];
    }
  }

  /// Takes a change in a block's scores off the residuals of the blocks that are joined to it.
  void spread(std::size_t label, std::size_t view, const double* change, std::size_t begin,
              std::size_t end) {
    for (std::size_t at = labels_.col_ptrs[label]; at < labels_.col_ptrs[label + 1]; ++at) {
      if (labels_.row_indices[at] != label) {
        add(residual(labels_.row_indices[at], view), -labels_.values[at], change, begin, end);
      }
    }
    for (std::size_t other = 0; other < q_.views.n_rows; ++other) {
      if (other != view && q_.views.at(other, view) != 0) {
        add(residual(label, other), -q_.views.at(other, view), change, begin, end);
      }
    }
  }

  template <class Body>
  void for_each_tile(const Body& body) const {
    context_.parallel_blocks(nodes_, 512, [&](std::size_t begin, std::size_t end) {
      vectorized([&] { body(begin, end); });
    });
  }

  /// Calls body(view, first label, labels) for runs of labels that fill a cache line or two.
  template <class Body>
  void for_each_run(const Body& body) const {
    constexpr std::size_t length = 16;
    const std::size_t runs = divide_up(shifts_.n_rows, length);
    context_.parallel_for(runs * shifts_.n_cols, [&](std::size_t run) {
      const std::size_t first = run % runs * length;
      body(run / runs, first, std::min<std::size_t>(length, shifts_.n_rows - first));
    });
  }

  /// Calls visit(row, place, instance) for the cells of a run, in an order that suits the cache.
  template <class Visit>
  void for_each_cell(std::size_t rows, const Visit& visit) const {
    constexpr std::size_t tile = 32;
    const std::vector<Index>& order = solver_->order();
    for (std::size_t first = 0; first < nodes_; first += tile) {
      const std::size_t last = std::min(first + tile, nodes_);
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t place = first; place < last; ++place) {
          visit(row, place, order[place]);
        }
      }
    }
  }

  const LinearSystem& system_;
  const Regularizer& q_;
  const Context& context_;
  std::size_t nodes_;
  arma::sp_mat labels_;
  /// labels × views: what Eq. 10 adds to the diagonal of the view's Laplacian.
  arma::mat shifts_;
  std::size_t width_;
  std::vector<Level> levels_;
  std::size_t workers_;
  Buffer<double> scores_;
  Buffer<double> residuals_;
  Buffer<double> steps_;
  std::unique_ptr<GroupSolver> solver_;
};

}  // namespace
}  // namespace sweeps

Convergence solve_by_sweeps(const LinearSystem& system, arma::cube& x, const Stop& stop,
                            double block_tolerance, const Context& context) {
  const std::size_t views = system.regularizer.instances.size();
  if (system.rhs.is_empty() || system.rhs.is_zero()) {
    x.zeros(system.rhs.n_rows, system.rhs.n_cols, views);
    return {true};
  }
  sweeps::Sweeper sweeper(system, context);
  const double scale = sweeper.residual_norm();
  // With every block this close, the whole is well within the tolerance.
  const double negligible =
      0.1 * stop.tolerance * scale / std::sqrt(static_cast<double>(system.rhs.n_rows * views));
  // A running residual can be trusted until it is this part of the last true one.
  constexpr double drift = 1e-6;
  double trusted = drift;
  Convergence convergence{false, 0, 1};
  while (!convergence.converged && convergence.iterations < stop.max_iterations) {
    sweeper.sweep(block_tolerance, negligible);
    context.progress("sweeping", ++convergence.iterations, 0);
    if (sweeper.residual_norm() <= std::max(stop.tolerance, trusted) * scale ||
        convergence.iterations == stop.max_iterations) {
      sweeper.refresh();
      convergence.residual = sweeper.residual_norm() / scale;
      convergence.converged = convergence.residual <= stop.tolerance;
      trusted = drift * convergence.residual;
    }
  }
  sweeper.write(x);
  return convergence;
}

}  // namespace hgl
