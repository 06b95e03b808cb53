// Solving some blocks of a sweep together. A block is one label's scores in one view.
#pragma once

#include <hgl/problem.hpp>
#include <memory>
#include <vector>

namespace hgl::sweeps {

/// Blocks of one view that no term joins.
struct Group {
  std::size_t view = 0;
  std::vector<Index> labels;
};

/// What a GroupSolver reads for one block, and changes.
struct Block {
  Index label;
  /// What the block's matrix adds to the diagonal of the view's Laplacian, cell weights aside.
  double shift;
  double* residual;
  /// The residual's length now, and the length to reach.
  double length;
  double goal;
  /// Receives what is to be added to the block's scores.
  double* step;
};

class GroupSolver {
 public:
  virtual ~GroupSolver() = default;

  /// For each place in a block's vectors, its instance.
  virtual const std::vector<Index>& order() const = 0;
  /// Workers may solve at the same time.
  virtual void solve(std::size_t worker, std::size_t view, const std::vector<Block>& blocks,
                     const Context& context) = 0;
};

/// For groups of up to `width` blocks, which is 8 or 16. `shifts` is labels × views.
std::unique_ptr<GroupSolver> make_group_solver(const LinearSystem& system, const arma::mat& shifts,
                                               std::size_t width, std::size_t workers,
                                               const Context& context);

}  // namespace hgl::sweeps
