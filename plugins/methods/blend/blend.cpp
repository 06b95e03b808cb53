// Lets each member score the rows on its own, and learns one weight a member from the scores that
// labelled rows got while they were held out. A member that knows nothing of a row adds nothing.
// The result is a probability p, and the score is 2p − 1. A labelled row keeps its held-out scores.
//
//     method:
//       type: blend
//       each_view: {linear: ridge}
//       members: {graph: l2f}
#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

#include "cells_round.hpp"
#include "importance.hpp"
#include "neighbours_round.hpp"
#include "values.hpp"

namespace hgl::blending {
namespace {

constexpr std::size_t max_weight_cells = 300'000;
constexpr std::size_t max_importance_cells = 50'000;
// The neighbours round does not fit a member again for less than this share of the top weight.
constexpr double min_refitted_share = 0.1;

/// The first round's margins, with the weights as they are, once more labels are hidden.
arma::mat refitted_margins(const Ensemble& ensemble, const Stack& stack, const Task& task,
                           const Context& context) {
  const arma::vec shares = arma::normalise(stack.influences(), 1);
  const std::vector<Index> labelled = task.labelled();
  std::vector<arma::fmat> outputs(ensemble.members.size());
  for_members(outputs.size(), task, context, [&](std::size_t i) {
    if (shares[i] >= min_refitted_share * shares.max()) {
      const Member& member = ensemble.members[i];
      Fit fit = member.on(task, [&](const Task& seen) {
        return member.method->fit(seen, false, context.fork(context.seed()));
      });
      // Scores that saw their own labels are larger, and would shrink all the others below.
      std::vector<Index> skipped;
      std::ranges::set_union(fit.scores.unreached, labelled, std::back_inserter(skipped));
      fit.scores.unreached = std::move(skipped);
      MemberScores output = member_scores(fit.scores, {}, task.multiclass);
      // Its settings may have come out differently, and with them the size of its scores.
      const double ratio =
          output.deviation > 0 ? ensemble.outputs[i].deviation / output.deviation : 0;
      outputs[i] = output.scores * static_cast<float>(ratio);
    }
  });
  arma::mat margins = stack.blank_margins(task.instances());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].empty()) {
      stack.add(i, outputs[i], margins, context);
    }
  }
  return margins;
}

/// Counts, over the members, those that know nothing of a row.
class Abstentions {
 public:
  explicit Abstentions(std::size_t rows) : counts_(rows) {}

  void add(const MemberScores& output) {
    ++members_;
    for (const Index row : output.unreached) {
      ++counts_[row];
    }
  }

  /// The rows with no known label about which no member says anything.
  std::vector<Index> unreached(const arma::mat& labels) const {
    std::vector<Index> rows = first_numbers(counts_.size());
    std::erase_if(rows,
                  [&](Index row) { return counts_[row] < members_ || !labels.col(row).is_zero(); });
    return rows;
  }

 private:
  std::vector<std::size_t> counts_;
  std::size_t members_ = 0;
};

/// For each label, +1 or −1 if all its known cells are that, and else 0. With none known, −1.
arma::mat constant_signs(const arma::mat& labels) {
  arma::mat signs = arma::max(labels, 1);
  const arma::vec lowest = arma::min(labels, 1);
  for (std::size_t label = 0; label < signs.n_elem; ++label) {
    signs[label] = signs[label] > 0 ? std::min(lowest[label], 0.0) + 1 : -1;
  }
  return signs;
}

/// A label that was always true ranks first in every row, and one that never was ranks last.
void rank_constants(const arma::mat& signs, const arma::mat& usual, arma::mat& margins) {
  const arma::uvec constant = arma::find(signs);
  const arma::uvec varying = arma::find(signs == 0);
  for (std::size_t row = 0; row < margins.n_cols && !constant.empty(); ++row) {
    arma::vec own = margins.unsafe_col(row);
    own.clamp(-29, 29);  // within what probabilities tell apart
    const double highest = varying.empty() ? -1 : own(varying).max();
    const double lowest = varying.empty() ? 1 : own(varying).min();
    for (const arma::uword label : constant) {
      own(label) = signs[label] > 0 ? std::max(usual(label), highest + 0.5)
                                    : std::min(usual(label), lowest - 0.5);
    }
  }
}

Scores scores_from(arma::mat margins, const State& constants, bool multiclass) {
  if (!multiclass) {
    rank_constants(constants.matrix("signs"), constants.matrix("usual"), margins);
  }
  Scores scores;
  scores.probabilities = probabilities_of(std::move(margins), multiclass);
  scores.values = 2 * scores.probabilities - 1;
  return scores;
}

