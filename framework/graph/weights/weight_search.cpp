#include "graph/weights/weight_search.hpp"

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <set>

namespace hgl {
namespace {

/// Each row's squared error, once one line has been fitted from the scores to the known labels.
/// Weights change the size of scores far more than their order, and the line undoes that.
arma::vec row_errors(arma::mat scores, const arma::mat& labels, bool keeps_zero) {
  // A row's scores grow with the labels near it. With few labels, their length is all they say.
  if (scores.n_rows > 2) {
    scores = arma::normalise(scores);
  }
  const arma::uvec known = arma::find(labels);
  arma::vec x = scores(known);
  arma::vec y = labels(known);
  if (!keeps_zero) {
    x -= arma::mean(x);
    y -= arma::mean(y);
  }
  const double spread = arma::accu(arma::square(x));
  const double slope = spread > 0 ? std::max(arma::accu(x % y) / spread, 0.0) : 0;
  scores.zeros();
  scores(known) = arma::square(y - slope * x);
  return arma::sum(scores, 0).t();
}

bool clearly_lower(const arma::vec& errors, const arma::vec& than) {
  const arma::vec gains = than - errors;
  const double standard_error = arma::stddev(gains) / std::sqrt(static_cast<double>(gains.n_elem));
  return arma::mean(gains) > std::max(standard_error, 1e-3 * arma::mean(than));
}

arma::mat held_out_with(const WeightSearch& search, const arma::vec& factors, const Folds& folds,
                        const Context& context) {
  Folds::FoldScores scores(folds.size());
  const std::size_t in_turn = Folds::take_turns(folds.task()) ? scores.size() : 1;
  context.parallel_blocks(scores.size(), in_turn, [&](std::size_t begin, std::size_t end) {
    for (std::size_t fold = begin; fold < end; ++fold) {
      // A context of its own keeps the candidates' warnings from the user.
      const Context quiet = context.fork(context.seed());
      quiet.check_cancelled();
      scores[fold] = std::make_shared<Scores>(
          scores_of(search.scores_with(factors, folds.task_without(fold), quiet), folds.rows()));
    }
  });
  return folds.pool(scores).values;
}

/// The weights that move together in one pass. A trial costs a solve over all views, so many views
/// are dealt anew into a few blocks.
std::vector<std::vector<Index>> blocks_of(const WeightSearch& search, std::mt19937_64& random) {
  constexpr std::size_t max_blocks = 10;
  std::vector<Index> views = first_numbers(search.views);
  if (views.size() > max_blocks) {
    views = shuffled(std::move(views), random);
  }
  std::vector<std::vector<Index>> blocks(std::min(views.size(), max_blocks));
  for (std::size_t at = 0; at < views.size(); ++at) {
    blocks[at % blocks.size()].push_back(views[at]);
  }
  for (std::size_t other = 0; other < search.others; ++other) {
    blocks.push_back({static_cast<Index>(search.views + other)});
  }
  return blocks;
}

}  // namespace

arma::vec search_factors(const WeightSearch& search, const Task& task, const Context& context) {
  arma::vec best(search.views + search.others, arma::fill::ones);
  const std::vector<Index> labelled = task.labelled();
  std::set<Index> groups;
  for (const Index row : labelled) {
    groups.insert(task.groups.empty() ? row : task.groups[row]);
  }
  if (groups.size() < 2) {
    context.warn("too few labelled rows to hold any out, so terms and views keep their weights");
    return best;
  }
  const Folds folds(task, 5, context, "weight folds");
  const auto errors_at = [&](const arma::vec& factors) {
    return row_errors(held_out_with(search, factors, folds, context), folds.labels(),
                      search.keeps_zero);
  };
  arma::vec min_errors = errors_at(best);
  std::set<std::vector<double>> tried{{best.begin(), best.end()}};
  const auto improves = [&](const std::vector<Index>& block, double step) {
    constexpr double widest = 256;
    arma::vec factors = best;
    for (const Index weight : block) {
      factors[weight] = std::clamp(step * factors[weight], 1 / widest, widest);
    }
    if (!tried.emplace(factors.begin(), factors.end()).second) {
      return false;
    }
    const arma::vec errors = errors_at(factors);
    if (!clearly_lower(errors, min_errors)) {
      return false;
    }
    best = factors;
    min_errors = errors;
    return true;
  };
  // One step at a time for each weight in turn, so that none makes up for another that is far off.
  constexpr int max_passes = 6;
  std::mt19937_64 random = context.random("weight blocks");
  for (const double step : {4.0, 2.0}) {
    bool moved = true;
    for (int pass = 0; moved && pass < (step > 2 ? max_passes : 1); ++pass) {
      moved = false;
      for (const std::vector<Index>& block : blocks_of(search, random)) {
        context.progress("learning weights", tried.size(), 0);
        moved = improves(block, 1 / step) || improves(block, step) || moved;
      }
    }
  }
  return best;
}

}  // namespace hgl
