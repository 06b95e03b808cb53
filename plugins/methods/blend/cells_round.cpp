#include "cells_round.hpp"

#include <hgl/toolkit/logit.hpp>
#include <hgl/toolkit/pairs.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "label_errors.hpp"

namespace hgl::blending {
namespace {

constexpr std::size_t cells_a_block = 100'000;

/// Where the state keeps the weights for the cells of a label with none known.
constexpr std::array<std::pair<Unknown, const char*>, 2> new_label_cases{
    {{Unknown::label, "new label"}, {Unknown::label_and_row, "new label and row"}}};

bool is_partly_labelled(const arma::mat& labels, std::size_t row) {
  const auto unknown = std::count(labels.begin_col(row), labels.end_col(row), 0.0);
  return unknown > 0 && static_cast<std::size_t>(unknown) < labels.n_rows;
}

bool has_partly_labelled_rows(const arma::mat& labels) {
  return std::ranges::any_of(first_numbers(labels.n_cols),
                             [&](Index row) { return is_partly_labelled(labels, row); });
}

std::size_t evidence_size(const CellOutputs& outputs) { return Hints::kinds + 2 * outputs.size(); }

/// Without hints, only their constant is left. Each output enters by two logarithms, of which one
/// tells small values apart.
void write_evidence(const Hints* hints, const CellOutputs& outputs, std::size_t label,
                    std::size_t row, double* evidence) {
  evidence = std::ranges::copy(hints != nullptr ? hints->evidence(label)
                                                : arma::vec::fixed<Hints::kinds>{0, 0, 0, 0, 1},
                               evidence)
                 .out;
  for (const arma::fmat& output : outputs) {
    const double value = output.at(label, row);
    *evidence++ = std::log(1 + value / 0.1);
    *evidence++ = std::log(1 + value / 0.005);
  }
}

Task task_of_cells(const arma::mat& evidence) {
  return {{{"evidence", Features(evidence)}}, arma::zeros(1, evidence.n_cols), {"cell"}};
}

/// The evidence of the trees: their log-odds.
arma::mat tree_evidence(const Scores& scores) {
  const arma::mat p = arma::clamp((scores.values + 1) / 2, 0, 1);
  return arma::log((p + 0.01) / (1.01 - p));
}

/// Learns from the known cells of a sample of rows how to weigh evidence.
class CellJudge {
 public:
  CellJudge(const Task& task, const ErrorModel& errors, const Method* trees, const Context& context)
      : task_(task), errors_(errors), trees_(trees), context_(context) {}

  /// Adds the weights to `state`.
  State fit(Unknown unknown, const CellFolds& folds, const CellOutputs& outputs,
            State state) const {
    const std::vector<Index>& rows = errors_.rows();
    arma::mat labels = columns_of(task_.labels, rows);
    for (std::size_t place = 0; place < labels.n_elem; ++place) {
      labels[place] *= folds.judges(place % labels.n_rows, rows[place / labels.n_rows]) ? 1 : 0;
    }
    const std::size_t positives = arma::accu(labels > 0);
    const std::size_t most =
        outputs.empty() ? 300'000 : std::clamp<std::size_t>(10 * positives, 5000, 100'000);
    const LogitCells cells(labels, false, {}, most, context_);
    arma::mat evidence(evidence_size(outputs), cells.places.size());
    for (std::size_t cell = 0; cell < evidence.n_cols; ++cell) {
      const std::size_t at = cells.places[cell] / labels.n_rows;
      write_evidence(unknown == Unknown::cell ? &errors_.hints(at) : nullptr, outputs,
                     cells.places[cell] % labels.n_rows, rows[at], evidence.colptr(cell));
    }
    if (trees_ != nullptr && !outputs.empty() && positives > 1 && positives < evidence.n_cols) {
      evidence = arma::join_cols(evidence, grow_trees(cells, evidence, state));
    }
    const LogitFit fitted = fit_logit(cells, evidence, prior(unknown, evidence), context_);
    return state.put("weights", arma::mat(fitted.weights)).put("biases", arma::mat(fitted.biases));
  }

