#include "graph/problem/shifted/batch_iteration.hpp"

#include <array>
#include <cmath>

namespace hgl::shifted {
namespace {

/// Solves M z = r in place, for a symmetric positive definite M of which the lower triangle is
/// given row by row in a square, and is overwritten.
template <class Batch>
void solve_small(std::size_t size, Batch* m, Batch* z) {
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    const Batch inverse = 1 / m[pivot * size + pivot];
    for (std::size_t row = size - 1; row > pivot; --row) {
      const Batch factor = m[row * size + pivot] * inverse;
      for (std::size_t column = pivot + 1; column <= row; ++column) {
        m[row * size + column] = m[row * size + column] - factor * m[column * size + pivot];
      }
      z[row] = z[row] - factor * z[pivot];
      m[row * size + pivot] = factor;
    }
    z[pivot] = z[pivot] * inverse;
  }
  for (std::size_t row = size - 1; row > 0; --row) {
    for (std::size_t column = 0; column < row; ++column) {
      z[column] = z[column] - m[row * size + column] * z[row];
    }
  }
}

/// The same for  M = diag(d) − links linksᵀ,  by Sherman and Morrison's formula. It overwrites d.
template <class Batch>
void solve_rank_one(const arma::vec& links, Batch* d, Batch* z) {
  using Real = typename Batch::Number;
  Batch pull{};
  Batch slack = Batch::all(1);
  for (std::size_t v = 0; v < links.n_elem; ++v) {
    const auto link = static_cast<Real>(links[v]);
    const Batch inverse = 1 / d[v];
    z[v] = z[v] * inverse;
    d[v] = link * inverse;
    pull = pull + link * z[v];
    slack = slack - link * d[v];
  }
  pull = pull * (1 / slack);
  for (std::size_t v = 0; v < links.n_elem; ++v) {
    z[v] = z[v] + pull * d[v];
  }
}

}  // namespace

/// Iteration::Products, over some of the nodes.
template <class Batch>
struct BatchIteration<Batch>::Sums {
  Lanes<double, Batch::count> plain;
  Lanes<double, Batch::count> preconditioned;

  Sums operator+(const Sums& other) const {
    return {plain + other.plain, preconditioned + other.preconditioned};
  }
};

template <class Batch>
BatchIteration<Batch>::BatchIteration(std::size_t size, std::size_t max_hyperedges)
    : size_(size), max_hyperedges_(max_hyperedges), solution_(size), residual_(size) {}

// The preconditioner is the exact inverse of the operator's views × views block at each node. With
// KnownViews other than 0, that block stays in registers.
template <class Batch>
template <std::size_t KnownViews>
typename BatchIteration<Batch>::Sums BatchIteration<Batch>::descend_block(const Batch* step,
                                                                          std::size_t begin,
                                                                          std::size_t end) {
  using Real = typename Batch::Number;
  const System& system = *system_;
  const std::size_t views = KnownViews > 0 ? KnownViews : system.views.size();
  const std::size_t nodes = system.nodes;
  std::array<Batch, KnownViews*(KnownViews + 1)> on_stack;
  std::vector<Batch> on_heap(KnownViews > 0 ? 0 : views * (views + 1));
  Batch* z = KnownViews > 0 ? on_stack.data() : on_heap.data();
  Batch* block = z + views;
  Batch* residual = residual_.data();
  Batch* work = work_.data();
  const RankOneCoupling* rank_one =
      KnownViews == 0 && system.rank_one ? &*system.rank_one : nullptr;
  Batch plain{};
  Batch preconditioned{};
  for (std::size_t node = begin; node < end; ++node) {
    for (std::size_t v = 0; v < views; ++v) {
      const std::size_t at = v * nodes + node;
      if (step != nullptr) {
        residual[at] = residual[at] - *step * work[at];
      }
      z[v] = residual[at];
      if (rank_one != nullptr) {
        block[v] =
            shifts_ + static_cast<Real>(rank_one->diagonal[v] + system.views[v].own_weight(node));
        continue;
      }
      for (std::size_t u = 0; u < v; ++u) {
        block[v * views + u] = Batch::all(static_cast<Real>(system.coupling.at(u, v)));
      }
      block[v * views + v] =
          shifts_ + static_cast<Real>(system.coupling.at(v, v) + system.views[v].own_weight(node));
    }
    if (rank_one != nullptr) {
      solve_rank_one(rank_one->links, block, z);
    } else {
      solve_small(views, block, z);
    }
    for (std::size_t v = 0; v < views; ++v) {
      const std::size_t at = v * nodes + node;
      plain = plain + residual[at] * residual[at];
      preconditioned = preconditioned + residual[at] * z[v];
      work[at] = z[v];
    }
  }
  return {plain.template as<double>(), preconditioned.template as<double>()};
}

