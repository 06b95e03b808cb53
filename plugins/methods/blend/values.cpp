#include "values.hpp"

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

#include "evidence.hpp"
#include "residuals.hpp"
#include "stack.hpp"

namespace hgl::blending {
namespace {

constexpr std::size_t value_folds = 5;
// The members are fitted again with a fold hidden, until this many rows have been.
constexpr std::size_t enough_hidden_values = 700;
// A member with less of the weight than this is not worth fitting again.
constexpr double min_kept_weight = 0.02;
// How firmly the weights keep to where they start, in rows' worth of errors.
constexpr double member_firmness = 10;
constexpr double total_firmness = 3;
constexpr double second_firmness = 30;
constexpr double hearsay_firmness = 20;

/// Each member's guess at each row, and NaN where it abstains.
arma::mat guesses_of(const std::vector<MemberScores>& outputs, std::size_t rows) {
  arma::mat guesses(outputs.size(), rows, arma::fill::value(arma::datum::nan));
  for (arma::uword i = 0; i < outputs.size(); ++i) {
    if (outputs[i].deviation > 0) {
      guesses.row(i) =
          2 * arma::conv_to<arma::rowvec>::from(outputs[i].scores) + outputs[i].centre[0];
      for (const Index row : outputs[i].unreached) {
        guesses.at(i, row) = arma::datum::nan;
      }
    }
  }
  return guesses;
}

/// A member that abstains goes along with the others, each by its `trust`. A 0 there would pull the
/// row to the mean.
arma::mat going_along(arma::mat guesses, const arma::vec& trust) {
  for (std::size_t row = 0; row < guesses.n_cols && !guesses.empty(); ++row) {
    if (arma::vec own = guesses.unsafe_col(row); own.has_nan()) {
      const arma::uvec given = arma::find_finite(own);
      own.replace(
          arma::datum::nan,
          given.empty() ? 0 : arma::dot(own(given), trust(given)) / arma::accu(trust(given)));
    }
  }
  return guesses;
}

/// Least squares under a Gaussian prior, in which the first `positive` weights are 0 or more.
struct Stacking {
  arma::vec start;
  arma::mat precision;
  std::size_t positive = 0;

  arma::vec solve(const arma::mat& gram, const arma::vec& products) const {
    const arma::mat system = gram + precision;
    const arma::vec pull = products + precision * start;
    arma::vec weights = start;
    double moved = 1;
    for (std::size_t sweep = 0; sweep < 5000 && moved > 1e-7; ++sweep) {
      moved = 0;
      for (std::size_t i = 0; i < weights.n_elem; ++i) {
        double next = weights[i] + (pull[i] - arma::dot(system.col(i), weights)) / system.at(i, i);
        next = i < positive ? std::max(next, 0.0) : next;
        moved = std::max(moved, std::abs(next - std::exchange(weights[i], next)));
      }
    }
    return weights;
  }

