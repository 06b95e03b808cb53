#include <fmt/format.h>

#include <hgl/penalty.hpp>
#include <hgl/solver.hpp>

#include "graph/quadratic_form.hpp"
#include "problem/cells.hpp"

namespace hgl {
namespace {

struct MatrixEntry {
  std::size_t row;
  std::size_t column;
  double value;
};

std::vector<MatrixEntry> non_zero_entries(const arma::mat& matrix) {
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
  if (scores.n_rows != q.labels.n_rows || scores.n_slices != q.instances.size()) {
    throw std::logic_error(fmt::format("{}: scores for {} labels and {} views, terms for {} and {}",
                                       caller, scores.n_rows, scores.n_slices, q.labels.n_rows,
                                       q.instances.size()));
  }
}

/// One view's slice of Q F.
arma::mat apply_to_view(const Regularizer& q, const arma::cube& scores, std::size_t view,
                        const Context& context) {
  arma::mat product = q.instances[view].apply(scores.slice(view), context);
  const std::vector<MatrixEntry> label_entries = non_zero_entries(q.labels);
  const std::size_t labels = scores.n_rows;
  context.parallel_blocks(scores.n_cols, 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t instance = begin; instance < end; ++instance) {
      double* out = product.colptr(instance);
      const double* own = scores.slice_colptr(view, instance);
      for (const MatrixEntry& entry : label_entries) {
        out[entry.row] += entry.value * own[entry.column];
      }
      for (std::size_t other = 0; other < scores.n_slices; ++other) {
        const double weight = q.views.at(view, other) + (other == view ? q.ridge : 0);
        const double* in = scores.slice_colptr(other, instance);
        for (std::size_t label = 0; weight != 0 && label < labels; ++label) {
          out[label] += weight * in[label];
        }
      }
    }
  });
  return product;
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
    for (std::size_t other = 0; other < scores.n_slices; ++other) {
      const double weight = q.views.at(view, other) + (other == view ? q.ridge : 0);
      sum += weight * inner_product(own, scores.slice_colptr(other, instance), scores.n_rows);
    }
  }
  return sum;
}

double own_misfit(const Problem& problem, const arma::cube& scores, std::size_t instance) {
  const Loss& loss = *problem.loss;
  const bool covers_all = loss.covers_unknown();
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

arma::cube Regularizer::apply(const arma::cube& scores, const Context& context) const {
  check_sizes("Regularizer::apply", *this, scores);
  arma::cube product(arma::size(scores), arma::fill::none);
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    product.slice(view) = apply_to_view(*this, scores, view, context);
  }
  return product;
}

bool Problem::covers(double target) const { return target != 0 || loss->covers_unknown(); }

double Problem::objective(const arma::cube& scores, const Context& context) const {
  check_sizes("Problem::objective", regularizer, scores);
  double total = penalty_value(penalties, scores);
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    total += quadratic_form(regularizer.instances[view], scores.slice(view), context);
  }
  const std::vector<MatrixEntry> label_entries = non_zero_entries(regularizer.labels);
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
  arma::cube product = regularizer.apply(scores, context);
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    product.slice(view) += shift * scores.slice(view);
    if (!weights.empty()) {
      product.slice(view) += slice_for(weights, view) % scores.slice(view);
    }
  }
  return product;
}

}  // namespace hgl
