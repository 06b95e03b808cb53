// One extremely randomised regression tree (Geurts, Ernst and Wehenkel 2006) for all labels.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::trees {

/// Single values of the views, which must outlive it.
class ViewCells {
 public:
  explicit ViewCells(const std::vector<View>& views) {
    for (const View& view : views) {
      const bool is_sparse = view.features.is_sparse();
      dense_.push_back(is_sparse ? nullptr : &view.features.dense());
      sparse_.push_back(is_sparse ? &view.features.sparse() : nullptr);
    }
  }

  double at(std::size_t view, std::size_t feature, std::size_t row) const {
    if (dense_[view] != nullptr) {
      return dense_[view]->at(feature, row);
    }
    const arma::sp_mat& x = *sparse_[view];
    std::size_t place = x.col_ptrs[row];
    std::size_t length = x.col_ptrs[row + 1] - place;
    // A bisection with no branch to mispredict.
    for (; length > 1; length -= length / 2) {
      place +=
          static_cast<std::size_t>(x.row_indices[place + length / 2] <= feature) * (length / 2);
    }
    return length > 0 && x.row_indices[place] == feature ? x.values[place] : 0;
  }

 private:
  std::vector<const arma::mat*> dense_;
  std::vector<const arma::sp_mat*> sparse_;
};

struct Node {
  static constexpr Index leaf = std::numeric_limits<Index>::max();

  double threshold = 0;
  Index view = leaf;
  Index feature = 0;
  /// The first of its two children, which takes values up to the threshold. For a leaf, the first
  /// and the end of its part of Tree::members.
  Index first = 0;
  Index end = 0;
};

struct Tree {
  std::vector<Node> nodes;
  /// Columns of the targets.
  std::vector<Index> members;

  /// For each of `rows`, the place of its leaf in `nodes`.
  std::vector<Index> leaves_of(const ViewCells& cells, const std::vector<Index>& rows) const;

  State to_state() const;
  /// Refuses a tree that does not fit these views and this many targets.
  static Tree from_state(const State& state, const std::vector<View>& views, std::size_t targets);
};

/// Column i of `targets` belongs to instance rows[i]. The tree learns from the columns in `bag`.
Tree grow_tree(const std::vector<View>& views, const std::vector<Index>& rows,
               const arma::fmat& targets, const std::vector<Index>& bag, std::size_t leaf_size,
               std::mt19937_64& random);

}  // namespace hgl::trees
