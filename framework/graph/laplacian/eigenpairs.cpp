// The library's only user of Spectra and Eigen.
#include <hgl/eigenpairs.hpp>

// Eigen would otherwise pick block sizes, and so the order of its sums, by the processor's caches.
#define EIGEN_NO_CPUID
#include <Spectra/SymEigsSolver.h>

#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/signs.hpp>

namespace hgl {
namespace {

constexpr std::size_t max_dense_size = 400;

/// The Chebyshev polynomial T_degree((centre − M) / radius), whose largest eigenvalues belong to
/// the smallest of M. Asked for those of M itself, Spectra can miss some near 0 and still report
/// success.
struct Filter {
  double centre = 1;
  double radius = 1;
  std::size_t degree = 1;

  /// The margin keeps the top of the spectrum apart from the deflated directions, which are at 0.
  static Filter flip(double ceiling) { return {1.01 * ceiling, 1.01 * ceiling, 1}; }

  /// Stays within ±1 above `bound` and rises to about 6 below it. Lanczos then takes far fewer
  /// steps, each of which costs more than a product, as it orthogonalises against the whole basis.
  static Filter below(double bound, double ceiling) {
    const double from = std::max(1.2 * bound, 1e-3 * ceiling);
    const auto degree = static_cast<std::size_t>(1.25 * std::sqrt(ceiling / from));
    return degree < 2 ? flip(ceiling) : Filter{(ceiling + from) / 2, (ceiling - from) / 2, degree};
  }
};

/// The filtered operator outside the deflated directions, and 0 along them.
struct FilteredOperator {
  using Scalar = double;

  const Eigenproblem& op;
  const arma::mat& known;
  Filter filter;
  const Context& context;

  Eigen::Index rows() const { return static_cast<Eigen::Index>(op.null.entries.n_elem); }
  Eigen::Index cols() const { return rows(); }

  void perform_op(const double* in, double* out) const {
    context.check_cancelled();
    arma::mat current(in, 1, rows());
    arma::mat previous(1, rows(), arma::fill::zeros);
    for (std::size_t step = 0; step < filter.degree; ++step) {
      const arma::mat product = op.matrix->apply(current, context);
      const double scale = (step == 0 ? 1 : 2) / filter.radius;
      for (std::size_t at = 0; at < product.n_elem; ++at) {
        previous[at] = scale * (filter.centre * current[at] - product[at]) - previous[at];
      }
      current.swap(previous);
    }
    std::copy(current.begin(), current.end(), out);
    arma::vec result(out, current.n_elem, false, true);
    op.null.deflate(result, known);
  }
};

/// P L P, where P takes out the parts along some vectors.
class Projected : public Operator {
 public:
  Projected(Laplacian laplacian, NullSpace removed)
      : laplacian_(std::move(laplacian)), removed_(std::move(removed)) {}

  std::size_t nodes() const override { return laplacian_.nodes(); }
  arma::mat apply(const arma::mat& x, const Context& context) const override {
    return projected(laplacian_.apply(projected(x), context));
  }
  /// That of L, which is near enough to precondition with.
  arma::vec diagonal() const override { return laplacian_.diagonal(); }

 private:
  arma::mat projected(arma::mat x) const {
    for (std::size_t row = 0; row < x.n_rows; ++row) {
      arma::vec one = x.row(row).t();
      removed_.deflate(one, {});
      x.row(row) = one.t();
    }
    return x;
  }

