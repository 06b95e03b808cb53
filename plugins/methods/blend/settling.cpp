// Beliefs are sharpened and spread in turn, as in the MBO scheme (Garcia-Cardona et al. 2014),
// which moves the boundaries between classes to where edges are few. Each class is standardised at
// every pass, so that none swallows the rest, and keeps a share of where it started.
//
// That cannot move a boundary along a thin cluster, such as one of two moons. So it also starts
// from the labels spread without limit, as in Poisson learning, and keeps that if it cuts far fewer
// edges.
#include "settling.hpp"

#include <hgl/toolkit/logit.hpp>

namespace hgl::blending {
namespace {

// Classes lie in clear clusters if under this share of their neighbours are of another.
constexpr double clear_cut = 0.03;
constexpr double far_fewer = 3;
// Clusters are looked for with up to this many times the labels that are settled anyway.
constexpr double cluster_labels = 4;

/// The mean over those graphs in which a row has neighbours; with none, its own values.
arma::mat step_along(const std::vector<RowGraph>& graphs, const arma::mat& beliefs,
                     const Context& context) {
  arma::mat sums = 1e-6 * beliefs;
  for (const RowGraph& graph : graphs) {
    sums += arma::clamp(graph.neighbour_means(beliefs, context), 0, 1);
  }
  return arma::normalise(sums, 1, 0);
}

arma::mat settled(arma::mat first, const arma::mat& labels, const std::vector<RowGraph>& graphs,
                  const Context& context) {
  constexpr int passes = 10;
  constexpr int steps = 3;
  constexpr double sharpness = 4;
  constexpr double kept = 0.3;
  const arma::uvec known = arma::find(arma::max(labels, 0) > 0);
  const arma::uvec others = arma::find(arma::max(labels, 0) <= 0);
  first.each_row() -= arma::mean(first, 0);
  first.each_col() -= arma::mean(first.cols(others), 1);
  first /= std::max(arma::stddev(arma::vectorise(first.cols(others))), 1e-9);
  arma::mat margins = first;
  for (int pass = 0; pass < passes; ++pass) {
    context.check_cancelled();
    arma::mat beliefs = probabilities_of(sharpness * margins, true);
    beliefs.cols(known) = arma::clamp(labels.cols(known), 0, 1);
    for (int step = 0; step < steps; ++step) {
      beliefs = step_along(graphs, beliefs, context);
    }
    beliefs.each_col() -= arma::mean(beliefs, 1);
    beliefs.each_col() /= arma::clamp(arma::stddev(beliefs, 1, 1), 1e-3, 1);
    margins = (1 - kept) * beliefs + kept * first;
  }
  return sharpness * margins;
}

/// As margins: how much more of each class than usual arrives at a row.
arma::mat spread_far(const arma::mat& labels, const std::vector<RowGraph>& graphs,
                     const Context& context) {
  const arma::uvec known = arma::find(arma::max(labels, 0) > 0);
  arma::mat shares = arma::clamp(labels.cols(known), 0, 1);
  shares.each_col() -= arma::mean(shares, 1);
  arma::mat sources(labels.n_rows + 1, labels.n_cols, arma::fill::zeros);
  sources.cols(known) = arma::join_cols(shares, arma::ones<arma::rowvec>(known.n_elem));
  const double pull = 0.1 / static_cast<double>(labels.n_cols);
  arma::mat arrived(arma::size(sources), arma::fill::zeros);
  for (const RowGraph& graph : graphs) {
    arrived += graph.smooth(sources, pull, context);
  }
  const arma::rowvec mass = arrived.tail_rows(1);
  arrived.shed_row(labels.n_rows);
  arrived.each_row() /= arma::abs(mass) + 1e-3 * arma::mean(arma::abs(mass));
  arrived.each_col() -= arma::mean(arrived, 1);
  return arrived;
}

/// How well the best classes of some margins follow the graphs.
struct Partition {
  Partition(const arma::mat& margins, const std::vector<RowGraph>& graphs, const Context& context) {
    arma::mat chosen(arma::size(margins), arma::fill::zeros);
    for (std::size_t row = 0; row < margins.n_cols; ++row) {
      chosen(margins.col(row).index_max(), row) = 1;
    }
    around = step_along(graphs, chosen, context);
    cut =
        1 - arma::mean(arma::sum(chosen % around, 1) / arma::clamp(arma::sum(chosen, 1), 1, 1e300));
  }

  /// Whether nine in ten labelled rows lie among rows of their class. Batches make clusters too.
  bool agrees_with(const arma::mat& labels) const {
    const arma::uvec positives = arma::find(labels > 0);
    return arma::mean(around(positives)) >= 0.9;
  }

  /// The share of each class among a row's neighbours.
  arma::mat around;
  /// The share of a class's neighbours that are of another, on average: the normalized cut.
  double cut;
};

}  // namespace

std::vector<Parameter> Settling::Rule::parameters() {
  return {Parameter::integer("settle", {},
                             "With at most this many labelled rows a class, those beliefs are "
                             "first sharpened and spread in turn."),
          Parameter::term_map("clusters",
                              "With up to four times as many: graphs whose clear clusters give the "
                              "beliefs, if the labels agree with them.")};
}

Settling::Rule::Rule(const Settings& settings)
    : rows_a_class(settings.has("settle") ? settings.number("settle") : 0),
      clusters(RowGraph::bind(settings, "clusters")) {}

Settling::Settling(const Rule& rule, const Task& task, const std::vector<RowGraph>& graphs,
                   const Context& context)
    : labels_(task.labels), graphs_(graphs), context_(context) {
  const auto labelled = static_cast<double>(task.labelled().size());
  const double few = rule.rows_a_class * static_cast<double>(task.labels.n_rows);
  if (labelled > cluster_labels * few || 3 * labelled > static_cast<double>(task.instances())) {
    return;
  }
  settles_ = labelled <= few;
  for (const BoundTerm& term : rule.clusters) {
    if (const RowGraph graph({term}, task, context);
        graph.has_edges() && !graph.has_negative_edges()) {
      clustered_.push_back(graph);
    }
  }
  if (clustered_.empty()) {
    return;
  }
  spread_ = spread_far(labels_, clustered_, context);
  if (Partition(spread_, clustered_, context).cut >= clear_cut) {
    clustered_.clear();
    spread_.reset();
  }
}

arma::mat Settling::of_task(const arma::mat& first) const {
  return best_of(first, spread_, labels_);
}

arma::mat Settling::of_fold(const arma::mat& first, const arma::mat& labels) const {
  return best_of(first, clustered_.empty() ? arma::mat() : spread_far(labels, clustered_, context_),
                 labels);
}

arma::mat Settling::best_of(const arma::mat& first, const arma::mat& spread,
                            const arma::mat& labels) const {
  if (!settles_ && clustered_.empty()) {
    return first;
  }
  const arma::mat near = settled(first, labels, graphs_, context_);
  if (!clustered_.empty()) {
    arma::mat far = settled(spread, labels, clustered_, context_);
    if (const Partition clusters(far, clustered_, context_);
        clusters.agrees_with(labels) &&
        far_fewer * clusters.cut < Partition(near, clustered_, context_).cut) {
      return far;
    }
  }
  return settles_ ? near : first;
}

}  // namespace hgl::blending