 private:
  arma::mat grow_trees(const LogitCells& cells, const arma::mat& evidence, State& state) const {
    Task task = task_of_cells(evidence);
    task.labels = 2 * arma::rowvec(cells.truth) - 1;
    std::map<std::pair<Index, std::size_t>, Index> groups;
    for (std::size_t cell = 0; cell < evidence.n_cols && !task_.groups.empty(); ++cell) {
      const std::size_t place = cells.places[cell];
      const std::pair key(task_.groups[errors_.rows()[place / cells.label_count]],
                          place % cells.label_count);
      task.groups.push_back(groups.emplace(key, groups.size()).first->second);
    }
    const Context quiet = context_.fork(context_.seed());
    Fit fit = trees_->fit(task, true, quiet);
    state.put("trees", std::move(fit.state));
    return tree_evidence(fit.held_out ? *fit.held_out : held_out(*trees_, task, quiet).scores);
  }

  /// The first round, or else the usual rate, until the cells say otherwise.
  LogitPrior prior(Unknown unknown, const arma::mat& evidence) const {
    LogitPrior prior{arma::zeros(evidence.n_rows), 3 * arma::eye(evidence.n_rows, evidence.n_rows)};
    if (unknown == Unknown::cell) {
      prior.start[0] = 1;
    } else {
      prior.start[Hints::kinds - 1] =
          margins_of(label_rates(arma::vectorise(task_.labels).t(), false), false)[0];
    }
    if (evidence.n_rows > Hints::kinds) {
      for (std::size_t kind = Hints::kinds; kind < evidence.n_rows; ++kind) {
        prior.precision(kind, kind) = 10;
      }
      // The members' evidence is not centred. It holds each label's count, which a bias would undo.
      prior.precision(Hints::kinds - 1, Hints::kinds - 1) = 0.1;
      prior.bias_precision = 1e9;
    }
    return prior;
  }

  const Task& task_;
  const ErrorModel& errors_;
  const Method* trees_;
  const Context& context_;
};

/// Sets the margins of the cells that is_chosen(label, row). hints_of(row) gives a row's hints.
void score_cells(const State& judge, const Method* trees, const CellOutputs& outputs,
                 const std::function<bool(std::size_t, std::size_t)>& is_chosen,
                 const std::function<std::optional<Hints>(std::size_t)>& hints_of,
                 arma::mat& margins, const Context& context) {
  const std::size_t count = margins.n_rows;
  const arma::mat& biases = judge.matrix("biases");
  const auto score_rows = [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t> places;
    for (std::size_t place = begin * count; place < end * count; ++place) {
      if (is_chosen(place % count, place / count)) {
        places.push_back(place);
      }
    }
    arma::mat evidence(evidence_size(outputs), places.size());
    for (std::size_t cell = 0; cell < places.size();) {
      const std::size_t row = places[cell] / count;
      const std::optional<Hints> hints = hints_of(row);
      for (; cell < places.size() && places[cell] / count == row; ++cell) {
        write_evidence(hints ? &*hints : nullptr, outputs, places[cell] % count, row,
                       evidence.colptr(cell));
      }
    }
    if (places.empty()) {
      return;
    }
    if (trees != nullptr && judge.has("trees")) {
      const Scores scores = trees->predict(judge.nested("trees"), task_of_cells(evidence), context);
      evidence = arma::join_cols(evidence, tree_evidence(scores));
    }
    const arma::vec weights = arma::vectorise(judge.matrix("weights"));
    for (std::size_t cell = 0; cell < places.size(); ++cell) {
      margins[places[cell]] =
          arma::dot(weights, evidence.unsafe_col(cell)) + biases(places[cell] % count);
    }
  };
  context.parallel_blocks(margins.n_cols, std::clamp<std::size_t>(cells_a_block / count, 1, 256),
                          score_rows);
}

/// Scores the unknown cells of which the round knows more than the first. A known cell keeps its
/// first round, since its label is in the counts from which this one has learned.
void score_all(const State& state, const Method* trees, const CellOutputs& outputs,
               const arma::mat& labels, arma::mat& margins, const Context& context) {
  const arma::urowvec is_labelled = arma::any(labels != 0, 0);
  const arma::mat is_new =
      state.has("is new") ? state.matrix("is new") : arma::zeros(labels.n_rows, 1).eval();
  const arma::vec spreads = arma::vectorise(state.matrix("spreads"));
  const auto hints_of = [&](std::size_t row) -> std::optional<Hints> {
    Hints hints(labels.col(row), margins.col(row), spreads);
    hints.expect(state.matrix("correlations"), state.number("ridge"));
    return hints;
  };
  const auto has_first_round = [&](std::size_t label, std::size_t row) {
    return labels.at(label, row) == 0 && is_labelled[row] != 0 && is_new(label) == 0;
  };
  score_cells(state, trees, outputs, has_first_round, hints_of, margins, context);
  for (const auto& [unknown, name] : new_label_cases) {
    const auto is_such = [&, wanted = unknown == Unknown::label](std::size_t label,
                                                                 std::size_t row) {
      return is_new(label) != 0 && (is_labelled[row] != 0) == wanted;
    };
    if (state.has(name)) {
      score_cells(
          state.nested(name), trees, outputs, is_such, [](std::size_t) { return std::nullopt; },
          margins, context);
    }
  }
}

}  // namespace

