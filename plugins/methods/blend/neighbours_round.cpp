#include "neighbours_round.hpp"

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

namespace hgl::blending {
namespace {

constexpr std::size_t enough_hidden_rows = 400;
constexpr std::size_t round_folds = 5;
// A handful of rows outside the commonest class can all be wrong by luck, so they may lower a
// weight only to a share of its start.
constexpr std::size_t handful_of_rows = 8;
constexpr double handful_floor = 0.25;
constexpr double smoothing_pull = 0.1;
// Where the weights start: the first round's, then those that all graphs share out.
constexpr double first_start = 0.15;
constexpr double mean_start = 2;
constexpr double smooth_start = 1;
constexpr double round_firmness = 6;
constexpr double round_sum_firmness = 0.3;
constexpr double round_bias_firmness = 30;

/// Probabilities, or the class itself where it is known.
arma::mat beliefs_from(const arma::mat& margins, const arma::mat& labels) {
  arma::mat beliefs = probabilities_of(margins, true);
  for (std::size_t row = 0; row < labels.n_cols; ++row) {
    if (labels.col(row).max() > 0) {
      beliefs.col(row) = arma::clamp(labels.col(row), 0, 1);
    }
  }
  return beliefs;
}

/// Less a centre, and above a row of ones, which measures the mass that smoothing brings.
arma::mat above_ones(arma::mat beliefs, const arma::vec& centre) {
  beliefs.each_col() -= centre;
  return arma::join_cols(beliefs, arma::rowvec(beliefs.n_cols, arma::fill::ones));
}

/// What pass(graph) gives, but for the mass in its last row, which no negative edge may cancel.
template <class Graph, class Pass>
arma::mat with_mass(const Graph& graph, const Pass& pass) {
  arma::mat values = pass(graph);
  if (graph.has_negative_edges()) {
    values.tail_rows(1) = pass(graph.without_signs()).tail_rows(1);
  }
  return values;
}

template <class Graph>
arma::mat means_in(const Graph& graph, const arma::mat& beliefs, const Context& context) {
  return with_mass(graph, [&](const Graph& one) { return one.neighbour_means(beliefs, context); });
}

arma::mat smoothed_in(const RowGraph& graph, const arma::mat& beliefs, const Context& context) {
  return with_mass(
      graph, [&](const RowGraph& one) { return one.smooth(beliefs, smoothing_pull, context); });
}

arma::mat by_mass(const arma::mat& values) {
  arma::mat shares = values.head_rows(values.n_rows - 1);
  shares.each_row() /= arma::clamp(values.row(values.n_rows - 1), 1e-3, arma::datum::inf);
  return shares;
}

arma::mat centred_rows(arma::mat margins) {
  margins.each_row() -= arma::mean(margins, 0);
  return margins;
}

/// The rows that were hidden, and for each kind of evidence a row over all their cells.
struct HiddenEvidence {
  std::vector<Index> rows;
  arma::mat values;
};

HiddenEvidence gather_hidden(const Task& task, const std::vector<RowGraph>& graphs,
                             const arma::mat& margins, const NeighboursRound::Refit& refit,
                             const Context& context) {
  const Folds folds(task, round_folds, context);
  HiddenEvidence hidden;
  for (std::size_t fold = 0; fold < folds.size() && hidden.rows.size() < enough_hidden_rows;
       ++fold) {
    context.progress("neighbours round", fold, folds.size());
    std::vector<Index> rows = folds.hidden(fold);
    std::ranges::transform(rows, rows.begin(), [&](Index place) { return folds.rows()[place]; });
    const Task without = folds.task_without(fold);
    arma::mat beliefs = beliefs_from(refit(without), without.labels);
    beliefs = above_ones(beliefs, arma::mean(beliefs, 1));
    arma::mat values = arma::vectorise(centred_rows(columns_of(margins, rows))).t();
    for (const RowGraph& graph : graphs) {
      for (const arma::mat& all :
           {means_in(graph, beliefs, context), smoothed_in(graph, beliefs, context)}) {
        values = arma::join_cols(values, arma::vectorise(by_mass(columns_of(all, rows))).t());
      }
    }
    hidden.values = arma::join_rows(hidden.values, values);
    hidden.rows.insert(hidden.rows.end(), rows.begin(), rows.end());
  }
  return hidden;
}

/// One weight for each row of the evidence, and a bias for each class. Sets the cross-fitted
/// `margins` of the hidden rows.
LogitFit weigh_hidden(const HiddenEvidence& hidden, const Task& task, arma::mat& margins,
                      const Context& context) {
  const std::size_t count = hidden.values.n_rows;
  const double graphs = static_cast<double>(count - 1) / 2;
  arma::vec start(count);
  arma::vec sizes = arma::clamp(arma::stddev(hidden.values, 1, 1), 0.01, arma::datum::inf);
  arma::vec lowest(count, arma::fill::zeros);
  start[0] = first_start;
  sizes[0] = 1;
  for (std::size_t kind = 1; kind < count; kind += 2) {
    start[kind] = mean_start / graphs;
    start[kind + 1] = smooth_start / graphs;
    lowest[kind] = -arma::datum::inf;  // in some graphs, neighbours tend to differ
  }
  const arma::uvec class_sizes = arma::sum(columns_of(task.labels, hidden.rows) > 0, 1);
  if (arma::accu(class_sizes) - class_sizes.max() < handful_of_rows) {
    lowest = handful_floor * start;
  }
  const LogitCells cells(columns_of(instructive_labels(task), hidden.rows), true, {}, 300'000,
                         context);
  arma::mat evidence = hidden.values.cols(arma::conv_to<arma::uvec>::from(cells.places));
  evidence.each_col() /= sizes;
  const LogitPrior prior{start, precision_around(start, round_firmness, round_sum_firmness), lowest,
                         round_bias_firmness};
  LogitFit fitted = fit_logit(cells, evidence, prior, context);
  std::vector<Index> folds;
  if (const std::vector<Index> of_row = weight_folds(task, context); !of_row.empty()) {
    std::ranges::transform(hidden.rows, std::back_inserter(folds),
                           [&](Index row) { return of_row[row]; });
  }
  const arma::vec changes = cross_fitting(cells, evidence, prior, fitted, count, folds, context);
  fitted.weights /= sizes;
  margins =
      arma::reshape(fitted.weights.t() * hidden.values, cells.label_count, hidden.rows.size());
  margins.each_col() += fitted.biases;
  margins(arma::conv_to<arma::uvec>::from(cells.places)) += changes;
  return fitted;
}

}  // namespace

NeighboursRound::Result NeighboursRound::fit(const Task& task,
                                             const std::vector<std::string>& left_out,
                                             const Refit& refit, bool keep_state,
                                             arma::mat& margins, const Context& context) const {
  std::vector<RowGraph> graphs;
  std::vector<Index> used;
  for (Index term = 0; term < terms_.size(); ++term) {
    if (std::ranges::count(left_out, terms_[term].name) > 0) {
      continue;
    }
    if (const RowGraph graph({terms_[term]}, task, context); graph.has_edges()) {
      graphs.push_back(graph);
      used.push_back(term);
    }
  }
  if (graphs.empty()) {
    return {};
  }
  const Settling settling(settling_, task, graphs, context);
  const HiddenEvidence hidden = gather_hidden(
      task, graphs, margins,
      [&](const Task& fold) { return settling.of_fold(refit(fold), fold.labels); }, context);
  arma::mat in_folds;
  const LogitFit fitted = weigh_hidden(hidden, task, in_folds, context);
  const arma::vec influences = arma::abs(fitted.weights) % arma::stddev(hidden.values, 1, 1);

  Result result{{}, fitted.weights[0]};
  arma::mat beliefs = beliefs_from(settling.of_task(margins), task.labels);
  const arma::vec centre = arma::mean(beliefs, 1);
  beliefs = above_ones(std::move(beliefs), centre);
  arma::mat second = fitted.weights[0] * margins;
  second.each_col() += fitted.biases;
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    arma::mat smoothed = smoothed_in(graphs[g], beliefs, context);
    second += fitted.weights[2 * g + 1] * by_mass(means_in(graphs[g], beliefs, context));
    second += fitted.weights[2 * g + 2] * by_mass(smoothed);
    result.influences.emplace_back("neighbours in " + terms_[used[g]].name,
                                   influences[2 * g + 1] + influences[2 * g + 2]);
    if (keep_state) {
      result.state.put(
          std::to_string(g),
          State().put("graph", graphs[g].remember(context)).put("smoothed", std::move(smoothed)));
    }
  }
  // A labelled row's own label is among those beliefs, so it takes what it got in its fold, or else
  // keeps its first round.
  for (const Index row : task.labelled()) {
    second.col(row) = margins.col(row);
  }
  for (std::size_t i = 0; i < hidden.rows.size(); ++i) {
    second.col(hidden.rows[i]) = in_folds.col(i);
  }
  margins = std::move(second);
  if (keep_state) {
    result.state.put_indices("terms", used)
        .put("beliefs", std::move(beliefs))
        .put("centre", arma::mat(centre))
        .put("weights", arma::mat(fitted.weights))
        .put("biases", arma::mat(fitted.biases));
  }
  return result;
}

void NeighboursRound::apply(const State& state, const Task& fresh, arma::mat& margins,
                            EvidencePool& evidence, const Context& context) const {
  if (!state.has("terms")) {
    return;
  }
  const arma::mat& weights = state.matrix("weights");
  const arma::mat own =
      above_ones(beliefs_from(margins, fresh.labels), arma::vectorise(state.matrix("centre")));
  margins *= weights(0);
  margins.each_col() += state.matrix("biases");
  const std::vector<Index> used = state.indices("terms", terms_.size());
  for (std::size_t g = 0; g < used.size(); ++g) {
    const State& part = state.nested(std::to_string(g));
    const NewRowGraph graph({terms_[used[g]]}, part.nested("graph"), fresh, context);
    margins += weights(2 * g + 1) * by_mass(means_in(graph, state.matrix("beliefs"), context));
    evidence.add(graph.evidence(), std::abs(weights(2 * g + 1)) *
                                       arma::stddev(arma::vectorise(state.matrix("beliefs"))));
    margins += weights(2 * g + 2) * by_mass(with_mass(graph, [&](const NewRowGraph& one) {
                 return one.smooth(part.matrix("smoothed"), own, smoothing_pull, context);
               }));
  }
}

}  // namespace hgl::blending
