#include "leave_one_out.hpp"

#include <hgl/sampling.hpp>

namespace hgl::kernels {
namespace {

constexpr std::size_t rows_a_slab = 1024;
// Keeps a row that nothing else explains from dividing by rounding noise.
constexpr float min_freedom = 1e-4F;

/// The upper triangular V with V Vᵀ = A⁻¹. Where rounding has left A indefinite, its diagonal
/// grows.
template <class Matrix>
Matrix inverse_root(Matrix a, const Context& context) {
  Matrix factor;
  for (float boost = 1e-6F; !arma::chol(factor, a); boost *= 10) {
    if (boost > 1) {
      throw InputError("kernel_ridge met a singular system; raise `ridge`, or scale the features");
    }
    a.diag() *= 1 + boost;
  }
  a.reset();
  context.check_cancelled();
  factor = arma::inv(arma::trimatu(factor));
  context.check_cancelled();
  return factor;
}

/// errors × A⁻¹, for a positive definite A.
arma::fmat divided(const arma::fmat& errors, const arma::fmat& a, const Context& context) {
  const arma::fmat root = inverse_root<arma::fmat>(arma::symmatu(a), context);
  return (errors * root) * root.t();
}

/// The targets, and below them a target of 1.
arma::fmat with_mass(const CentredLabels& labels) {
  return arma::join_cols(labels.targets, arma::frowvec(labels.rows.size(), arma::fill::ones));
}

Regression without_mass(Regression regression, const CentredLabels& labels) {
  const std::size_t last = labels.targets.n_rows;
  const arma::frowvec masses = regression.held_out.row(last);
  for (arma::fmat* part : {&regression.coefficients, &regression.fitted, &regression.held_out}) {
    part->shed_row(last);
  }
  labels.recentre(regression.held_out, masses);
  return regression;
}

/// The first group of each slab of whole groups, then the number of groups.
std::vector<std::size_t> slabs_of(const CentredLabels& labels) {
  std::vector<std::size_t> firsts{0};
  for (std::size_t group = 1; group <= labels.groups(); ++group) {
    if (labels.starts[group] - labels.starts[firsts.back()] >= rows_a_slab ||
        group == labels.groups()) {
      firsts.push_back(group);
    }
  }
  return firsts;
}

/// Vᵀ x for an upper triangular V, skipping most of its zeros.
arma::fmat triangular_product(const std::vector<arma::fmat>& panels, const arma::fmat& x) {
  arma::fmat product(arma::size(x), arma::fill::none);
  for (const arma::fmat& panel : panels) {
    product.rows(panel.n_rows - panel.n_cols, panel.n_rows - 1) =
        panel.t() * x.head_rows(panel.n_rows);
  }
  return product;
}

/// errors × (I − ZᵀZ)⁻¹, through the smaller of ZᵀZ and ZZᵀ.
arma::fmat held_out_errors(const arma::fmat& errors, const arma::fmat& z, const Context& context) {
  if (z.n_cols == 1) {
    return errors / std::max(1 - arma::dot(z, z), min_freedom);
  }
  const bool is_small = z.n_cols <= z.n_rows;
  arma::fmat freedom = is_small ? arma::fmat(z.t() * z) : arma::fmat(z * z.t());
  freedom *= -1;
  freedom.diag() = arma::clamp(freedom.diag() + 1, min_freedom, 1.0F);
  return is_small ? divided(errors, freedom, context)
                  : arma::fmat(errors + divided(errors * z.t(), freedom, context) * z);
}

struct NormalEquations {
  arma::mat gram;
  arma::mat rhs;
};

NormalEquations normal_equations(const Centres& centres, double width, const Features& features,
                                 std::span<const Index> rows, const arma::fmat& targets,
                                 const Context& context) {
  const std::size_t rank = centres.features().instances();
  // Fixed lanes, so that the order of the sums does not depend on the threads.
  std::vector<NormalEquations> lanes(rank > 1000 ? 2 : 8);
  context.parallel_for(lanes.size(), [&](std::size_t lane) {
    lanes[lane].gram.zeros(rank, rank);
    lanes[lane].rhs.zeros(targets.n_rows, rank);
    for (std::size_t first = lane * rows_a_slab; first < rows.size();
         first += lanes.size() * rows_a_slab) {
      const std::size_t count = std::min(rows_a_slab, rows.size() - first);
      const arma::fmat kernel =
          centres.kernel(features, rows.subspan(first, count), width, context);
      const auto add = [](const arma::fmat& part, arma::mat& sum) {
        std::transform(part.begin(), part.end(), sum.begin(), sum.begin(), std::plus<>());
      };
      add(kernel * kernel.t(), lanes[lane].gram);
      add(targets.cols(first, first + count - 1) * kernel.t(), lanes[lane].rhs);
    }
  });
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
    lanes[0].gram += lanes[lane].gram;
    lanes[0].rhs += lanes[lane].rhs;
  }
  return std::move(lanes[0]);
}

}  // namespace

