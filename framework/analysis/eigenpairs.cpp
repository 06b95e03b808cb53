// The only user of Spectra and Eigen.
#include "analysis/eigenpairs.hpp"

// Eigen would otherwise pick block sizes, and so the order of its sums, by the processor's caches.
#define EIGEN_NO_CPUID
#include <Spectra/SymEigsSolver.h>

#include <hgl/components.hpp>

namespace hgl {
namespace {

constexpr std::size_t most_dense_size = 400;
constexpr double lanczos_tolerance = 1e-9;

/// I − L / c outside the deflated directions, and 0 along them. Asked for the smallest eigenvalues
/// of L itself, Spectra can miss those near 0 and still report success.
class FlippedOperator {
 public:
  using Scalar = double;

  FlippedOperator(const ViewOperator& op, const NullSpace& null, const arma::mat& known,
                  const Context& context)
      : op_(op), null_(null), known_(known), context_(context) {}

  Eigen::Index rows() const { return static_cast<Eigen::Index>(op_.size()); }
  Eigen::Index cols() const { return rows(); }

  void perform_op(const double* in, double* out) const {
    context_.check_cancelled();
    const arma::mat product = op_.apply(arma::mat(in, 1, op_.size()), context_);
    // The margin keeps the top of the spectrum apart from the deflated directions.
    const double scale = 1 / (1.01 * op_.ceiling());
    arma::vec result(out, op_.size(), false, true);
    for (std::size_t at = 0; at < result.n_elem; ++at) {
      result[at] = in[at] - scale * product[at];
    }
    deflate(result, null_, known_);
  }

 private:
  const ViewOperator& op_;
  const NullSpace& null_;
  const arma::mat& known_;
  const Context& context_;
};

Eigenpairs lowest_of(const Eigenpairs& pairs, std::size_t count) {
  const arma::uvec order = arma::stable_sort_index(pairs.values);
  const arma::uvec chosen = order.head(std::min<std::size_t>(count, order.n_elem));
  return {pairs.values(chosen), pairs.vectors.cols(chosen)};
}

void append_pair(Eigenpairs& pairs, double value, const arma::vec& vector) {
  pairs.values.resize(pairs.values.n_elem + 1);
  pairs.values.back() = std::max(value, 0.0);
  pairs.vectors.insert_cols(pairs.vectors.n_cols, vector);
}

Eigenpairs dense_eigenpairs(const ViewOperator& op, const NullSpace& null, std::size_t count) {
  // Lifting the null space above the spectrum keeps it apart from eigenvalues that are almost 0.
  arma::mat matrix = op.to_dense();
  for (std::size_t j = 0; j < op.size(); ++j) {
    for (std::size_t i = 0; i < op.size(); ++i) {
      if (null.group[i] == null.group[j]) {
        matrix.at(i, j) += 2 * op.ceiling() * (null.entries[i] * null.entries[j]);
      }
    }
  }
  Eigenpairs all;
  if (!arma::eig_sym(all.values, all.vectors, matrix)) {
    throw std::runtime_error("the eigendecomposition of a Laplacian failed");
  }
  all.values.clamp(0, arma::datum::inf);
  return lowest_of(all, count);
}

Eigenpairs lanczos_eigenpairs(const ViewOperator& op, const NullSpace& null, const arma::mat& known,
                              std::size_t count, std::size_t most_products, std::size_t round,
                              const Context& context) {
  std::mt19937_64 random = context.random("lanczos start", round);
  arma::vec start(op.size());
  start.imbue([&] { return static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5; });
  deflate(start, null, known);

  FlippedOperator flipped(op, null, known, context);
  const std::size_t basis = std::min(op.size(), 2 * count + 18);
  Spectra::SymEigsSolver<FlippedOperator> solver(flipped, static_cast<Eigen::Index>(count),
                                                 static_cast<Eigen::Index>(basis));
  solver.init(start.memptr());
  // A restart keeps about half of the basis.
  solver.compute(Spectra::SortRule::LargestAlge,
                 static_cast<Eigen::Index>(1 + 2 * most_products / basis), lanczos_tolerance);
  const Eigen::MatrixXd converged = solver.eigenvectors();

  Eigenpairs pairs{{}, arma::mat(op.size(), 0)};
  for (Eigen::Index column = 0; column < converged.cols(); ++column) {
    arma::vec vector(converged.col(column).data(), op.size());
    deflate(vector, null, known);
    deflate(vector, null, pairs.vectors);
    const arma::vec image = op.apply(vector.t(), context).t();
    const double value = arma::dot(vector, image);
    if (std::abs(arma::norm(vector) - 1) < 1e-6 &&
        arma::norm(image - value * vector) <= 100 * lanczos_tolerance * op.ceiling()) {
      append_pair(pairs, value, vector);
    }
  }
  return lowest_of(pairs, count);
}

}  // namespace

void deflate(arma::vec& x, const NullSpace& null, const arma::mat& vectors) {
  std::vector<double> along(null.groups);
  for (std::size_t at = 0; at < x.n_elem; ++at) {
    along[null.group[at]] += null.entries[at] * x[at];
  }
  for (std::size_t at = 0; at < x.n_elem; ++at) {
    x[at] -= null.entries[at] * along[null.group[at]];
  }
  if (!vectors.is_empty()) {
    const arma::vec weights = vectors.t() * x;
    x -= vectors * weights;
  }
}

Eigenpairs some_small_eigenpairs(const ViewOperator& op, const NullSpace& null, std::size_t count,
                                 std::size_t most_products, const Context& context) {
  count = std::min(count, op.size() - null.dimension);
  if (count == 0) {
    return {{}, arma::mat(op.size(), 0)};
  }
  if (op.size() <= std::max(most_dense_size, 4 * count)) {
    return dense_eigenpairs(op, null, count);
  }
  return lanczos_eigenpairs(op, null, {}, count, most_products, 0, context);
}

std::optional<Eigenpairs> smallest_eigenpairs(const ViewOperator& op, const NullSpace& null,
                                              std::size_t count, const Context& context) {
  // Small operators can afford many more products than large ones.
  const std::size_t most_products =
      std::clamp<std::size_t>(200'000'000 / (op.size() + 1), 600, 20'000);
  const std::size_t available = op.size() - null.dimension;
  count = std::min(count, available);
  Eigenpairs pairs = some_small_eigenpairs(op, null, count, most_products, context);
  if (op.size() <= std::max(most_dense_size, 4 * count)) {
    return pairs;
  }
  if (pairs.values.n_elem < count) {
    return std::nullopt;
  }
  // A start vector sees one copy of a repeated eigenvalue, so look beside those found from new
  // starts. A lost copy would converge as readily as the first did.
  for (std::size_t round = 1; count > 1 && count < available; ++round) {
    const Eigenpairs next =
        lanczos_eigenpairs(op, null, pairs.vectors, 1, most_products, round, context);
    if (next.values.is_empty() ||
        next.values[0] >= pairs.values.back() - lanczos_tolerance * op.ceiling()) {
      break;
    }
    append_pair(pairs, next.values[0], next.vectors);
    pairs = lowest_of(pairs, count);
  }
  return pairs;
}

std::optional<Eigenpairs> smallest_eigenpairs(std::size_t nodes,
                                              const std::vector<WeightedEdges>& parts,
                                              Normalization normalization, std::size_t count,
                                              const Context& context) {
  const ViewOperator op(Laplacian(nodes, parts, normalization));
  const NullSpace null = op.null_space({arma::sqrt(degrees(nodes, parts))}, context);
  return smallest_eigenpairs(op, null, count, context);
}

}  // namespace hgl