Value weights_table(const Ensemble& ensemble, const Stack& stack,
                    const NeighboursRound::Result& round) {
  std::vector<std::pair<std::string, double>> rows;
  for (std::size_t i = 0; i < ensemble.members.size(); ++i) {
    rows.emplace_back(ensemble.members[i].name(), round.first_weight * stack.influences()[i]);
  }
  for (const std::string& name : ensemble.losers) {
    rows.emplace_back(name, 0);
  }
  rows.insert(rows.end(), round.influences.begin(), round.influences.end());
  std::ranges::stable_sort(rows, std::greater<>(), &std::pair<std::string, double>::second);
  double total = 0;
  for (const auto& row : rows) {
    total += row.second;
  }
  Value table = Value::map();
  for (auto& [name, influence] : rows) {
    while (table.find(name) != nullptr) {
      name += "'";
    }
    table.set(name, total > 0 ? influence / total : 0);
  }
  return table;
}

class Blend : public Method {
 public:
  static Declaration declare() {
    std::vector<Parameter> parameters = MemberSpecs::parameters();
    parameters.insert(
        parameters.begin(),
        Parameter::components("prepare", Kind::stage,
                              "Stages that run once, on all labels, before the members. "
                              "They should choose little, as they are not held out."));
    parameters.push_back(
        Parameter::term_map("neighbours",
                            "For classes and values: graphs in which the neighbours' "
                            "beliefs get a say, in a second round."));
    std::ranges::copy(Settling::Rule::parameters(), std::back_inserter(parameters));
    parameters.push_back(
        Parameter::integer(
            "race", {},
            "With four times this many labelled rows, members first run on a sample of about "
            "this size. Those that add nothing there are left out, and so are `neighbours` of the "
            "same name.")
            .at_least(1));
    std::ranges::copy(CellsRound::parameters(), std::back_inserter(parameters));
    return {"blend",
            "Weights other methods by their held-out scores, and gives probabilities.",
            parameters,
            {.gives_probabilities = true}};
  }

  explicit Blend(const Settings& settings)
      : stages_(settings.components<Stage>("prepare")),
        specs_(settings),
        neighbours_(RowGraph::bind(settings, "neighbours"), Settling::Rule(settings)),
        cells_(settings),
        race_rows_(settings.has("race") ? settings.integer("race") : 0) {}

  bool holds_out() const override { return true; }

  Traits traits() const override {
    Traits own = Method::traits();
    const auto takes_values = [](const auto& part) { return part->traits().takes_values; };
    own.takes_values = std::ranges::all_of(stages_, takes_values) && specs_.any_takes_values();
    return own;
  }

  Fit fit(const Task& given, bool keep_state, const Context& context) const override {
    if (given.continuous) {
      return fit_each_value(given, [&](const Task& one, State& state) {
        const Task task = prepared(one, keep_state, state, context);
        return fit_value(specs_.members_for(task, one.views), neighbours_.terms(), task, keep_state,
                         context);
      });
    }
    Fit fit;
    const Task task = prepared(given, keep_state, fit.state, context);
    Ensemble ensemble =
        fit_members(specs_.members_for(task, given.views), task, race_rows_, keep_state, context);
    const arma::vec rates = label_rates(task.labels, task.multiclass);
    const Stack stack = weigh(ensemble, task, rates, fit.results, context);

    arma::mat margins = stack.blank_margins(task.instances());
    Abstentions abstentions(task.instances());
    for (std::size_t i = 0; i < ensemble.members.size(); ++i) {
      stack.add(i, ensemble.outputs[i].scores, margins, context);
      abstentions.add(ensemble.outputs[i]);
      ensemble.outputs[i].scores.reset();
    }
    stack.cross_fit(margins);
    arma::mat signs = constant_signs(task.labels);
    signs.replace(-1, cells_.has_members_for(task) ? 0 : -1);
    const State constants =
        State().put("signs", std::move(signs)).put("usual", arma::mat(margins_of(rates, false)));
    NeighboursRound::Result round;
    if (task.multiclass && !ensemble.members.empty()) {
      const auto refit = [&](const Task& fold) {
        return refitted_margins(ensemble, stack, fold, context);
      };
      round = neighbours_.fit(task, ensemble.losers, refit, keep_state, margins, context);
    }
    fit.held_out = scores_from(columns_of(margins, task.labelled()), constants, task.multiclass);
    State cells_round = cells_.fit(task, keep_state, margins, context);
    fit.scores = scores_from(std::move(margins), constants, task.multiclass);
    fit.scores.unreached = abstentions.unreached(task.labels);
    fit.results.set("weights", weights_table(ensemble, stack, round));
    if (keep_state) {
      fit.state.put("members", remember_members(ensemble, stack))
          .put("stack", stack.to_state())
          .put("constants", constants)
          .put("neighbours", std::move(round.state))
          .put("labels", std::move(cells_round));
    }
    return fit;
  }

