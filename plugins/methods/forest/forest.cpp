// Extremely randomised trees. Each learns all labels at once from about two thirds of the labelled
// groups, so the trees that never saw a row give its held-out scores. A missing view counts as
// zeros, but a row with no view gets no score. A view's weight raises its chance of being cut.
//
//     method: {type: forest, trees: 200}
#include <hgl/sampling.hpp>
#include <hgl/toolkit/training.hpp>

#include "tree.hpp"

namespace hgl::trees {
namespace {

constexpr std::size_t rows_a_block = 256;
// A leaf of many rows speaks through this many; they differ from tree to tree.
constexpr Index max_voters = 32;

void add_leaf(const Tree& tree, const Node& leaf, const arma::fmat& targets, float* sums) {
  const Index end = std::min(leaf.end, leaf.first + max_voters);
  const float share = 1 / static_cast<float>(end - leaf.first);
  for (Index at = leaf.first; at < end; ++at) {
    const float* values = targets.colptr(tree.members[at]);
    for (std::size_t label = 0; label < targets.n_rows; ++label) {
      sums[label] += share * values[label];
    }
  }
}

/// For each of `rows`, the mean over the trees for which counts(tree, place in rows) holds.
template <class Counts>
arma::fmat mean_of_trees(const std::vector<Tree>& trees, const arma::fmat& targets,
                         const std::vector<View>& views, const std::vector<Index>& rows,
                         const Counts& counts, const Context& context) {
  const ViewCells cells(views);
  arma::fmat sums(targets.n_rows, rows.size(), arma::fill::zeros);
  context.parallel_blocks(rows.size(), rows_a_block, [&](std::size_t begin, std::size_t end) {
    std::vector<float> votes(end - begin);
    for (std::size_t t = 0; t < trees.size(); ++t) {
      std::vector<std::size_t> places;
      std::vector<Index> asked;
      for (std::size_t i = begin; i < end; ++i) {
        if (counts(t, i)) {
          places.push_back(i);
          asked.push_back(rows[i]);
        }
      }
      const std::vector<Index> leaves = trees[t].leaves_of(cells, asked);
      for (std::size_t at = 0; at < leaves.size(); ++at) {
        add_leaf(trees[t], trees[t].nodes[leaves[at]], targets, sums.colptr(places[at]));
        votes[places[at] - begin] += 1;
      }
    }
    for (std::size_t i = begin; i < end; ++i) {
      sums.col(i) /= std::max(votes[i - begin], 1.0F);
    }
  });
  return sums;
}

Scores forest_scores(const std::vector<Tree>& trees, const arma::fmat& targets,
                     const arma::vec& means, const Task& task, const Context& context) {
  Scores scores{arma::conv_to<arma::mat>::from(mean_of_trees(
      trees, targets, task.views, first_numbers(task.instances()),
      [](std::size_t, std::size_t) { return true; }, context))};
  scores.values.each_col() += means;
  return scores;
}

/// Column i of the scores belongs to rows[i].
void abstain_without_views(const Task& task, const std::vector<Index>& rows, Scores& scores) {
  for (Index i = 0; i < rows.size(); ++i) {
    if (std::ranges::none_of(task.views, [&](const View& view) {
          return view.features.dimensions() > 0 && view.has(rows[i]);
        })) {
      scores.values.col(i).zeros();
      scores.unreached.push_back(i);
    }
  }
}

class Forest : public Method {
 public:
  static Declaration declare() {
    return {
        "forest",
        "Extremely randomised trees, with held-out scores from those that never saw a row.",
        {Parameter::integer("trees", "auto",
                            "How many to grow; auto is 100, or down to 20 for long sparse rows, "
                            "which are slow to cut.")
             .at_least(1)
             .at_most(10000)
             .or_auto(),
         Parameter::integer("leaf", 2, "A node with no more rows than this is not cut.")
             .at_least(1),
         Parameter::integer("rows", 2000, "The most rows that one tree learns from.").at_least(1)},
        {.takes_values = true, .needs_features = true}};
  }

  explicit Forest(const Settings& settings)
      : tree_count_(settings.number_or_auto("trees")),
        leaf_size_(settings.integer("leaf")),
        max_rows_(settings.integer("rows")) {}