  Laplacian laplacian_;
  NullSpace removed_;
};

Eigenpairs lowest_of(const Eigenpairs& pairs, std::size_t count) {
  const arma::uvec order = arma::stable_sort_index(pairs.values);
  const arma::uvec chosen = order.head(std::min<std::size_t>(count, order.n_elem));
  return {pairs.values(chosen), pairs.vectors.cols(chosen)};
}

Eigenpairs dense_eigenpairs(const Eigenproblem& op, std::size_t count) {
  const NullSpace& null = op.null;
  const std::size_t size = null.entries.n_elem;
  arma::mat matrix = arma::symmatu(op.matrix->to_dense());
  // Lifting the null space above the spectrum keeps it apart from eigenvalues that are almost 0.
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = 0; i < size; ++i) {
      if (null.group[i] == null.group[j]) {
        matrix.at(i, j) += 2 * op.ceiling * (null.entries[i] * null.entries[j]);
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

class LanczosSearch {
 public:
  LanczosSearch(const Eigenproblem& op, const EigenEffort& effort, const Context& context)
      : op_(op),
        size_(op.null.entries.n_elem),
        products_(effort.products.value_or(
            std::clamp<std::size_t>(500'000'000 / (size_ + 1), 600, 20'000))),
        filter_(Filter::flip(op.ceiling)),
        context_(context) {}

  /// Aims later searches at the `count` smallest eigenvalues. The Ritz values of one unfiltered
  /// pass bound those from above.
  void focus_on(std::size_t count) {
    const arma::mat none;
    FilteredOperator flipped{op_, none, filter_, context_};
    Solver solver(flipped, static_cast<Eigen::Index>(count), basis_for(count + 10));
    solver.init(start(none).memptr());
    solver.compute(Spectra::SortRule::LargestAlge, 1, std::numeric_limits<double>::max());
    filter_ = Filter::below(filter_.centre * (1 - solver.eigenvalues().minCoeff()), op_.ceiling);
  }

  /// The pairs that converge, outside the null space and the `known` vectors.
  Eigenpairs find(std::size_t count, const arma::mat& known, double tolerance) {
    FilteredOperator filtered{op_, known, filter_, context_};
    const Eigen::Index basis = basis_for(count);
    Solver solver(filtered, static_cast<Eigen::Index>(count), basis);
    solver.init(start(known).memptr());
    // A restart keeps about half of the basis.
    const auto steps = static_cast<Eigen::Index>(products_ / filter_.degree);
    solver.compute(Spectra::SortRule::LargestAlge, 1 + 2 * steps / basis, tolerance);
    const Eigen::MatrixXd converged = solver.eigenvectors();

    Eigenpairs pairs{arma::vec(converged.cols()), arma::mat(size_, converged.cols())};
    std::size_t kept = 0;
    for (Eigen::Index column = 0; column < converged.cols(); ++column) {
      arma::vec vector(converged.col(column).data(), size_);
      op_.null.deflate(vector, known);
      op_.null.deflate(vector, arma::mat(pairs.vectors.memptr(), size_, kept, false, true));
      const arma::vec image = op_.matrix->apply(vector.t(), context_).t();
      const double value = arma::dot(vector, image);
      if (std::abs(arma::norm(vector) - 1) < 1e-6 &&
          arma::norm(image - value * vector) <= 100 * tolerance * op_.ceiling) {
        pairs.values[kept] = std::max(value, 0.0);
        pairs.vectors.col(kept++) = vector;
      }
    }
    pairs.values.resize(kept);
    return lowest_of(pairs, count);
  }

 private:
  using Solver = Spectra::SymEigsSolver<FilteredOperator>;

  Eigen::Index basis_for(std::size_t count) const {
    return static_cast<Eigen::Index>(std::min(size_, 2 * count + 18));
  }

  arma::vec start(const arma::mat& known) {
    std::mt19937_64 random = context_.random("lanczos start", starts_++);
    arma::vec vector(size_);
    vector.imbue([&] { return static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5; });
    op_.null.deflate(vector, known);
    return vector;
  }

  const Eigenproblem& op_;
  std::size_t size_;
  std::size_t products_;
  Filter filter_;
  std::uint64_t starts_ = 0;
  const Context& context_;
};

}  // namespace

void NullSpace::deflate(arma::vec& x, const arma::mat& others) const {
  std::vector<double> along(groups);
  for (std::size_t at = 0; at < x.n_elem; ++at) {
    along[group[at]] += entries[at] * x[at];
  }
  for (std::size_t at = 0; at < x.n_elem; ++at) {
    x[at] -= entries[at] * along[group[at]];
  }
  if (!others.is_empty()) {
    const arma::vec weights = others.t() * x;
    x -= others * weights;
  }
}

Eigenproblem laplacian_eigenproblem(std::size_t nodes, const std::vector<WeightedEdges>& parts,
                                    Normalization normalization) {
  const Laplacian laplacian(nodes, parts, normalization);
  Components components = connected_components({laplacian});
  arma::vec squares(nodes, arma::fill::ones);
  if (normalization == Normalization::normalized) {
    squares = degrees(nodes, parts);
    squares.replace(0, 1);
  }
  std::vector<double> sums(components.count);
  for (std::size_t node = 0; node < nodes; ++node) {
    sums[components.of_node[node]] += squares[node];
  }
  for (std::size_t node = 0; node < nodes; ++node) {
    squares[node] /= sums[components.of_node[node]];
  }
  // Any Laplacian, normalized or not, is at most twice its diagonal.
  Eigenproblem problem{
      std::make_shared<Laplacian>(laplacian),
      nodes == 0 ? 0 : 2 * laplacian.diagonal().max(),
      {std::move(components.of_node), arma::sqrt(squares), components.count, components.count}};
  // With negative edges these are no null vectors, but a cut must still be balanced against them.
  if (has_negative_edges(parts)) {
    problem.matrix = std::make_shared<Projected>(laplacian, problem.null);
  }
  return problem;
}

Eigenpairs smallest_eigenpairs(const Eigenproblem& op, std::size_t count, const EigenEffort& effort,
                               const Context& context) {
  const SerialBlas serial;
  const std::size_t size = op.null.entries.n_elem;
  const std::size_t available = size - op.null.dimension;
  count = std::min(count, available);
  if (count == 0) {
    return {{}, arma::mat(size, 0)};
  }
  if (size <= std::max(max_dense_size, 4 * count)) {
    return dense_eigenpairs(op, count);
  }
  LanczosSearch search(op, effort, context);
  search.focus_on(count + 1);
  Eigenpairs pairs = search.find(count, {}, effort.tolerance);
  // A start vector sees one copy of a repeated eigenvalue, so look beside those found from new
  // starts. A lost copy would converge as readily as the first did.
  while (effort.find_copies && pairs.values.n_elem == count && count > 1 && count < available) {
    const auto is_lower = [&](const Eigenpairs& found) {
      return !found.values.is_empty() &&
             found.values[0] < (1 - 1e-6) * pairs.values.back() - 1e-14 * op.ceiling;
    };
    // Mostly there is none, which a rough search shows.
    if (!is_lower(search.find(1, pairs.vectors, std::sqrt(effort.tolerance)))) {
      break;
    }
    const Eigenpairs next = search.find(1, pairs.vectors, effort.tolerance);
    if (!is_lower(next)) {
      break;
    }
    pairs.values.back() = next.values[0];
    pairs.vectors.col(count - 1) = next.vectors;
    pairs = lowest_of(pairs, count);
  }
  return pairs;
}

std::optional<Eigenpairs> smallest_eigenpairs(std::size_t nodes,
                                              const std::vector<WeightedEdges>& parts,
                                              Normalization normalization, std::size_t count,
                                              const Context& context) {
  const Eigenproblem op = laplacian_eigenproblem(nodes, parts, normalization);
  Eigenpairs pairs = smallest_eigenpairs(op, count, {}, context);
  if (pairs.values.n_elem < std::min(count, nodes - op.null.dimension)) {
    return std::nullopt;
  }
  return pairs;
}

}  // namespace hgl