std::vector<Parameter> CellsRound::parameters() {
  return {
      Parameter::flag("known_labels", true,
                      "For several labels a row: known cells get a say in the others, in a "
                      "second round."),
      Parameter::component_map("cell_members", Kind::method,
                               "Members of that round, which are fitted on folds of cells. They "
                               "take part if the labels have views or edges, or partly "
                               "labelled rows have similarities."),
      Parameter::component("cell_trees", Kind::method, {},
                           "Learns from all that they say of a cell, as a further member.")};
}

CellsRound::CellsRound(const Settings& settings)
    : is_on_(settings.flag("known_labels")), trees_(settings.component<Method>("cell_trees")) {
  const Value written = settings.has("cell_members") ? settings["cell_members"] : Value::map();
  for (const auto& entry : written.entries()) {
    members_.push_back(settings.create<Method>(entry.second));
  }
}

bool CellsRound::has_members_for(const Task& task) const {
  return is_on_ && !members_.empty() && task.kind() == TargetKind::labels &&
         task.labels.n_rows > 1 &&
         (describes_labels(task) || (std::ranges::any_of(task.views, &View::is_similarity) &&
                                     has_partly_labelled_rows(task.labels)));
}

State CellsRound::fit(const Task& task, bool keep_state, arma::mat& margins,
                      const Context& context) const {
  const bool has_members = has_members_for(task);
  if (!is_on_ || task.kind() != TargetKind::labels || task.labels.n_rows < 2 ||
      !(has_members || keep_state || has_partly_labelled_rows(task.labels))) {
    return {};
  }
  if (!has_members && task.labels.n_rows > ErrorModel::max_labels) {
    context.note(
        "with more than 4,000 labels, blend does not use a row's known labels for its others");
    return {};
  }
  const ErrorModel errors(task, margins, context);
  const CellJudge judge(task, errors, trees_.get(), context);
  State state = errors.to_state();
  CellOutputs outputs;
  if (has_members) {
    outputs = cell_outputs(members_, task, context);
    const arma::mat is_new = 1 - arma::max(arma::abs(task.labels), 1);
    state.put("is new", is_new).put("task", keep_state ? remember_task(task) : State());
    for (const auto& [unknown, name] : new_label_cases) {
      if (!is_new.is_zero() &&
          (unknown == Unknown::label || keep_state || task.labelled().size() < task.instances())) {
        const CellFolds folds(task, unknown, context);
        folds.hold_out(members_, outputs, context);
        state.put(name, judge.fit(unknown, folds, outputs, {}));
      }
    }
  }
  const CellFolds folds(task, Unknown::cell, context);
  if (has_members) {
    folds.hold_out(members_, outputs, context);
  }
  state = judge.fit(Unknown::cell, folds, outputs, state);
  score_all(state, trees_.get(), outputs, task.labels, margins, context);
  return state;
}

void CellsRound::apply(const State& state, const Task& fresh, arma::mat& margins,
                       const Context& context) const {
  if (!state.has("correlations") ||
      !(state.has("new label") || has_partly_labelled_rows(fresh.labels))) {
    return;
  }
  CellOutputs outputs;
  if (state.has("task")) {
    const State& stored = state.nested("task");
    outputs = cell_outputs(
        members_,
        with_new_rows(recall_rows(stored.nested("rows"), fresh), stored.nested("edges"), fresh),
        context);
    for (arma::fmat& output : outputs) {
      output = output.tail_cols(fresh.instances()).eval();
    }
  }
  score_all(state, trees_.get(), outputs, fresh.labels, margins, context);
}

}  // namespace hgl::blending