  std::optional<std::string> cannot_predict() const override {
    return Component::cannot_predict();  // NOLINT(bugprone-parent-virtual-call): that of its parts
  }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    if (fresh.continuous) {
      return predict_each_value(state, fresh, [&](const State& own, const Task& one) {
        const auto recall = [&](const State& member) { return specs_.recall(member, one.views); };
        return predict_value(recall, neighbours_.terms(), own.nested("value"),
                             prepared_alike(own, one, context), context);
      });
    }
    Task task = prepared_alike(state, fresh, context);
    const Stack stack(state.nested("stack"), task.multiclass);
    arma::mat margins = stack.blank_margins(task.instances());
    Abstentions abstentions(task.instances());
    EvidencePool evidence;
    const State& members = state.nested("members");
    for (std::size_t i = 0; i < members.items().size(); ++i) {
      const State& own = members.nested(std::to_string(i));
      const Member member = specs_.recall(own, fresh.views);
      Scores scores = member.on(task, [&](const Task& seen) {
        return member.method->predict(own.nested("state"), seen, context);
      });
      const MemberScores output =
          member_scores(scores, arma::vectorise(own.matrix("centre")), task.multiclass);
      stack.add(i, output.scores, margins, context);
      abstentions.add(output);
      evidence.add(scores.evidence, own.number("influence"), member.source);
    }
    neighbours_.apply(state.nested("neighbours"), task, margins, evidence, context);
    task.labels = fresh.labels;
    cells_.apply(state.nested("labels"), task, margins, context);
    Scores scores = scores_from(std::move(margins), state.nested("constants"), task.multiclass);
    scores.unreached = abstentions.unreached(fresh.labels);
    scores.evidence = evidence.pooled();
    return scores;
  }

 private:
  Task prepared(Task task, bool keep_state, State& state, const Context& context) const {
    const std::vector<Index> labelled = task.labelled();
    if (std::ranges::all_of(labelled, [&](Index row) {
          return task.groups.empty() ? row == labelled[0]
                                     : task.groups[row] == task.groups[labelled[0]];
        })) {
      throw InputError(
          std::string(
              "blend learns its weights by holding labels out, so it needs at least 2 labelled ") +
          (task.groups.empty() ? "rows" : "groups"));
    }
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      Staged staged = stages_[i]->fit(std::move(task), keep_state, context);
      task = std::move(staged.task);
      state.put("stage " + std::to_string(i), keep_state ? std::move(staged.state) : State());
    }
    return task;
  }

  /// The weights are those of members that saw none of a row's labels, so neither do they here.
  Task prepared_alike(const State& state, const Task& fresh, const Context& context) const {
    Task task = fresh.without_labels();
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      task =
          stages_[i]->apply(state.nested("stage " + std::to_string(i)), std::move(task), context);
    }
    return task;
  }

  static Stack weigh(const Ensemble& ensemble, const Task& task, const arma::vec& rates,
                     Value& results, const Context& context) {
    const arma::mat labels = instructive_labels(task);
    const auto cells = [&](std::size_t most) {
      return cells_for_weights(labels, task.multiclass, ensemble.outputs, rates, most, context);
    };
    if (const Value table = importance_table(ensemble.members, ensemble.outputs,
                                             cells(max_importance_cells), rates, context);
        !table.is_null()) {
      results.set("importance", table);
    }
    return {ensemble.members,
            ensemble.outputs,
            first_numbers(ensemble.members.size()),
            cells(max_weight_cells),
            rates,
            context,
            weight_folds(task, context)};
  }

  static State remember_members(const Ensemble& ensemble, const Stack& stack) {
    State members;
    for (std::size_t i = 0; i < ensemble.members.size(); ++i) {
      members.put(std::to_string(i), MemberSpecs::remember(ensemble.members[i])
                                         .put("state", ensemble.states[i])
                                         .put("centre", arma::mat(ensemble.outputs[i].centre))
                                         .put("influence", stack.influences()[i]));
    }
    return members;
  }

  std::vector<std::shared_ptr<const Stage>> stages_;
  MemberSpecs specs_;
  NeighboursRound neighbours_;
  CellsRound cells_;
  std::size_t race_rows_;
};

}  // namespace
}  // namespace hgl::blending

HGL_PLUGIN("blend", hgl::blending::Blend)
