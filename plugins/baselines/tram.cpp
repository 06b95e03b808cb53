// TRAM (Kong, Ng and Zhou 2013). After MDDM, each row is linked to its k nearest. A labelled row
// has the composition Y / |Y| and the count |Y|, and both are extended harmonically:
//
//     (D_UU − W_UU) Z = W_UL [composition, count]
//
// A row's round(count) labels of largest composition score above 0.
//
//     method: {type: tram, k: 10}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/least_squares.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::baselines {
namespace {

// Up to here a factorisation beats conjugate gradients.
constexpr std::size_t max_dense_rows = 1200;
// A faint leak from every row keeps the system definite where no label reaches. Dividing by what
// is left of a value of 1 undoes it elsewhere.
constexpr double leak = 1e-10;
constexpr double min_leak = 1e-290;

// One column a labelled row: its composition, then its count.
arma::mat compositions(const arma::mat& labels) {
  arma::mat result(labels.n_rows + 1, labels.n_cols);
  for (arma::uword i = 0; i < labels.n_cols; ++i) {
    const auto count = static_cast<double>(std::count(labels.begin_col(i), labels.end_col(i), 1.0));
    for (arma::uword label = 0; label < labels.n_rows; ++label) {
      result.at(label, i) = labels.at(label, i) > 0 ? 1 / count : 0;
    }
    result.at(labels.n_rows, i) = count;
  }
  return result;
}

// Solves x (L + diag(anchors)) = rhs, where L is the unnormalized Laplacian of the edges.
arma::mat solve_anchored(std::vector<Edge> edges, const arma::vec& anchors, const arma::mat& rhs,
                         const Context& context) {
  if (rhs.is_empty() || rhs.is_zero()) {
    return rhs;
  }
  const Laplacian laplacian(anchors.n_elem, {{std::make_shared<EdgeSet>(std::move(edges)), 1}},
                            Normalization::unnormalized);
  if (anchors.n_elem <= max_dense_rows) {
    arma::mat factor = laplacian.to_dense();
    factor.diag() += anchors;
    return solve_factored(cholesky(std::move(factor), context), rhs, context);
  }
  const Regularizer regularizer{
      {laplacian}, arma::zeros(rhs.n_rows, rhs.n_rows), arma::zeros(1, 1)};
  LinearSystem system{regularizer, 0, arma::cube(rhs.n_rows, rhs.n_cols, 1),
                      arma::cube(rhs.memptr(), rhs.n_rows, rhs.n_cols, 1)};
  system.weights.slice(0).each_row() = anchors.t();
  arma::cube x;
  if (!solve_whole(system, x, Stop{}, context).converged) {
    throw InputError("tram's linear system did not converge; a larger k makes it easier");
  }
  return x.slice(0);
}

// Fills the other columns of `values` from those of the labelled rows; out of reach they stay 0.
void extend_harmonically(arma::mat& values, const std::vector<Index>& labelled,
                         const Neighbours& neighbours, double variance, const Context& context) {
  constexpr Index fixed = std::numeric_limits<Index>::max();
  std::vector<Index> place(values.n_cols);
  for (const Index row : labelled) {
    place[row] = fixed;
  }
  Index unlabelled = 0;
  for (Index& entry : place) {
    entry = entry == fixed ? fixed : unlabelled++;
  }

  std::vector<Edge> edges;
  arma::vec anchors(unlabelled, arma::fill::value(min_leak));
  const arma::uword last = values.n_rows;
  arma::mat rhs(last + 1, unlabelled, arma::fill::zeros);
  const auto attach = [&](Index row, Index other, double weight) {
    if (place[row] == fixed) {
      return;
    }
    anchors[place[row]] += leak * weight;
    if (place[other] == fixed) {
      anchors[place[row]] += weight;
      rhs.col(place[row]).head(last) += weight * values.unsafe_col(other);
      rhs.at(last, place[row]) += weight;
    }
  };
  for (Index row = 0; row < values.n_cols; ++row) {
    for (arma::uword rank = 0; rank < neighbours.index.n_rows; ++rank) {
      const Index other = neighbours.index.at(rank, row);
      const double weight =
          std::exp(-neighbours.squared_distance.at(rank, row) / (2 * variance)) / 2;
      attach(row, other, weight);
      attach(other, row, weight);
      if (place[row] != fixed && place[other] != fixed) {
        edges.push_back({place[row], place[other], weight});
      }
    }
  }
  const arma::mat solution = solve_anchored(std::move(edges), anchors, rhs, context);
  // An iteration is exact only to its tolerance.
  const double min_left = unlabelled <= max_dense_rows ? 1e-280 : 1e-3;
  for (Index row = 0; row < values.n_cols; ++row) {
    if (place[row] != fixed && solution.at(last, place[row]) > min_left) {
      values.col(row) = solution.col(place[row]).head(last) / solution.at(last, place[row]);
    }
  }
}

// Puts 0 halfway between the last label that a row takes and the next, on a scale at which a
// labelled row scores ±1.
arma::mat scores_of_compositions(const arma::mat& values) {
  const arma::uword labels = values.n_rows - 1;
  arma::mat scores(labels, values.n_cols);
  std::vector<Index> order(labels);
  for (arma::uword i = 0; i < values.n_cols; ++i) {
    const double* share = values.colptr(i);
    const auto count = static_cast<std::size_t>(
        std::clamp(std::round(share[labels]), 0.0, static_cast<double>(labels)));
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(
        order.begin(), order.begin() + std::min<std::ptrdiff_t>(count + 1, labels), order.end(),
        [&](Index a, Index b) { return share[a] != share[b] ? share[a] > share[b] : a < b; });
    const double last_taken = count == 0 ? 1 : share[order[count - 1]];
    const double first_left = count == labels ? 0 : share[order[count]];
    const double scale = std::max(static_cast<double>(count), 1.0);
    for (std::size_t rank = 0; rank < labels; ++rank) {
      const double score = scale * (2 * share[order[rank]] - last_taken - first_left);
      scores.at(order[rank], i) = rank < count ? std::max(score, 1e-12) : std::min(score, 0.0);
    }
  }
  return scores;
}

class Tram : public Method {
 public:
  static Declaration declare() {
    return {"tram",
            "TRAM: spreads each row's label composition and label count over a neighbour graph.",
            {Parameter::integer("k", 10, "The number of neighbours.").at_least(1),
             Parameter::component("projection", Kind::transform, "mddm",
                                  "Applied to the joined views before neighbours are found.")},
            {.needs_features = true}};
  }

