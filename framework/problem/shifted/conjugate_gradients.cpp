#include "problem/shifted/conjugate_gradients.hpp"

#include <array>
#include <cmath>

namespace hgl::shifted {
namespace {

/// Solves M z = r in place, for a symmetric positive definite M of which the lower triangle is
/// given row by row in a square, and is overwritten.
template <class Real>
void solve_small(std::size_t size, Lanes<Real>* m, Lanes<Real>* z) {
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    const Lanes<Real> inverse = Real{1} / m[pivot * size + pivot];
    for (std::size_t row = size - 1; row > pivot; --row) {
      const Lanes<Real> factor = m[row * size + pivot] * inverse;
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

/// a / b, or 0 in a lane that has nothing left to solve.
template <class Real>
Lanes<Real> ratio_or_zero(const Lanes<double>& a, const Lanes<double>& b) {
  Lanes<Real> ratio{};
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (a[lane] > 0 && b[lane] > 0) {
      ratio.set(lane, static_cast<Real>(a[lane] / b[lane]));
    }
  }
  return ratio;
}

}  // namespace

/// The residual's inner products with itself, and with its preconditioned form.
template <class Real>
struct ConjugateGradients<Real>::Products {
  Lanes<double> plain;
  Lanes<double> preconditioned;

  Products operator+(const Products& other) const {
    return {plain + other.plain, preconditioned + other.preconditioned};
  }
};

template <class Real>
ConjugateGradients<Real>::ConjugateGradients(const System& system)
    : system_(system),
      solution_(system.size()),
      residual_(system.size()),
      direction_(system.size()),
      work_(system.size()),
      edge_sums_(system.most_hyperedges) {}

// The preconditioner is the exact inverse of the operator's views × views block at each node. With
// KnownViews other than 0, that block stays in registers.
template <class Real>
template <std::size_t KnownViews>
typename ConjugateGradients<Real>::Products ConjugateGradients<Real>::descend_block(
    const Lanes<Real>& shifts, const Lanes<Real>* step, std::size_t begin, std::size_t end) {
  const std::size_t views = KnownViews > 0 ? KnownViews : system_.views.size();
  const std::size_t nodes = system_.nodes;
  std::array<Lanes<Real>, KnownViews*(KnownViews + 1)> on_stack;
  std::vector<Lanes<Real>> on_heap(KnownViews > 0 ? 0 : views * (views + 1));
  Lanes<Real>* z = KnownViews > 0 ? on_stack.data() : on_heap.data();
  Lanes<Real>* block = z + views;
  Lanes<Real>* residual = residual_.data();
  Lanes<Real>* work = work_.data();
  Lanes<Real> plain{};
  Lanes<Real> preconditioned{};
  for (std::size_t node = begin; node < end; ++node) {
    for (std::size_t v = 0; v < views; ++v) {
      const std::size_t at = v * nodes + node;
      if (step != nullptr) {
        residual[at] = residual[at] - *step * work[at];
      }
      z[v] = residual[at];
      for (std::size_t u = 0; u < v; ++u) {
        block[v * views + u] = Lanes<Real>::all(static_cast<Real>(system_.coupling.at(u, v)));
      }
      block[v * views + v] =
          shifts + static_cast<Real>(system_.coupling.at(v, v) + system_.views[v].own_weight(node));
    }
    solve_small(views, block, z);
    for (std::size_t v = 0; v < views; ++v) {
      const std::size_t at = v * nodes + node;
      plain = plain + residual[at] * residual[at];
      preconditioned = preconditioned + residual[at] * z[v];
      work[at] = z[v];
    }
  }
  return {plain.template as<double>(), preconditioned.template as<double>()};
}

/// Takes the step, if any, in the residual, and preconditions it.
template <class Real>
typename ConjugateGradients<Real>::Products ConjugateGradients<Real>::descend(
    const Lanes<Real>& shifts, const Lanes<Real>* step, const Context& context) {
  return system_.sum_over_nodes<Products>(context, [&](std::size_t begin, std::size_t end) {
    switch (system_.views.size()) {
      case 1:
        return descend_block<1>(shifts, step, begin, end);
      case 2:
        return descend_block<2>(shifts, step, begin, end);
      default:
        return descend_block<0>(shifts, step, begin, end);
    }
  });
}

/// Takes the step in the solution, and turns to the next direction if there is one.
template <class Real>
void ConjugateGradients<Real>::advance(const Lanes<Real>& step, const Lanes<Real>* turn, bool first,
                                       const Context& context) {
  Lanes<Real>* solution = solution_.data();
  Lanes<Real>* direction = direction_.data();
  const Lanes<Real>* work = work_.data();
  context.parallel_blocks(system_.size(), 8192, [&](std::size_t begin, std::size_t end) {
    vectorized([=] {
      for (std::size_t at = begin; at < end; ++at) {
        if (first) {
          solution[at] = step * direction[at];
        } else {
          solution[at] = solution[at] + step * direction[at];
        }
        if (turn != nullptr) {
          direction[at] = work[at] + *turn * direction[at];
        }
      }
    });
  });
}

template <class Real>
std::size_t ConjugateGradients<Real>::run(const Lanes<double>& shifts, const Lanes<double>& weights,
                                          double goal, std::size_t max_iterations,
                                          const Context& context) {
  const Lanes<Real> own_shifts = shifts.as<Real>();
  Products products = descend(own_shifts, nullptr, context);
  std::swap(direction_, work_);
  const Lanes<Real>* direction = direction_.data();
  Lanes<Real>* work = work_.data();
  const std::size_t nodes = system_.nodes;
  for (std::size_t iteration = 1;; ++iteration) {
    context.check_cancelled();
    const Lanes<double> curvature =
        system_.apply(own_shifts, direction, edge_sums_.data(), context,
                      [=](std::size_t view, std::size_t node, const Lanes<Real>& product) {
                        work[view * nodes + node] = product;
                        return product * direction[view * nodes + node];
                      });
    const Lanes<Real> step = ratio_or_zero<Real>(products.preconditioned, curvature);
    const Products next = descend(own_shifts, &step, context);
    const Lanes<Real> turn = ratio_or_zero<Real>(next.preconditioned, products.preconditioned);
    const double left = (weights * next.plain).sum();
    const bool done =
        left <= goal || !std::isfinite(left) || step.sum() == 0 || iteration >= max_iterations;
    advance(step, done ? nullptr : &turn, iteration == 1, context);
    if (done) {
      return iteration;
    }
    products = next;
  }
}

template class ConjugateGradients<float>;
template class ConjugateGradients<double>;

}  // namespace hgl::shifted