  bool holds_out() const override { return true; }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    const std::vector<Index> labelled = task.labelled();
    const CentredLabels labels(task, labelled);
    Fit fit;
    if (labelled.empty() || std::ranges::all_of(task.views, [](const View& view) {
          return view.features.dimensions() == 0;
        })) {
      fit.scores = nothing_known(task.labels.n_rows, task.instances());
      fit.held_out = nothing_known(task.labels.n_rows, labelled.size());
      return fit;
    }
    std::vector<Tree> trees(trees_for(task, labelled.size()));
    std::vector<std::vector<bool>> is_unseen(trees.size());
    context.parallel_for(trees.size(), [&](std::size_t t) {
      std::mt19937_64 random = context.random("forest", t);
      trees[t] = grow_tree(task.views, labels.rows, labels.targets,
                           draw_bag(labels, is_unseen[t], random), leaf_size_, random);
    });
    fit.scores = forest_scores(trees, labels.targets, labels.means, task, context);

    arma::fmat hidden = mean_of_trees(
        trees, labels.targets, task.views, labels.rows,
        [&](std::size_t t, std::size_t place) -> bool { return is_unseen[t][place]; }, context);
    labels.recentre(hidden, arma::frowvec(hidden.n_cols, arma::fill::ones));
    fit.held_out = Scores{arma::mat(arma::size(hidden))};
    for (std::size_t place = 0; place < hidden.n_cols; ++place) {
      const auto at = std::ranges::lower_bound(labelled, labels.rows[place]) - labelled.begin();
      std::transform(labels.means.begin(), labels.means.end(), hidden.colptr(place),
                     fit.held_out->values.colptr(at), std::plus<>());
    }
    abstain_without_views(task, first_numbers(task.instances()), fit.scores);
    abstain_without_views(task, labelled, *fit.held_out);
    if (keep_state) {
      fit.state.put("targets", arma::conv_to<arma::mat>::from(labels.targets))
          .put("means", arma::mat(labels.means))
          .put("abstains", 1.0);
      for (std::size_t t = 0; t < trees.size(); ++t) {
        fit.state.put(std::to_string(t), trees[t].to_state());
      }
    }
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    if (!state.has("targets")) {
      return nothing_known(fresh.labels.n_rows, fresh.instances());
    }
    const arma::fmat targets = arma::conv_to<arma::fmat>::from(state.matrix("targets"));
    std::vector<Tree> trees;
    for (std::size_t t = 0; state.has(std::to_string(t)); ++t) {
      trees.push_back(
          Tree::from_state(state.nested(std::to_string(t)), fresh.views, targets.n_cols));
    }
    Scores scores =
        forest_scores(trees, targets, arma::vectorise(state.matrix("means")), fresh, context);
    if (state.has("abstains")) {
      abstain_without_views(fresh, first_numbers(fresh.instances()), scores);
    }
    return scores;
  }

 private:
  std::size_t trees_for(const Task& task, std::size_t labelled) const {
    constexpr double values_for_all_trees = 2e7;
    double stored = 0;
    for (const View& view : task.views) {
      stored +=
          view.features.is_sparse() ? static_cast<double>(view.features.sparse().n_nonzero) : 0;
    }
    stored *=
        static_cast<double>(std::min(labelled, max_rows_)) / static_cast<double>(task.instances());
    return static_cast<std::size_t>(
        tree_count_.value_or(std::clamp(values_for_all_trees / (stored + 1), 20.0, 100.0)));
  }

  /// Places in the labels' rows. `is_unseen` marks the rows of the groups that were not drawn.
  std::vector<Index> draw_bag(const CentredLabels& labels, std::vector<bool>& is_unseen,
                              std::mt19937_64& random) const {
    is_unseen.assign(labels.rows.size(), true);
    const std::size_t groups = std::clamp<std::size_t>(2 * labels.groups() / 3, 1, max_rows_);
    std::vector<Index> bag;
    for (const Index group : shuffled_start(labels.groups(), groups, std::mt19937_64(random()))) {
      for (auto place = static_cast<Index>(labels.starts[group]); place < labels.starts[group + 1];
           ++place) {
        is_unseen[place] = false;
        bag.push_back(place);
      }
    }
    bag = shuffled(std::move(bag), random);
    bag.resize(std::min(bag.size(), max_rows_));
    return bag;
  }

  std::optional<double> tree_count_;
  std::size_t leaf_size_;
  std::size_t max_rows_;
};

}  // namespace
}  // namespace hgl::trees

HGL_PLUGIN("forest", hgl::trees::Forest)
