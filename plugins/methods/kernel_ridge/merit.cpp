// Scales each view in the way that suits the labels best, gives it a total variance of 1, and
// multiplies its weight by the square of its merit: the cosine between the labels and the
// leave-one-out scores of kernel ridge on that view. With few labels the merits stay near their
// mean.
//
//     stages: [{type: merit, scalings: [autoscale, roots]}]
#include "self_tuned.hpp"

namespace hgl::kernels {
namespace {

constexpr double min_merit = 0.02;
// A view's own merit counts half when this many of its rows are labelled.
constexpr double rows_for_trust = 20;

/// The features of the rows that have a view, scaled, with zero columns for the others.
Features spread_out(const Features& present, double scale, const View& view) {
  const std::size_t count = view.features.instances();
  const std::vector<Index> rows = view.present();
  if (!present.is_sparse()) {
    arma::mat all(present.dimensions(), count, arma::fill::zeros);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      all.col(rows[i]) = scale * present.dense().col(i);
    }
    return Features(std::move(all));
  }
  const arma::sp_mat& x = present.sparse();
  arma::uvec sizes(count + 1, arma::fill::zeros);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sizes[rows[i] + 1] = x.col_ptrs[i + 1] - x.col_ptrs[i];
  }
  return Features(
      arma::sp_mat(arma::uvec(x.row_indices, x.n_nonzero), arma::uvec(arma::cumsum(sizes)),
                   arma::vec(scale * arma::vec(x.values, x.n_nonzero)), x.n_rows, count));
}

}  // namespace

Declaration Merit::declare() {
  return {"merit",
          "Scales each view, and weights it by how well it predicts held-out labels.",
          {scalings_parameter()},
          {.takes_values = true}};
}

Staged Merit::fit(Task task, bool /*keep_state*/, const Context& context) const {
  std::vector<State> states(task.views.size());
  arma::vec merits(task.views.size(), arma::fill::zeros);
  arma::vec rows(task.views.size(), arma::fill::zeros);
  for (std::size_t v = 0; v < task.views.size(); ++v) {
    View& view = task.views[v];
    const std::vector<Index> present = view.present();
    if (view.features.dimensions() == 0 || present.empty()) {
      continue;
    }
    const Scaled scaled = choose_scaling(view.is_similarity ? Scalings() : scalings_,
                                         view.features.select(present), present, task, context);
    if (!view.is_similarity) {
      const double unit = typical_squared_distance(scaled.features, context);
      const double scale = unit > 0 ? std::sqrt(2 / unit) : 1;
      view.features = spread_out(scaled.features, scale, view);
      states[v].put("scaling", scaled.state).put("scale", scale);
    }
    merits[v] = std::max(scaled.merit, 0.0);
    rows[v] = static_cast<double>(labelled_among(present, task).size());
  }
  const double mean = arma::dot(merits, rows) / std::max(arma::accu(rows), 1.0);
  merits = (rows % merits + rows_for_trust * mean) / (rows + rows_for_trust);
  merits = arma::clamp(merits, min_merit, 1) / std::max(merits.max(), min_merit);
  State state;
  for (std::size_t v = 0; v < task.views.size(); ++v) {
    task.views[v].weight *= merits[v] * merits[v];
    state.put(std::to_string(v), states[v].put("weight", merits[v] * merits[v]));
  }
  return {std::move(task), std::move(state)};
}

Task Merit::apply(const State& state, Task fresh, const Context& context) const {
  for (std::size_t v = 0; v < fresh.views.size(); ++v) {
    View& view = fresh.views[v];
    const State& own = state.nested(std::to_string(v));
    view.weight *= own.number("weight");
    if (own.has("scale")) {
      // A view that every row lacks still needs its new width.
      const std::vector<Index> present = view.present();
      const Features given = present.empty() ? view.features : view.features.select(present);
      const Features scaled = apply_scaling(scalings_, own.nested("scaling"), given, context);
      view.features =
          spread_out(present.empty() ? scaled.select({}) : scaled, own.number("scale"), view);
    }
  }
  return fresh;
}

}  // namespace hgl::kernels
