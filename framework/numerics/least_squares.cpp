#include <hgl/toolkit/least_squares.hpp>

namespace hgl {
namespace {

constexpr arma::uword tile_size = 256;

}  // namespace

void add_cross_product(arma::mat& sum, arma::uword first, const arma::mat& a, double sign,
                       const Context& context) {
  const std::size_t tiles = (a.n_cols + tile_size - 1) / tile_size;
  context.parallel_for(tiles, [&](std::size_t turn) {
    const arma::uword begin = (tiles - 1 - turn) * tile_size;  // the largest first
    const arma::uword end = std::min(begin + tile_size, a.n_cols);
    const arma::mat product = a.cols(0, end - 1).t() * a.cols(begin, end - 1);
    sum.submat(first, first + begin, arma::size(product)) += sign * product;
  });
}

// The upper triangular R with RᵀR = A, stored with each diagonal tile inverted so that solving
// takes only matrix products.
arma::mat cholesky(arma::mat a, const Context& context) {
  for (arma::uword begin = 0; begin < a.n_cols; begin += tile_size) {
    context.check_cancelled();
    const arma::uword end = std::min(begin + tile_size, a.n_cols);
    const arma::span tile(begin, end - 1);
    arma::mat factor;
    arma::mat inverse;
    if (!arma::chol(factor, arma::mat(arma::symmatu(a(tile, tile)))) ||
        !arma::inv(inverse, arma::trimatu(factor))) {
      throw InputError("a linear system is singular; raise `ridge`, or scale the features");
    }
    a(tile, tile) = inverse;
    if (end < a.n_cols) {
      const arma::span rest(end, a.n_cols - 1);
      const arma::mat panel = multiply(inverse.t(), a(tile, rest), context);
      a(tile, rest) = panel;
      add_cross_product(a, end, panel, -1, context);
    }
  }
  return a;
}

arma::mat solve_factored(const arma::mat& factor, arma::mat b, const Context& context) {
  constexpr std::size_t rows_at_once = 96;
  const arma::uword size = factor.n_cols;
  context.parallel_blocks(
      size > 0 ? b.n_rows : 0, rows_at_once, [&](std::size_t first, std::size_t last) {
        arma::mat x = b.rows(first, last - 1);
        for (arma::uword begin = 0; begin < size; begin += tile_size) {
          const arma::span tile(begin, std::min(begin + tile_size, size) - 1);
          if (begin > 0) {
            x.cols(tile) -= x.head_cols(begin) * factor(arma::span(0, begin - 1), tile);
          }
          x.cols(tile) = x.cols(tile) * factor(tile, tile);
        }
        for (arma::uword tiles = (size + tile_size - 1) / tile_size; tiles > 0; --tiles) {
          const arma::uword begin = (tiles - 1) * tile_size;
          const arma::span tile(begin, std::min(begin + tile_size, size) - 1);
          x.cols(tile) = x.cols(tile) * factor(tile, tile).t();
          if (begin > 0) {
            x.head_cols(begin) -= x.cols(tile) * factor(arma::span(0, begin - 1), tile).t();
          }
        }
        b.rows(first, last - 1) = x;
      });
  return b;
}

arma::mat solve_rows(const RowOperator& apply, arma::mat rhs, const Context& context) {
  arma::mat x;
  if (!conjugate_gradients(apply, std::move(rhs), x, {1e-6, 10'000}, context).converged) {
    throw InputError("a ridge regression did not converge; raise `ridge`, or scale the features");
  }
  return x;
}

arma::vec known_means(const arma::mat& values, const arma::mat& known) {
  const arma::vec counts = arma::sum(arma::abs(known), 1);
  arma::vec means = arma::sum(values % arma::abs(known), 1);
  for (arma::uword label = 0; label < means.n_elem; ++label) {
    means[label] = counts[label] > 0 ? means[label] / counts[label] : -1;
  }
  return means;
}

arma::mat centre_known(arma::mat values, const arma::mat& known) {
  values.each_col() -= known_means(values, known);
  return values % arma::abs(known);
}

arma::mat complete_targets(const arma::mat& labels, const arma::mat& known,
                           const RowOperator& residuals, const Context& context) {
  arma::mat targets = centre_known(labels, known);
  const arma::mat unknown = 1 - arma::abs(known);
  const arma::uvec partial = arma::find(arma::sum(unknown, 1));
  if (!partial.is_empty()) {
    const arma::mat open = unknown.rows(partial);
    const auto at_open_cells = [&](const arma::mat& x) -> arma::mat { return residuals(x) % open; };
    targets.rows(partial) -=
        solve_rows(at_open_cells, at_open_cells(targets.rows(partial)), context);
  }
  return targets;
}

}  // namespace hgl
