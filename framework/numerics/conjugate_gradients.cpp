#include <hgl/conjugate_gradients.hpp>

#include "numerics/iteration.hpp"
#include "numerics/machine.hpp"

namespace hgl {
namespace {

/// a / b, or 0 for a system that has nothing left to solve.
arma::vec ratio_or_zero(const arma::vec& a, const arma::vec& b) {
  arma::vec ratio(a.n_elem, arma::fill::zeros);
  for (std::size_t at = 0; at < a.n_elem; ++at) {
    if (a[at] > 0 && b[at] > 0) {
      ratio[at] = a[at] / b[at];
    }
  }
  return ratio;
}

std::size_t columns_a_block(const arma::mat& x) { return 16 + 32768 / x.n_rows; }

/// The inner product of each row of a with the same row of b.
arma::vec row_products(const arma::mat& a, const arma::mat& b, const Context& context) {
  const std::size_t rows = a.n_rows;
  const std::size_t block = columns_a_block(a);
  arma::mat sums(rows, divide_up(a.n_cols, block), arma::fill::zeros);
  context.parallel_blocks(a.n_cols, block, [&](std::size_t begin, std::size_t end) {
    double* sum = sums.colptr(begin / block);
    vectorized([&] {
      if (rows == 1) {
        *sum = inner_product(a.colptr(begin), b.colptr(begin), end - begin);
        return;
      }
      for (std::size_t first = begin * rows; first < end * rows; first += rows) {
        for (std::size_t row = 0; row < rows; ++row) {
          sum[row] += a[first + row] * b[first + row];
        }
      }
    });
  });
  return arma::sum(sums, 1);
}

/// to = a + factors × b, with a factor a row.
void add_scaled(arma::mat& to, const arma::mat& a, const arma::vec& factors, const arma::mat& b,
                const Context& context) {
  const std::size_t rows = to.n_rows;
  context.parallel_blocks(to.n_cols, columns_a_block(to), [&](std::size_t begin, std::size_t end) {
    vectorized([&] {
      if (rows == 1) {
        std::transform(a.begin() + begin, a.begin() + end, b.begin() + begin, to.begin() + begin,
                       [factor = factors[0]](double x, double y) { return x + factor * y; });
        return;
      }
      for (std::size_t first = begin * rows; first < end * rows; first += rows) {
        for (std::size_t row = 0; row < rows; ++row) {
          to[first + row] = a[first + row] + factors[row] * b[first + row];
        }
      }
    });
  });
}

arma::mat image_of(const RowOperator& map, const arma::mat& x) {
  arma::mat image = map(x);
  if (arma::size(image) != arma::size(x)) {
    throw std::logic_error("conjugate_gradients: an operator changed the size of its matrix");
  }
  return image;
}

class RowIteration : public Iteration {
 public:
  RowIteration(const RowOperator& apply, const RowOperator& precondition, arma::mat& residual,
               arma::mat& x)
      : apply_(apply), precondition_(precondition), residual_(residual), x_(x) {}

 private:
  const arma::mat& preconditioned() const { return precondition_ ? work_ : residual_; }

  Products descend(const arma::vec* steps, const Context& context) override {
    if (steps != nullptr) {
      add_scaled(residual_, residual_, -*steps, work_, context);
    }
    const arma::vec plain = row_products(residual_, residual_, context);
    if (precondition_) {
      work_.reset();
      work_ = image_of(precondition_, residual_);
    }
    if (steps == nullptr) {
      direction_ = preconditioned();
    }
    return {plain, precondition_ ? row_products(residual_, work_, context) : plain};
  }

  arma::vec curvatures(const Context& context) override {
    work_.reset();
    work_ = image_of(apply_, direction_);
    return row_products(direction_, work_, context);
  }

  void advance(const arma::vec& steps, const arma::vec* turns, const Context& context) override {
    add_scaled(x_, x_, steps, direction_, context);
    if (turns != nullptr) {
      add_scaled(direction_, preconditioned(), *turns, direction_, context);
    }
  }

  const RowOperator& apply_;
  const RowOperator& precondition_;
  arma::mat& residual_;
  arma::mat& x_;
  arma::mat direction_;
  /// The operator times the direction, and then the preconditioned residual.
  arma::mat work_;
};

}  // namespace

Iteration::End Iteration::iterate(const arma::vec& weights, double goal, std::size_t max_iterations,
                                  const Context& context) {
  Products products = descend(nullptr, context);
  for (std::size_t iteration = 1;; ++iteration) {
    context.check_cancelled();
    const arma::vec steps = ratio_or_zero(products.preconditioned, curvatures(context));
    Products next = descend(&steps, context);
    const arma::vec turns = ratio_or_zero(next.preconditioned, products.preconditioned);
    const double left = std::inner_product(weights.begin(), weights.end(), next.plain.begin(), 0.0);
    const bool done =
        left <= goal || !std::isfinite(left) || steps.is_zero() || iteration >= max_iterations;
    advance(steps, done ? nullptr : &turns, context);
    if (done) {
      return {iteration, left};
    }
    products = std::move(next);
  }
}

Convergence conjugate_gradients(const RowOperator& apply, arma::mat rhs, arma::mat& x,
                                const Stop& stop, const Context& context,
                                const RowOperator& precondition) {
  if (!x.is_empty() && arma::size(x) != arma::size(rhs)) {
    throw std::logic_error("conjugate_gradients: x is neither empty nor of the size of rhs");
  }
  const double whole = rhs.is_empty() ? 0 : arma::accu(row_products(rhs, rhs, context));
  if (whole == 0) {
    x.zeros(arma::size(rhs));
    return {true};
  }
  Iteration::End end{0, whole};
  if (x.is_empty()) {
    x.zeros(arma::size(rhs));
  } else if (!x.is_zero()) {
    rhs -= image_of(apply, x);
    end.left = arma::accu(row_products(rhs, rhs, context));
  }
  const double goal = stop.tolerance * stop.tolerance * whole;
  if (end.left > goal && stop.max_iterations > 0) {
    end = RowIteration(apply, precondition, rhs, x)
              .iterate(arma::ones(rhs.n_rows), goal, stop.max_iterations, context);
  }
  return {end.left <= goal, end.iterations, std::sqrt(end.left / whole)};
}

}  // namespace hgl