  /// Fits to the rows of the folds, and gives each the score from weights that never saw its fold.
  arma::vec fit(const arma::mat& evidence, const arma::rowvec& values,
                std::span<const arma::uvec> folds, arma::rowvec& held_out) const {
    std::vector<std::pair<arma::mat, arma::vec>> sums;
    arma::mat gram(arma::size(precision), arma::fill::zeros);
    arma::vec products(start.n_elem, arma::fill::zeros);
    for (const arma::uvec& rows : folds) {
      const arma::mat own = evidence.cols(rows);
      sums.emplace_back(own * own.t(), own * values(rows));
      gram += sums.back().first;
      products += sums.back().second;
    }
    const arma::vec weights = solve(gram, products);
    for (std::size_t f = 0; f < folds.size(); ++f) {
      // A lone fold is so large that no row sways the weights.
      const arma::vec own =
          folds.size() > 1 ? solve(gram - sums[f].first, products - sums[f].second) : weights;
      held_out.cols(folds[f]) = own.t() * evidence.cols(folds[f]);
    }
    return weights;
  }
};

/// `evidence` begins with the members' guesses.
Scores combined(const arma::mat& guesses, const arma::mat& evidence, const arma::vec& weights,
                const Hearsay& hearsay) {
  Scores scores{weights.t() * evidence};
  arma::mat gaps = evidence.head_rows(guesses.n_rows);
  const arma::vec shares = arma::normalise(weights.head(guesses.n_rows), 1);
  gaps.each_row() -= arma::rowvec(shares.t() * gaps);
  scores.spreads = arma::sqrt(shares.t() * arma::square(gaps)) + hearsay.unrest;
  for (Index row = 0; row < guesses.n_cols; ++row) {
    if (hearsay.mass[row] == 0 && arma::find_finite(guesses.col(row)).eval().empty()) {
      scores.unreached.push_back(row);
    }
  }
  return scores;
}

class ValueBlend {
 public:
  ValueBlend(std::vector<Member> members, const std::vector<BoundTerm>& neighbours,
             const Task& task, bool keep_state, const Context& context)
      : task_(task),
        context_(context),
        values_(task.labels),
        folds_(task, value_folds, context),
        residuals_(neighbours, task, context),
        held_out_(task.instances(), arma::fill::zeros) {
    std::erase_if(members, [](const Member& one) { return !one.method->traits().takes_values; });
    ensemble_ = fit_members(members, task, 0, keep_state, context);
    guesses_ = guesses_of(ensemble_.outputs, task.instances());
    for (std::size_t fold = 0; fold < folds_.size(); ++fold) {
      arma::uvec rows = arma::conv_to<arma::uvec>::from(folds_.hidden(fold));
      fold_rows_.push_back(rows.transform([&](arma::uword place) { return folds_.rows()[place]; }));
    }
  }

  Fit fit(bool keep_state) {
    weigh_members();
    const arma::mat first = going_along(guesses_, trust_);
    State neighbours;
    const Hearsay hearsay = residuals_.spread(values_, weights_.t() * first, context_,
                                              keep_state ? &neighbours : nullptr);
    const arma::mat evidence = arma::join_cols(first, hearsay.evidence);
    const Hearsay hidden = hearsay.evidence.empty() ? hearsay : weigh_neighbours(evidence, hearsay);
    Fit fit{combined(guesses_, evidence, weights_, hidden)};
    const arma::uvec labelled = arma::find_finite(values_);
    fit.scores.values.cols(labelled) = held_out_.cols(labelled);
    fit.results = weights_table(evidence);
    if (keep_state) {
      State members;
      for (std::size_t i = 0; i < ensemble_.members.size(); ++i) {
        members.put(std::to_string(i),
                    MemberSpecs::remember(ensemble_.members[i]).put("state", ensemble_.states[i]));
      }
      fit.state.put("members", std::move(members))
          .put("trust", arma::mat(trust_))
          .put("weights", arma::mat(weights_))
          .put("neighbours", std::move(neighbours));
    }
    return fit;
  }

 private:
  void weigh_members() {
    const std::size_t count = guesses_.n_rows;
    arma::vec start(count);
    trust_.set_size(count);
    noise_ = arma::var(arma::vec(values_(arma::find_finite(values_))));
    for (std::size_t i = 0; i < count; ++i) {
      const arma::vec errors = (guesses_.row(i) - values_).t();
      const arma::vec made = errors(arma::find_finite(errors));
      const double squares =
          (arma::dot(made, made) + 0.1) / (static_cast<double>(made.n_elem) + 0.1);
      trust_[i] = 1 / (squares * squares);
      start[i] = ensemble_.members[i].start * trust_[i];
      noise_ = std::min(noise_, squares);
    }
    noise_ += 1e-6;
    start = arma::normalise(start, 1);
    weights_ =
        Stacking{start, noise_ * precision_around(start, member_firmness, total_firmness), count}
            .fit(going_along(guesses_, trust_), values_, fold_rows_, held_out_);
  }

