// Joins the features that say more about the labels than chance would, from all views, into one.
// With n labelled rows and r a feature's correlation with a label, the feature is multiplied by
//
//     √(Σ_labels frequency × max(r² − 4 / n, 0))
//
// If no feature is left, every row lacks the view.
//
//     stages: [{type: relevant, most: 200}]
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>

namespace hgl::stages {
namespace {

constexpr double chance_level = 4;
constexpr std::size_t most_rows_for_correlations = 20'000;

/// The squares of the factors above.
arma::vec excess_correlations(const View& view, const arma::mat& labels, std::vector<Index> rows) {
  std::erase_if(rows, [&](Index row) { return !view.has(row); });
  const Features features = view.features.select(rows);
  const arma::vec mean = features.mean();
  const arma::vec variance = features.variance();
  const auto count = static_cast<double>(rows.size());
  std::vector<std::vector<Index>> positives(labels.n_rows);
  for (Index i = 0; i < rows.size(); ++i) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      if (labels.at(label, rows[i]) > 0) {
        positives[label].push_back(i);
      }
    }
  }
  arma::vec excess(features.dimensions(), arma::fill::zeros);
  for (const std::vector<Index>& own : positives) {
    if (own.empty() || own.size() == rows.size()) {
      continue;
    }
    const double frequency = static_cast<double>(own.size()) / count;
    arma::vec sums(features.dimensions(), arma::fill::zeros);
    for (const Index i : own) {
      features.for_each(i, [&](std::size_t feature, double value) { sums[feature] += value; });
    }
    for (std::size_t j = 0; j < excess.n_elem; ++j) {
      const double covariance = sums[j] / count - frequency * mean[j];
      const double spread = variance[j] * frequency * (1 - frequency);
      if (spread > 0) {
        excess[j] +=
            frequency * std::max(covariance * covariance / spread - chance_level / count, 0.0);
      }
    }
  }
  return excess;
}

/// The features whose factor is not 0, multiplied by it.
View narrowed_view(const View& view, const arma::vec& factors) {
  const arma::uvec kept = arma::find(factors);
  if (!view.features.is_sparse()) {
    arma::mat x = view.features.dense().rows(kept);
    x.each_col() %= arma::vec(factors(kept));
    return {view.name, Features(std::move(x)), view.missing};
  }
  arma::sp_mat chooser(kept.n_elem, factors.n_elem);
  for (std::size_t i = 0; i < kept.n_elem; ++i) {
    chooser(i, kept[i]) = factors[kept[i]];
  }
  return {view.name, Features(arma::sp_mat(chooser * view.features.sparse())), view.missing};
}

class Relevant : public Stage {
 public:
  static Declaration declare() {
    return {"relevant",
            "Joins the features that go with the labels beyond chance into one view, weighted by "
            "how much.",
            {Parameter::integer("most", 1000, "The most features to keep.").at_least(1)}};
  }

  explicit Relevant(const Settings& settings) : most_(settings.integer("most")) {}

  bool uses_labels() const override { return true; }

  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    std::mt19937_64 random = context.random("relevant");
    std::vector<Index> rows = shuffled(task.labelled(), random);
    rows.resize(std::min(rows.size(), most_rows_for_correlations));
    std::ranges::sort(rows);
    arma::vec factors;
    for (const View& view : task.views) {
      context.check_cancelled();
      factors = arma::join_cols(
          factors,
          arma::vec(arma::sqrt(view.weight * excess_correlations(view, task.labels, rows))));
    }
    if (factors.n_elem > most_) {
      const arma::uvec order = arma::stable_sort_index(factors, "descend");
      factors(order.tail(factors.n_elem - most_)).zeros();
    }
    std::vector<View> views = narrowed_views(task, factors);
    // A sparse view is filled with zeros, and so stays sparse.
    arma::vec fill;
    for (const View& view : views) {
      const double share = view.features.is_sparse() ? 0 : 1;
      fill = arma::join_cols(fill, arma::vec(share * view_means({view})));
    }
    State state;
    state.put("factors", arma::mat(factors)).put("fill", arma::mat(fill));
    return {with_joined(std::move(task), views, fill), std::move(state)};
  }

  Task apply(const State& state, Task fresh, const Context& /*context*/) const override {
    const std::vector<View> views = narrowed_views(fresh, arma::vectorise(state.matrix("factors")));
    return with_joined(std::move(fresh), views, arma::vectorise(state.matrix("fill")));
  }

 private:
  static std::vector<View> narrowed_views(const Task& task, const arma::vec& factors) {
    std::vector<View> views;
    std::size_t offset = 0;
    for (const View& view : task.views) {
      const std::size_t count = view.features.dimensions();
      views.push_back(count == 0 ? view
                                 : narrowed_view(view, factors.subvec(offset, offset + count - 1)));
      offset += count;
    }
    return views;
  }

  static Task with_joined(Task task, const std::vector<View>& views, const arma::vec& fill) {
    std::vector<Index> missing = first_numbers(task.instances());
    for (const View& view : views) {
      std::erase_if(missing,
                    [&](Index row) { return view.features.dimensions() > 0 && view.has(row); });
    }
    task.views = {{"relevant", join_views(views, fill), std::move(missing)}};
    return task;
  }

  std::size_t most_;
};

}  // namespace
}  // namespace hgl::stages

HGL_PLUGIN("relevant", hgl::stages::Relevant)
