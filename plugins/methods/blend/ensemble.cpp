#include "ensemble.hpp"

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

#include "race.hpp"

namespace hgl::blending {
namespace {

// The more labels there are, the less a member loses when a large share of them is hidden.
constexpr std::size_t cells_for_three_folds = 500'000;
constexpr std::size_t rows_for_three_folds = 6000;
constexpr std::size_t rows_for_two_folds = 10'000;
// Scores that shrink below this share when labels are held out are what rounding left of them.
constexpr double rounding_share = 1e-5;
// Past this many cells, a member keeps the threads busy by itself and needs the memory.
constexpr std::size_t large_task = 1'500'000;

/// Puts column at[i] of `hidden`, and whether it is unreached, in the place of rows[i].
void put_held_out(const Scores& hidden, const std::vector<Index>& at,
                  const std::vector<Index>& rows, arma::mat& values,
                  std::vector<bool>& is_unreached) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    values.col(rows[i]) = hidden.values.col(at[i]);
    is_unreached[rows[i]] = std::ranges::binary_search(hidden.unreached, at[i]);
  }
}

/// A member that follows edges hears less from each row's neighbours the more is hidden.
std::size_t folds_for(const Method& method, std::size_t rows, std::size_t labels) {
  const bool uses_edges = method.traits().uses_edges;
  if (rows > rows_for_two_folds) {
    return uses_edges ? 3 : 2;
  }
  return (rows > rows_for_three_folds && !uses_edges) || rows * labels > cells_for_three_folds ? 3
                                                                                               : 5;
}

/// Gives the labelled rows their held-out scores in place of the fitted ones.
void hold_out(const Method& method, const Task& task, Fit& fit, const Context& context) {
  std::vector<bool> is_unreached(task.instances());
  for (const Index row : fit.scores.unreached) {
    is_unreached[row] = true;
  }
  const std::vector<Index> labelled = task.labelled();
  if (method.holds_out() && fit.held_out) {
    put_held_out(*fit.held_out, first_numbers(labelled.size()), labelled, fit.scores.values,
                 is_unreached);
  } else if (fit.scores.unreached.size() < task.instances()) {
    // One fold at a time and past the cache, which would keep every fold's scores.
    const Folds folds(task, folds_for(method, labelled.size(), task.labels.n_rows), context);
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      std::vector<Index> rows = folds.hidden(fold);
      std::ranges::transform(rows, rows.begin(), [&](Index place) { return labelled[place]; });
      const Fit part = method.fit(folds.task_without(fold), false, context.fork(context.seed()));
      put_held_out(part.scores, rows, rows, fit.scores.values, is_unreached);
    }
  }
  fit.held_out.reset();
  fit.scores.unreached = first_numbers(task.instances());
  std::erase_if(fit.scores.unreached, [&](Index row) { return !is_unreached[row]; });
}

}  // namespace

MemberScores member_scores(const Scores& scores, arma::vec centre, bool multiclass) {
  const arma::mat& values = scores.values;
  std::vector<Index> reached;
  std::ranges::set_difference(first_numbers(values.n_cols), scores.unreached,
                              std::back_inserter(reached));
  const double count = std::max<double>(static_cast<double>(reached.size()), 1);
  if (centre.empty()) {
    centre.zeros(values.n_rows);
    for (const Index row : reached) {
      centre += values.col(row) / count;
    }
  }
  MemberScores output{arma::fmat(arma::size(values), arma::fill::zeros), centre, 0,
                      scores.unreached};
  double squares = 0;
  arma::vec own;
  for (const Index row : reached) {
    own = (values.col(row) - centre) / 2;
    own -= multiclass ? arma::mean(own) : 0;
    squares += arma::dot(own, own);
    std::ranges::copy(own, output.scores.colptr(row));
  }
  // Constant scores leave only rounding noise.
  const double deviation = std::sqrt(squares / count / static_cast<double>(values.n_rows));
  output.deviation = deviation > 1e-9 * arma::abs(centre).max() + 1e-30 ? deviation : 0;
  return output;
}

FittedMember fit_member(const Member& member, const Task& task, bool keep_state,
                        const Context& context) {
  return member.on(task, [&](const Task& seen) -> FittedMember {
    Fit fit = member.method->fit(seen, keep_state, context);
    const double fitted = member_scores(fit.scores, {}, task.multiclass).deviation;
    if (fitted == 0) {
      return {};
    }
    hold_out(*member.method, seen, fit, context);
    MemberScores output = member_scores(fit.scores, {}, task.multiclass);
    if (output.deviation <= rounding_share * fitted) {
      return {};
    }
    return {std::move(output), std::move(fit.state)};
  });
}

void for_members(std::size_t count, const Task& task, const Context& context,
                 const std::function<void(std::size_t)>& body) {
  const bool is_large = task.labels.n_elem > large_task || task.instances() > large_task / 50;
  context.parallel_blocks(count, is_large ? count : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      context.check_cancelled();
      body(i);
    }
  });
}

Ensemble fit_members(const std::vector<Member>& members, const Task& task, std::size_t race_rows,
                     bool keep_state, const Context& context) {
  std::vector<FittedMember> answers(members.size());
  // Contexts of their own keep the members' messages in one order.
  std::vector<Context> contexts;
  std::generate_n(std::back_inserter(contexts), members.size(),
                  [&] { return context.fork(context.seed()); });
  const auto fit_some = [&](const std::vector<Index>& some) {
    for_members(some.size(), task, context, [&](std::size_t at) {
      context.progress("members", at, some.size());
      answers[some[at]] = fit_member(members[some[at]], task, keep_state, contexts[some[at]]);
    });
  };
  const Race race(members, task, race_rows, context);
  fit_some(race.exempt());
  const Race::Result result = race.run(answers, context);
  fit_some(result.winners);
  Ensemble ensemble;
  std::ranges::transform(result.losers, std::back_inserter(ensemble.losers),
                         [&](Index i) { return members[i].name(); });
  for (std::size_t i = 0; i < members.size(); ++i) {
    std::ranges::for_each(contexts[i].warnings(), [&](const auto& text) { context.warn(text); });
    std::ranges::for_each(contexts[i].notes(), [&](const auto& text) { context.note(text); });
    for (const char* phase : {"transform", "prior", "graph", "solve"}) {
      context.add_seconds(phase, contexts[i].seconds(phase));
    }
    if (answers[i].output.deviation > 0) {
      ensemble.members.push_back(members[i]);
      ensemble.outputs.push_back(std::move(answers[i].output));
      ensemble.states.push_back(std::move(answers[i].state));
    }
  }
  return ensemble;
}

}  // namespace hgl::blending
