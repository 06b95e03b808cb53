#include <fmt/format.h>

#include <hgl/penalty.hpp>
#include <hgl/solver.hpp>

#include "component/guard.hpp"
#include "graph/laplacian/laplacian_parts.hpp"
#include "graph/problem/cells.hpp"
#include "numerics/machine.hpp"

namespace hgl {
namespace {

struct MatrixEntry {
  std::size_t row;
  std::size_t column;
  double value;
};

bool has_many_labels(const Regularizer& q) {
  return q.labels.nodes() > Regularizer::max_dense_labels;
}

/// None for many labels, whose terms are applied as a graph.
std::vector<MatrixEntry> dense_label_entries(const Regularizer& q) {
  const arma::mat matrix = has_many_labels(q) ? arma::mat() : q.labels.to_dense();
  std::vector<MatrixEntry> entries;
  for (std::size_t column = 0; column < matrix.n_cols; ++column) {
    for (std::size_t row = 0; row < matrix.n_rows; ++row) {
      if (matrix.at(row, column) != 0) {
        entries.push_back({row, column, matrix.at(row, column)});
      }
    }
  }
  return entries;
}

void check_sizes(const char* caller, const Regularizer& q, const arma::cube& scores) {
  if (scores.n_rows != q.labels.nodes() || scores.n_slices != q.instances.size()) {
    throw std::logic_error(fmt::format("{}: scores for {} labels and {} views, terms for {} and {}",
                                       caller, scores.n_rows, scores.n_slices, q.labels.nodes(),
                                       q.instances.size()));
  }
}

/// The instances whose scores are turned on their side together, to meet sparse label terms.
constexpr std::size_t instances_a_turn = 16;

arma::mat turned(const arma::cube& scores, std::size_t view, std::size_t begin, std::size_t end) {
  return arma::mat(const_cast<double*>(scores.slice_colptr(view, begin)), scores.n_rows,
                   end - begin, false)
      .t();
}

/// Writes one view's slice of the system's product with the scores.
void apply_to_view(const LinearSystem& system, const arma::cube& scores, std::size_t view,
                   double* product, const Context& context) {
  const Regularizer& q = system.regularizer;
  const arma::mat smoothed = q.instances[view].apply(scores.slice(view), context);
  const std::vector<MatrixEntry> label_entries = dense_label_entries(q);
  const arma::mat* weights = system.weights.empty() ? nullptr : &slice_for(system.weights, view);
  const std::size_t labels = scores.n_rows;
  const auto add_own_terms = [&](std::size_t instance, double* out) {
    const double* own = scores.slice_colptr(view, instance);
    for (const MatrixEntry& entry : label_entries) {
      out[entry.row] += entry.value * own[entry.column];
    }
    for (std::size_t other = 0; other < scores.n_slices; ++other) {
      const double weight = q.views.at(view, other) + (other == view ? q.ridge + system.shift : 0);
      const double* in = scores.slice_colptr(other, instance);
      for (std::size_t label = 0; weight != 0 && label < labels; ++label) {
        out[label] += weight * in[label];
      }
    }
    for (std::size_t label = 0; weights != nullptr && label < labels; ++label) {
      out[label] += weights->at(label, instance) * own[label];
    }
  };
  const std::size_t block = has_many_labels(q) ? instances_a_turn : 2048;
  context.parallel_blocks(scores.n_cols, block, [&](std::size_t begin, std::size_t end) {
    arma::mat out(product + begin * labels, labels, end - begin, false, true);
    if (has_many_labels(q)) {
      out = q.labels.apply(turned(scores, view, begin, end), context).t();
      out += smoothed.cols(begin, end - 1);
    } else {
      std::copy_n(smoothed.colptr(begin), out.n_elem, out.memptr());
    }
    vectorized([&] {
      for (std::size_t instance = begin; instance < end; ++instance) {
        add_own_terms(instance, out.colptr(instance - begin));
      }
    });
  });
}

/// What one instance adds to ⟨F, Q F⟩ through the label terms, the view terms and the ridge.
double own_smoothness(const Regularizer& q, const std::vector<MatrixEntry>& label_entries,
                      const arma::cube& scores, std::size_t instance) {
  double sum = 0;
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    const double* own = scores.slice_colptr(view, instance);
    for (const MatrixEntry& entry : label_entries) {
      sum += entry.value * own[entry.row] * own[entry.column];
    }
    for (std::size_t other = 0; other <= view; ++other) {
      const double weight =
          other == view ? q.views.at(view, view) + q.ridge : 2 * q.views.at(view, other);
      sum += weight * inner_product(own, scores.slice_colptr(other, instance), scores.n_rows);
    }
  }
  return sum;
}

double label_smoothness(const Laplacian& labels, const arma::cube& scores, std::size_t view,
                        const Context& context) {
  std::vector<double> sums(divide_up(scores.n_cols, instances_a_turn));
  context.parallel_blocks(scores.n_cols, instances_a_turn, [&](std::size_t begin, std::size_t end) {
    sums[begin / instances_a_turn] =
        quadratic_form(labels, turned(scores, view, begin, end), context);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double own_misfit(const Problem& problem, const arma::cube& scores, std::size_t instance) {
  const Loss& loss = *problem.loss;
  const bool covers_all = loss.traits().covers_unknown;
  const bool squared = loss.shape() == Loss::Shape::squared;  // Spares a virtual call a cell.
  const double* y = problem.targets.colptr(instance);
  double sum = 0;
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    const double* f = scores.slice_colptr(view, instance);
    for (std::size_t label = 0; label < scores.n_rows; ++label) {
      if (covers_all || problem.has_target(instance * scores.n_rows + label)) {
        sum += squared ? (f[label] - y[label]) * (f[label] - y[label])
                       : loss.value(f[label], y[label]);
      }
    }
  }
  return sum;
}

/// The scores suggest the dual point u = −2 Q F, which must be clipped to the loss's slopes. The
/// gap closes only if the clipping vanishes too, so the larger of the two measures counts.
double duality_gap(const Problem& problem, const arma::cube& scores, const arma::cube& pulled) {
  const Loss& loss = *problem.loss;
  double gap = 0;
  double objective = inner(scores, pulled);
  double objective_at_zero = 0;
  arma::cube clipped = 2 * pulled;
  for_each_covered(problem, [&](std::size_t cell, double y) {
    const auto [least, greatest] = loss.slopes(y);
    const double slope = std::clamp(-clipped[cell] / problem.gamma, least, greatest);
    const double value = loss.value(scores[cell], y);
    gap += problem.gamma * (value + loss.conjugate(slope, y) - slope * scores[cell]);
    objective += problem.gamma * value;
    objective_at_zero += problem.gamma * loss.value(0, y);
    clipped[cell] += problem.gamma * slope;
  });
  // Where the minimum is 0, a gap relative to it could never close.
  const double scale = std::max(objective, 1e-3 * objective_at_zero);
  return std::max(gap / scale, length(clipped) / gradient_at_zero(problem));
}

}  // namespace

double Loss::curvature(double /*f*/, double /*y*/) const {
  if (shape() != Shape::squared) {
    throw ComponentFault(type(), "does not define curvature()");
  }
  return 2;
}

double Loss::proximal(double /*v*/, double /*y*/, double /*step*/) const {
  throw ComponentFault(type(), "does not define proximal()");
}

std::pair<double, double> Loss::slopes(double /*y*/) const {
  throw ComponentFault(type(), "does not define slopes()");
}

double Loss::conjugate(double /*slope*/, double /*y*/) const {
  throw ComponentFault(type(), "does not define conjugate()");
}

void apply_system(const LinearSystem& system, const arma::cube& scores, double* product,
                  const Context& context) {
  check_sizes("apply", system.regularizer, scores);
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    apply_to_view(system, scores, view, product + view * scores.n_elem_slice, context);
  }
}

arma::cube Regularizer::apply(const arma::cube& scores, const Context& context) const {
  return LinearSystem{*this}.apply(scores, context);
}

double Problem::objective(const arma::cube& scores, const Context& context) const {
  check_sizes("Problem::objective", regularizer, scores);
  double total = penalty_value(penalties, scores);
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    total += quadratic_form(regularizer.instances[view], scores.slice(view), context);
    if (has_many_labels(regularizer)) {
      total += label_smoothness(regularizer.labels, scores, view, context);
    }
  }
  const std::vector<MatrixEntry> label_entries = dense_label_entries(regularizer);
  return total +
         sum_of_blocks(scores.n_cols, 1024, context, [&](std::size_t begin, std::size_t end) {
           double sum = 0;
           for (std::size_t instance = begin; instance < end; ++instance) {
             sum += own_smoothness(regularizer, label_entries, scores, instance) +
                    gamma * own_misfit(*this, scores, instance);
           }
           return sum;
         });
}

double Problem::residual(const arma::cube& scores, const Context& context) const {
  const arma::cube pulled = regularizer.apply(scores, context);
  const double at_zero = gradient_at_zero(*this);
  if (at_zero > 0 && loss->shape() == Loss::Shape::kinked) {
    return duality_gap(*this, scores, pulled);
  }
  arma::cube gradient = 2 * pulled;
  for_each_covered(*this, [&](std::size_t cell, double y) {
    gradient[cell] += gamma * loss->derivative(scores[cell], y);
  });
  return length(gradient) / (at_zero > 0 ? at_zero : 1);
}

arma::cube LinearSystem::apply(const arma::cube& scores, const Context& context) const {
  arma::cube product(arma::size(scores), arma::fill::none);
  prefer_huge_pages(product.memptr(), product.n_elem * sizeof(double));
  apply_system(*this, scores, product.memptr(), context);
  // Nothing pulls at a pinned cell, so even a solver with no preconditioner never sees its weight.
  for (std::size_t cell = 0; !weights.empty() && cell < product.n_elem; ++cell) {
    if (const double weight = weights[cell % weights.n_elem]; weight >= pinning_weight) {
      product[cell] = weight * scores[cell];
    }
  }
  return product;
}

}  // namespace hgl
