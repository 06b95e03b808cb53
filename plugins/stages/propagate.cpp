// Makes a view of the joined features X, smoothed over the edges of some terms. From Z = X, each
// step takes
//
//     Z ← pull X + (1 − pull) Z (I − L)
//
// and at the end each row gets length 1. Z is dense, so wide features are first hashed into fewer.
// With no edges or no features, every row lacks the view.
//
//     stages: [{type: propagate, terms: {groups: {edges: [hyperedges]}}}]
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/row_graph.hpp>

namespace hgl::stages {
namespace {

constexpr std::size_t max_dense_cells = 30'000'000;
constexpr std::size_t min_buckets = 64;
constexpr std::size_t max_buckets = 2048;

std::size_t dimensions_of(const Task& task) {
  std::size_t count = 0;
  for (const View& view : task.views) {
    count += view.features.dimensions();
  }
  return count;
}

/// The joined views, with zeros for a missing one. Each feature goes to one bucket with a random
/// sign, which keeps inner products on average (Weinberger et al. 2009).
arma::mat in_buckets(const Task& task, std::size_t buckets, const Context& context) {
  std::mt19937_64 random = context.random("propagate");
  const std::vector<Index> order = shuffled(first_numbers(dimensions_of(task)), random);
  arma::mat x(buckets, task.instances(), arma::fill::zeros);
  std::size_t offset = 0;
  for (const View& view : task.views) {
    arma::vec factors(view.features.dimensions());
    factors.imbue([&] { return std::sqrt(view.weight) * (random() % 2 == 0 ? 1 : -1); });
    for (std::size_t row = 0; row < x.n_cols; ++row) {
      view.features.for_each(row, [&](std::size_t feature, double value) {
        x.at(order[offset + feature] % buckets, row) += factors[feature] * value;
      });
    }
    offset += factors.n_elem;
  }
  return x;
}

class Propagate : public Stage {
 public:
  static Declaration declare() {
    return {"propagate",
            "Makes a view of the features, smoothed over edges.",
            {RowGraph::terms_parameter(),
             Parameter::integer("steps", 3, "How far features travel.").at_least(1).at_most(1000),
             Parameter::number("pull", 0.3,
                               "The share of its own features that a row keeps at each step.")
                 .above(0)
                 .at_most(1),
             Parameter::flag("keep", false, "Keep the other views beside it.")}};
  }

  explicit Propagate(const Settings& settings)
      : terms_(RowGraph::bind(settings, "terms")),
        steps_(settings.integer("steps")),
        pull_(settings.number("pull")),
        keeps_(settings.flag("keep")) {
    for (const BoundTerm& term : terms_) {
      total_weight_ += term.weight;
      if (term.laplacian != Normalization::normalized) {
        settings.reject("terms", "features can be propagated only by normalized Laplacians");
      }
    }
  }

  bool uses_labels() const override {
    return std::ranges::any_of(terms_, [](const BoundTerm& term) {
      return std::ranges::any_of(
          term.sources, [](const BoundSource& bound) { return bound.source->uses_labels(); });
    });
  }

  Staged fit(Task task, bool keep_state, const Context& context) const override {
    State state;
    arma::mat z(0, task.instances());
    const bool has_features = dimensions_of(task) > 0;
    if (const RowGraph graph(has_features ? terms_ : std::vector<BoundTerm>(), task, context);
        graph.has_edges()) {
      const std::size_t buckets =
          std::clamp(max_dense_cells / task.instances(), min_buckets, max_buckets);
      const arma::mat x = in_buckets(task, std::min(buckets, dimensions_of(task)), context);
      z = x;
      for (std::size_t step = 0; step < steps_; ++step) {
        z = pull_ * x + (1 - pull_) * (z - graph.apply(z, context) / total_weight_);
      }
      if (keep_state) {
        state.put("graph", graph.remember(context)).put("smoothed", z);
      }
    }
    return {with_view(std::move(task), std::move(z)), std::move(state)};
  }

  /// A new row gets what the steps would settle on.
  Task apply(const State& state, Task fresh, const Context& context) const override {
    arma::mat z(0, fresh.instances());
    if (state.has("graph")) {
      const arma::mat& stored = state.matrix("smoothed");
      z = in_buckets(fresh, stored.n_rows, context);
      if (pull_ < 1) {
        z = NewRowGraph(terms_, state.nested("graph"), fresh, context)
                .smooth(stored, z, total_weight_ * pull_ / (1 - pull_), context);
      }
    }
    return with_view(std::move(fresh), std::move(z));
  }

 private:
  Task with_view(Task task, arma::mat z) const {
    std::vector<Index> missing;
    for (Index row = 0; row < z.n_cols; ++row) {
      if (const double length = arma::norm(z.col(row)); length > 0) {
        z.col(row) /= length;
      } else {
        missing.push_back(row);
      }
    }
    task.views.resize(keeps_ ? task.views.size() : 0);
    task.views.push_back({"propagated", Features(std::move(z)), std::move(missing)});
    return task;
  }

  std::vector<BoundTerm> terms_;
  std::size_t steps_;
  double pull_;
  bool keeps_;
  double total_weight_ = 0;
};

}  // namespace
}  // namespace hgl::stages

HGL_PLUGIN("propagate", hgl::stages::Propagate)