  /// The members' guesses once a fold is hidden as well. Those that count for little keep theirs.
  arma::mat guesses_without(std::size_t fold) const {
    const Task without = folds_.task_without(fold);
    const arma::uvec refitted = arma::find(weights_ > min_kept_weight);
    std::vector<MemberScores> outputs(refitted.n_elem);
    for_members(outputs.size(), task_, context_, [&](std::size_t i) {
      outputs[i] =
          fit_member(ensemble_.members[refitted[i]], without, false, context_.fork(context_.seed()))
              .output;
    });
    arma::mat guesses = guesses_;
    guesses.rows(refitted) = guesses_of(outputs, task_.instances());
    return going_along(std::move(guesses), trust_);
  }

  /// A neighbour's error leans against the row's own value, which its members saw, and free signs
  /// would learn that. So the weights come only from folds that the members never saw. Returns
  /// what the rows hear, each labelled one with its fold hidden.
  Hearsay weigh_neighbours(arma::mat evidence, Hearsay heard) {
    const std::size_t members = guesses_.n_rows;
    const arma::mat first = evidence.head_rows(members);
    std::size_t refitted = 0;
    for (std::size_t fold = 0, rows = 0; fold < folds_.size(); rows += fold_rows_[fold++].n_elem) {
      context_.progress("neighbours round", fold, folds_.size());
      const arma::uvec& hidden = fold_rows_[fold];
      const arma::mat guesses = rows < enough_hidden_values ? guesses_without(fold) : first;
      refitted += rows < enough_hidden_values ? 1 : 0;
      arma::rowvec values = values_;
      values(hidden).fill(arma::datum::nan);
      const Hearsay own = residuals_.spread(values, weights_.t() * guesses, context_);
      evidence.cols(hidden) = arma::join_cols(guesses.cols(hidden), own.evidence.cols(hidden));
      heard.unrest(hidden) = own.unrest(hidden);
      heard.mass(hidden) = own.mass(hidden);
    }
    arma::vec start = weights_;
    start.resize(evidence.n_rows);
    arma::mat precision = hearsay_firmness * arma::eye(start.n_elem, start.n_elem);
    precision.submat(0, 0, arma::size(members, members)) =
        precision_around(weights_, second_firmness, total_firmness);
    weights_ = Stacking{start, noise_ * precision, members}.fit(
        evidence, values_, std::span(fold_rows_).first(refitted), held_out_);
    for (const arma::uvec& rows : std::span(fold_rows_).subspan(refitted)) {
      held_out_.cols(rows) = weights_.t() * evidence.cols(rows);
    }
    return heard;
  }

  /// How far each member and each edge set moves the scores, as shares.
  Value weights_table(const arma::mat& evidence) const {
    std::vector<std::string> names;
    std::vector<double> moves;
    std::size_t next = 0;
    const auto add = [&](std::string name, std::size_t count) {
      while (std::ranges::count(names, name) > 0) {
        name += "'";
      }
      names.push_back(std::move(name));
      const arma::span own(next, next + count - 1);
      moves.push_back(arma::stddev(arma::rowvec(weights_(own).t() * evidence.rows(own))));
      next += count;
    };
    std::ranges::for_each(ensemble_.members, [&](const Member& member) { add(member.name(), 1); });
    std::ranges::for_each(residuals_.names(), [&](const auto& name) { add(name, Hearsay::kinds); });
    const arma::vec shares = arma::normalise(arma::vec(moves), 1);
    Value table = Value::map();
    for (const arma::uword i : arma::uvec(arma::stable_sort_index(shares, "descend"))) {
      table.set(names[i], shares[i]);
    }
    return table;
  }

