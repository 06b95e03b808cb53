// Synthetic data with known clusters.
#pragma once

#include <hgl/explore.hpp>
#include <hgl/sampling.hpp>

#include "analysis/models.hpp"

namespace hgl::test {

/// Blocks of rows, in order. Each row is in a hyperedge with the next of its block and two more at
/// random; a block of one is an isolated row.
struct Blocks {
  explicit Blocks(const std::vector<Index>& sizes) {
    std::mt19937_64 random(1);
    for (Index block = 0; block < sizes.size(); ++block) {
      const auto first = static_cast<Index>(of_row.size());
      const Index size = sizes[block];
      of_row.resize(first + size, block);
      const auto any = [&] { return first + static_cast<Index>(random() % size); };
      for (Index at = 0; at < size && size > 1; ++at) {
        edges->add_hyperedge(std::array{first + at, first + (at + 1) % size, any(), any()});
      }
    }
  }

  /// With no features and no labels.
  Task task() const {
    Task made = task_of(arma::mat(0, of_row.size()), arma::mat(0, of_row.size()));
    made.hyperedges = {{"groups", edges}};
    return made;
  }

  Dataset dataset() const {
    Dataset made = dataset_of(arma::mat(0, of_row.size()), arma::mat(0, of_row.size()));
    made.task.hyperedges = {{"groups", edges}};
    return made;
  }

  std::vector<Index> of_row;
  std::shared_ptr<EdgeSet> edges = std::make_shared<EdgeSet>();
};

/// Equal blocks in a chain, with one hyperedge between neighbours.
inline Blocks chained_blocks(Index count, Index size) {
  Blocks blocks(std::vector<Index>(count, size));
  for (Index block = 1; block < count; ++block) {
    blocks.edges->add_hyperedge(std::array{block * size - 1, block * size});
  }
  return blocks;
}

}  // namespace hgl::test