  explicit Tram(const Settings& settings)
      : k_(settings.integer("k")), projection_(settings.component<Transform>("projection")) {}

  Fit fit(const Task& task, bool /*keep_state*/, const Context& context) const override {
    const arma::vec fill = view_means(task.views);
    const Features joined = join_views(task.views, fill);
    const Training training(joined, task);
    if (training.rows.empty()) {
      throw InputError("tram needs at least one labelled row");
    }
    const State projection =
        projection_->fit(joined, projection_->uses_labels() ? task.labels : arma::mat(), context);
    const Features rows = projection_->apply(projection, joined, context);
    const auto neighbours = nearest_neighbours(rows, k_, Search::automatic, context);
    const double total = arma::accu(neighbours->squared_distance);
    const double variance = total > 0 ? total / static_cast<double>(neighbours->index.n_elem) : 1;

    arma::mat known = compositions(training.labels);
    const arma::vec means = arma::mean(known, 1);
    arma::mat values(known.n_rows, task.instances(), arma::fill::zeros);
    for (std::size_t i = 0; i < training.rows.size(); ++i) {
      values.col(training.rows[i]) = known.col(i) - means;
    }
    extend_harmonically(values, training.rows, *neighbours, variance, context);
    values.each_col() += means;

    Fit fit;
    fit.scores.values = scores_of_compositions(values);
    fit.state.put("fill", fill).put("projection", projection).put("rows", rows);
    fit.state.put("variance", variance).put("values", std::move(values)).put("shuffled ties", 1.0);
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  // A new row takes the weighted mean of its neighbours, as the harmonic condition asks.
  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    const Features rows = projection_->apply(
        state.nested("projection"), join_views(fresh.views, state.matrix("fill")), context);
    const Neighbours neighbours =
        nearest_neighbours(state.features("rows"), rows, k_, context, stored_ties(state));
    const arma::mat& stored = state.matrix("values");
    const double variance = state.number("variance");
    arma::mat values(stored.n_rows, rows.instances(), arma::fill::zeros);
    for (arma::uword i = 0; i < values.n_cols; ++i) {
      const double* squared = neighbours.squared_distance.colptr(i);
      double total = 0;
      for (arma::uword rank = 0; rank < neighbours.index.n_rows; ++rank) {
        const double weight = std::exp((squared[0] - squared[rank]) / (2 * variance));
        values.unsafe_col(i) += weight * stored.unsafe_col(neighbours.index.at(rank, i));
        total += weight;
      }
      values.unsafe_col(i) /= total;
    }
    return {scores_of_compositions(values)};
  }

 private:
  std::size_t k_;
  std::shared_ptr<const Transform> projection_;
};

}  // namespace
}  // namespace hgl::baselines

HGL_PLUGIN("tram", hgl::baselines::Tram)
