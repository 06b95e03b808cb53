#include <hgl/features.hpp>
#include <hgl/vectorized.hpp>
#include <mutex>

namespace hgl {
namespace {

arma::sp_mat select_sparse(const arma::sp_mat& x, std::span<const Index> instances) {
  arma::uvec starts(instances.size() + 1, arma::fill::zeros);
  for (std::size_t i = 0; i < instances.size(); ++i) {
    starts[i + 1] = starts[i] + x.col_ptrs[instances[i] + 1] - x.col_ptrs[instances[i]];
  }
  arma::uvec dimensions(starts.back(), arma::fill::none);
  arma::vec values(starts.back(), arma::fill::none);
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const arma::uword from = x.col_ptrs[instances[i]];
    const arma::uword count = starts[i + 1] - starts[i];
    std::copy_n(x.row_indices + from, count, dimensions.begin() + starts[i]);
    std::copy_n(x.values + from, count, values.begin() + starts[i]);
  }
  return {dimensions, starts, values, x.n_rows, instances.size()};
}

}  // namespace

struct Features::Data {
  explicit Data(arma::mat columns) : is_sparse(false), dense(std::move(columns)) {}
  // sync() empties the element cache, which two threads could not share.
  explicit Data(arma::sp_mat columns) : is_sparse(true), sparse(std::move(columns)) {
    sparse.sync();
  }

  bool is_sparse;
  arma::mat dense;
  arma::sp_mat sparse;
  mutable std::once_flag hashed;
  mutable Fingerprint fingerprint;
};

Features::Features() : Features(arma::mat()) {}
Features::Features(arma::mat columns) : data_(std::make_shared<Data>(std::move(columns))) {}
Features::Features(arma::sp_mat columns) : data_(std::make_shared<Data>(std::move(columns))) {}

bool Features::is_sparse() const { return data_->is_sparse; }

std::size_t Features::instances() const {
  return is_sparse() ? data_->sparse.n_cols : data_->dense.n_cols;
}

std::size_t Features::dimensions() const {
  return is_sparse() ? data_->sparse.n_rows : data_->dense.n_rows;
}

const arma::mat& Features::dense() const {
  if (is_sparse()) {
    throw std::logic_error("Features::dense: these features are sparse; use to_dense()");
  }
  return data_->dense;
}

const arma::sp_mat& Features::sparse() const {
  if (!is_sparse()) {
    throw std::logic_error("Features::sparse: these features are dense");
  }
  return data_->sparse;
}

arma::mat Features::to_dense() const { return is_sparse() ? arma::mat(sparse()) : dense(); }

bool Features::is_finite() const {
  return is_sparse() ? sparse().is_finite() : dense().is_finite();
}

Features Features::select(std::span<const Index> instances) const {
  bool is_everything = instances.size() == this->instances();
  for (std::size_t i = 0; i < instances.size(); ++i) {
    if (instances[i] >= this->instances()) {
      throw std::logic_error("Features::select: there is no instance " +
                             std::to_string(instances[i]));
    }
    is_everything = is_everything && instances[i] == i;
  }
  if (is_everything) {
    return *this;
  }
  if (is_sparse()) {
    return Features(select_sparse(sparse(), instances));
  }
  arma::mat chosen(dimensions(), instances.size(), arma::fill::none);
  for (std::size_t i = 0; i < instances.size(); ++i) {
    std::copy_n(dense().colptr(instances[i]), chosen.n_rows, chosen.colptr(i));
  }
  return Features(std::move(chosen));
}

arma::vec Features::mean() const {
  arma::vec sum(dimensions(), arma::fill::zeros);
  for (std::size_t i = 0; i < instances(); ++i) {
    for_each(i, [&](std::size_t dimension, double value) { sum[dimension] += value; });
  }
  return sum / std::max(1.0, static_cast<double>(instances()));
}

arma::vec Features::variance() const {
  const arma::vec centre = mean();
  const auto count = static_cast<double>(instances());
  arma::vec squares(dimensions(), arma::fill::zeros);
  arma::vec sums(dimensions(), arma::fill::zeros);
  arma::vec stored(dimensions(), arma::fill::zeros);
  for (std::size_t i = 0; i < instances(); ++i) {
    for_each(i, [&](std::size_t dimension, double value) {
      const double deviation = value - centre[dimension];
      squares[dimension] += deviation * deviation;
      sums[dimension] += deviation;
      stored[dimension] += 1;
    });
  }
  for (std::size_t d = 0; d < dimensions() && count > 0; ++d) {
    const double zeros = count - stored[d];
    const double square = (squares[d] + zeros * centre[d] * centre[d]) / count;
    // The mean's own rounding error, without which a constant column would seem to vary.
    const double drift = (sums[d] - zeros * centre[d]) / count;
    const double spread = square - drift * drift;
    squares[d] = spread > 1e-9 * square ? spread : 0;
  }
  return squares;
}

arma::mat Features::project(const arma::mat& weights, const Context& context) const {
  if (weights.n_cols != dimensions()) {
    throw std::logic_error("Features::project: " + std::to_string(weights.n_cols) +
                           " columns of weights for " + std::to_string(dimensions()) +
                           " dimensions");
  }
  if (!is_sparse()) {
    return multiply(weights, dense(), context);
  }
  arma::mat projected(weights.n_rows, instances(), arma::fill::zeros);
  const std::size_t width = weights.n_rows;
  context.parallel_blocks(instances(), 256, [&](std::size_t begin, std::size_t end) {
    vectorized([&, width] {
      for (std::size_t i = begin; i < end; ++i) {
        double* sum = projected.colptr(i);
        for_each(i, [&](std::size_t dimension, double value) {
          const double* column = weights.colptr(dimension);
          for (std::size_t row = 0; row < width; ++row) {
            sum[row] += value * column[row];
          }
        });
      }
    });
  });
  return projected;
}

const Fingerprint& Features::fingerprint() const {
  std::call_once(data_->hashed, [&] {
    if (!is_sparse()) {
      data_->fingerprint.add(dense());
      return;
    }
    const arma::sp_mat& x = sparse();
    data_->fingerprint.add(x.n_rows)
        .add_bytes(x.col_ptrs, (x.n_cols + 1) * sizeof(arma::uword))
        .add_bytes(x.row_indices, x.n_nonzero * sizeof(arma::uword))
        .add_bytes(x.values, x.n_nonzero * sizeof(double));
  });
  return data_->fingerprint;
}

std::size_t Features::bytes() const {
  return is_sparse() ? (2 * sparse().n_nonzero + instances()) * sizeof(double)
                     : dense().n_elem * sizeof(double);
}

}  // namespace hgl
