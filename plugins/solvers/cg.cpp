// Conjugate gradients. Without cell weights the label matrix commutes with the rest, so rotating
// by its eigenvectors leaves one system a label, and these differ only by a shift. Where
// there are too many labels for that, it iterates on the whole system.
//
//     solver: {type: cg, tolerance: 1e-9}
#include <hgl/plugin.hpp>

namespace {

struct Eigenbasis {
  arma::vec values;
  arma::mat vectors;

  std::size_t bytes() const { return (values.n_elem + vectors.n_elem) * sizeof(double); }
};

constexpr std::size_t instances_a_block = 512;

/// Whether the eigenvectors are small beside the scores, and quicker to apply than the label terms.
bool is_worth_rotating(const arma::cube& rhs) {
  constexpr std::size_t max_labels = 1500;
  return rhs.n_rows <= max_labels && 4 * rhs.n_rows <= rhs.n_cols;
}

/// In place, block by block, as the scores may be the largest thing in memory.
void rotate_labels(const arma::mat& rotation, arma::cube& scores, const hgl::Context& context) {
  const auto rotate = [&](std::size_t begin, std::size_t end) {
    arma::mat block(scores.memptr() + begin * scores.n_rows, scores.n_rows, end - begin, false,
                    true);
    const arma::mat rotated = rotation * block;
    block = rotated;
  };
  context.parallel_blocks(scores.n_cols * scores.n_slices, instances_a_block, rotate);
}

/// An instance's targets are mostly all 0, or all −1 but for a few. Rotating only the cells that
/// differ from their instance's least spares the dense product. False if too many do.
bool rotate_sparsely(const arma::mat& rotation, const arma::vec& rotated_ones,
                     const arma::mat& block, arma::mat& rotated) {
  const std::size_t labels = block.n_rows;
  std::size_t allowance = block.n_elem / 8;
  for (std::size_t instance = 0; instance < block.n_cols; ++instance) {
    const double* cells = block.colptr(instance);
    const double least = *std::min_element(cells, cells + labels);
    double* out = rotated.colptr(instance);
    for (std::size_t row = 0; row < labels; ++row) {
      out[row] = least * rotated_ones[row];
    }
    for (std::size_t label = 0; label < labels; ++label) {
      const double excess = cells[label] - least;
      if (excess == 0) {
        continue;
      }
      if (allowance-- == 0) {
        return false;
      }
      const double* column = rotation.colptr(label);
      for (std::size_t row = 0; row < labels; ++row) {
        out[row] += excess * column[row];
      }
    }
  }
  return true;
}

/// With a slice for each view, so that the solve can overwrite it.
void rotate_rhs(const arma::mat& rotation, const arma::cube& rhs, std::size_t views,
                arma::cube& all, const hgl::Context& context) {
  const arma::vec rotated_ones = arma::sum(rotation, 1);
  all.set_size(rhs.n_rows, rhs.n_cols, views);
  context.parallel_blocks(rhs.n_cols, instances_a_block, [&](std::size_t begin, std::size_t end) {
    arma::mat rotated(rhs.n_rows, end - begin, arma::fill::none);
    for (std::size_t view = 0; view < views; ++view) {
      if (view < rhs.n_slices) {
        const arma::mat block(rhs.slice_colptr(view, begin), rhs.n_rows, end - begin);
        if (!rotate_sparsely(rotation, rotated_ones, block, rotated)) {
          rotated = rotation * block;
        }
      }
      std::copy(rotated.begin(), rotated.end(), all.slice_colptr(view, begin));
    }
  });
}

class ConjugateGradients : public hgl::LinearSolver {
 public:
  static hgl::Declaration declare() {
    return {"cg", "Batched, preconditioned conjugate gradients: the fast solver."};
  }

  hgl::Convergence solve_linear(const hgl::LinearSystem& system, arma::cube& x,
                                const hgl::Stop& stop, const hgl::Context& context) const override {
    const hgl::Regularizer& q = system.regularizer;
    const double shift = system.shift + q.ridge;
    if (!system.weights.empty() || shift <= 0) {
      return hgl::solve_whole(system, x, stop, context);
    }
    const arma::vec own = q.labels.diagonal();
    const bool has_many = own.n_elem > hgl::Regularizer::max_dense_labels;
    if (has_many && !own.is_zero() && !is_worth_rotating(system.rhs)) {
      return hgl::solve_whole(system, x, stop, context);
    }
    const arma::mat labels = own.is_zero() ? arma::mat() : q.labels.to_dense();
    if (labels.is_diagmat()) {
      return hgl::solve_shifted(q.instances, q.views, own + shift, system.rhs, x, stop, context);
    }
    const auto basis = context.cached<Eigenbasis>(
        hgl::Fingerprint("label eigenbasis").add(labels), [&](const hgl::Context&) {
          Eigenbasis found;
          if (!arma::eig_sym(found.values, found.vectors, labels)) {
            throw std::runtime_error("the label matrix has no eigendecomposition");
          }
          // Rounding can leave a zero eigenvalue just below 0.
          found.values.clamp(0, arma::datum::inf);
          return found;
        });
    rotate_rhs(basis->vectors.t(), system.rhs, q.instances.size(), x, context);
    const hgl::Convergence convergence =
        hgl::solve_shifted(q.instances, q.views, basis->values + shift, x, x, stop, context);
    rotate_labels(basis->vectors, x, context);
    return convergence;
  }
};

}  // namespace

HGL_PLUGIN("cg", ConjugateGradients)