  const Task& task_;
  const Context& context_;
  arma::rowvec values_;
  Folds folds_;
  std::vector<arma::uvec> fold_rows_;
  Residuals residuals_;
  Ensemble ensemble_;
  arma::mat guesses_;
  arma::vec trust_;
  /// The best member's mean squared error.
  double noise_ = 1;
  /// Of the members and, after the second round, of the hearsay.
  arma::vec weights_;
  arma::rowvec held_out_;
};

Task task_of_value(const Task& task, std::size_t target) {
  if (task.labels.n_rows == 1) {
    return task;
  }
  Task one = task;
  one.labels = task.labels.row(target);
  one.label_names = {task.label_names.empty() ? "" : task.label_names[target]};
  one.label_views.clear();
  one.label_hyperedges.clear();
  one.label_graphs.clear();
  one.origin.reset();
  return one;
}

/// A row is unreached if it is for every value.
void append_value(const Scores& one, Scores& all) {
  std::erase_if(all.unreached,
                [&](Index row) { return !std::ranges::binary_search(one.unreached, row); });
  all.unreached = all.values.empty() ? one.unreached : all.unreached;
  all.values = arma::join_cols(all.values, one.values);
  all.spreads = arma::join_cols(all.spreads, one.spreads);
}

}  // namespace

Fit fit_value(std::vector<Member> members, const std::vector<BoundTerm>& neighbours,
              const Task& task, bool keep_state, const Context& context) {
  return ValueBlend(std::move(members), neighbours, task, keep_state, context).fit(keep_state);
}

Scores predict_value(const std::function<Member(const State&)>& recall,
                     const std::vector<BoundTerm>& neighbours, const State& state,
                     const Task& fresh, const Context& context) {
  const State& members = state.nested("members");
  const arma::vec weights = arma::vectorise(state.matrix("weights"));
  arma::mat guesses(members.items().size(), fresh.instances());
  EvidencePool evidence;
  for (std::size_t i = 0; i < guesses.n_rows; ++i) {
    const State& own = members.nested(std::to_string(i));
    const Member member = recall(own);
    Scores scores = member.on(fresh, [&](const Task& seen) {
      return member.method->predict(own.nested("state"), seen, context);
    });
    scores.values(arma::conv_to<arma::uvec>::from(scores.unreached)).fill(arma::datum::nan);
    guesses.row(i) = scores.values;
    evidence.add(scores.evidence, weights(i), member.source);
  }
  const Hearsay hearsay = Residuals::reach(neighbours, state.nested("neighbours"), fresh, context);
  const arma::mat first = going_along(guesses, arma::vectorise(state.matrix("trust")));
  Scores scores = combined(guesses, arma::join_cols(first, hearsay.evidence), weights, hearsay);
  scores.evidence = evidence.pooled();
  return scores;
}

Fit fit_each_value(const Task& task, const std::function<Fit(const Task&, State&)>& work) {
  Fit fit;
  for (std::size_t target = 0; target < task.labels.n_rows; ++target) {
    State state;
    Fit one = work(task_of_value(task, target), state);
    append_value(one.scores, fit.scores);
    fit.state.put(std::to_string(target), state.put("value", std::move(one.state)));
    const bool is_named = task.labels.n_rows > 1 && target < task.label_names.size();
    fit.results.set(is_named ? "weights for " + task.label_names[target] : "weights", one.results);
  }
  fit.held_out = scores_of(fit.scores, task.labelled());
  return fit;
}

Scores predict_each_value(const State& state, const Task& fresh,
                          const std::function<Scores(const State&, const Task&)>& work) {
  Scores scores;
  EvidencePool evidence;
  for (std::size_t target = 0; target < fresh.labels.n_rows; ++target) {
    Scores one = work(state.nested(std::to_string(target)), task_of_value(fresh, target));
    append_value(one, scores);
    evidence.add(one.evidence, 1);
  }
  scores.evidence = evidence.pooled();
  return scores;
}

}  // namespace hgl::blending