Regression regress_exactly(arma::fmat kernel, double ridge, const CentredLabels& labels,
                           const Context& context) {
  kernel.diag().fill(static_cast<float>(1 + ridge));
  kernel = arma::symmatu(kernel);
  const arma::fmat root = inverse_root(std::move(kernel), context);
  const arma::fmat targets = with_mass(labels);
  Regression result{(targets * root) * root.t()};
  result.fitted = targets - static_cast<float>(ridge) * result.coefficients;
  result.held_out = targets;

  arma::fvec diagonal(root.n_rows, arma::fill::zeros);
  for (std::size_t column = 0; column < root.n_cols; ++column) {
    diagonal.head(column + 1) += arma::square(root.col(column).head(column + 1));
  }
  for (std::size_t group = 0; group < labels.groups(); ++group) {
    const std::size_t first = labels.starts[group];
    const std::size_t last = labels.starts[group + 1] - 1;
    if (first == last) {
      result.held_out.col(first) -= result.coefficients.col(first) / diagonal[first];
    } else {
      const arma::fmat part = root.submat(first, first, last, root.n_cols - 1);
      result.held_out.cols(first, last) -=
          divided(result.coefficients.cols(first, last), part * part.t(), context);
    }
  }
  return without_mass(std::move(result), labels);
}

Regression regress_on_centres(const Centres& centres, double width, double ridge,
                              const Features& features, std::span<const Index> rows,
                              const CentredLabels& labels, const Context& context) {
  const std::size_t rank = centres.features().instances();
  const arma::fmat targets = with_mass(labels);
  NormalEquations system = normal_equations(centres, width, features, rows, targets, context);
  system.gram += ridge * arma::conv_to<arma::mat>::from(centres.kernel(
                             centres.features(), first_numbers(rank), width, context));
  system.gram.diag() *= 1 + 3e-6;  // more than single precision has lost
  system.gram = arma::symmatu(system.gram);
  const arma::mat root = inverse_root(std::move(system.gram), context);

  Regression result{arma::conv_to<arma::fmat>::from((system.rhs * root) * root.t()),
                    arma::fmat(arma::size(targets), arma::fill::none), targets};
  std::vector<arma::fmat> panels;
  for (std::size_t first = 0, step = 1 + rank / 4; first < rank; first += step) {
    const std::size_t last = std::min(first + step, rank) - 1;
    panels.push_back(arma::conv_to<arma::fmat>::from(root.submat(0, first, last, last)));
  }
  const std::vector<std::size_t> slabs = slabs_of(labels);
  context.parallel_for(slabs.size() - 1, [&](std::size_t slab) {
    const std::size_t begin = labels.starts[slabs[slab]];
    const std::size_t end = labels.starts[slabs[slab + 1]];
    const arma::fmat kernel =
        centres.kernel(features, rows.subspan(begin, end - begin), width, context);
    result.fitted.cols(begin, end - 1) = result.coefficients * kernel;
    const arma::fmat z = triangular_product(panels, kernel);
    for (std::size_t group = slabs[slab]; group < slabs[slab + 1]; ++group) {
      const arma::span own(labels.starts[group], labels.starts[group + 1] - 1);
      result.held_out.cols(own) -= held_out_errors(targets.cols(own) - result.fitted.cols(own),
                                                   z.cols(own.a - begin, own.b - begin), context);
    }
  });
  return without_mass(std::move(result), labels);
}

}  // namespace hgl::kernels