template <class Batch>
Iteration::Products BatchIteration<Batch>::descend(const arma::vec* steps, const Context& context) {
  const Batch taken = steps != nullptr ? Batch::of(*steps) : Batch{};
  const Batch* step = steps != nullptr ? &taken : nullptr;
  const Sums sums = system_->sum_over_nodes<Sums>(context, [&](std::size_t begin, std::size_t end) {
    switch (system_->views.size()) {
      case 1:
        return descend_block<1>(step, begin, end);
      case 2:
        return descend_block<2>(step, begin, end);
      default:
        return descend_block<0>(step, begin, end);
    }
  });
  if (steps == nullptr) {
    std::swap(direction_, work_);
  }
  return {sums.plain.to_vec(), sums.preconditioned.to_vec()};
}

template <class Batch>
arma::vec BatchIteration<Batch>::curvatures(const Context& context) {
  const Batch* direction = direction_.data();
  Batch* work = work_.data();
  const std::size_t nodes = system_->nodes;
  const auto keep = [=](std::size_t view, std::size_t node, const Batch& product) {
    work[view * nodes + node] = product;
    return product * direction[view * nodes + node];
  };
  return system_->apply(shifts_, direction, edge_sums_.data(), context, keep).to_vec();
}

template <class Batch>
void BatchIteration<Batch>::advance(const arma::vec& steps, const arma::vec* turns,
                                    const Context& context) {
  const Batch step = Batch::of(steps);
  const bool goes_on = turns != nullptr;
  const Batch turn = goes_on ? Batch::of(*turns) : Batch{};
  const bool first = !std::exchange(has_stepped_, true);
  Batch* solution = solution_.data();
  Batch* direction = direction_.data();
  const Batch* work = work_.data();
  context.parallel_blocks(system_->size(), 8192, [&](std::size_t begin, std::size_t end) {
    vectorized([=] {
      for (std::size_t at = begin; at < end; ++at) {
        if (first) {
          solution[at] = step * direction[at];
        } else {
          solution[at] = solution[at] + step * direction[at];
        }
        if (goes_on) {
          direction[at] = work[at] + turn * direction[at];
        }
      }
    });
  });
}

template <class Batch>
std::size_t BatchIteration<Batch>::run(const System& system, const arma::vec& shifts,
                                       const arma::vec& weights, double goal,
                                       std::size_t max_iterations, const Context& context) {
  if (work_.data() == nullptr) {
    direction_ = Buffer<Batch>(size_);
    work_ = Buffer<Batch>(size_);
    edge_sums_ = Buffer<Batch>(max_hyperedges_);
  }
  system_ = &system;
  shifts_ = Batch::of(shifts);
  has_stepped_ = false;
  return iterate(weights, goal, max_iterations, context).iterations;
}

template class BatchIteration<Lanes<float, 8>>;
template class BatchIteration<Lanes<float>>;
template class BatchIteration<Lanes<double>>;

}  // namespace hgl::shifted
