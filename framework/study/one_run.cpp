#include <algorithm>
#include <hgl/explore.hpp>
#include <hgl/sampling.hpp>

#include "data/run/run.hpp"
#include "study/judging.hpp"
#include "study/steps.hpp"
#include "support/system/outputs.hpp"
#include "support/system/timing.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

Spec with_tuned_values(const Spec& spec, const RunRecord& tuner) {
  if (!tuner.error.empty()) {
    throw std::runtime_error("the run that tunes this one failed: " + tuner.error);
  }
  // The varied keys have left the grid, so they keep the values that the study gave them.
  Spec tuned = spec;
  for (const GridAxis& axis : spec.tuning().grid) {
    const auto chosen = tuner.tuned.find(axis.key);
    if (chosen != tuner.tuned.end()) {
      tuned = tuned.with(axis.key, parse_yaml(chosen->second, axis.values.at(0).location().file));
    }
  }
  return tuned;
}

/// The picker sees the whole graph, but the labels of its own picks alone. Each batch is cached,
/// as all methods and all larger samples need it again.
std::vector<Index> picked_rows(const Dataset& dataset, const Variant& variant,
                               const std::vector<Index>& pool,
                               const std::vector<std::size_t>& sizes, const Context& context) {
  const Registry& registry = variant.spec.registry();
  Fingerprint key("picked rows");
  key.add(dataset.fingerprint()).add(variant.protocol.picker.str()).add(context.seed());
  key.add_bytes(pool.data(), pool.size() * sizeof(Index));
  struct Batch {
    std::vector<Pick> picks;
    std::size_t bytes() const { return picks.size() * sizeof(Pick); }
  };
  std::vector<Index> rows;
  for (const std::size_t size : sizes) {
    if (size == rows.size()) {
      continue;
    }
    const auto batch = context.cached<Batch>(key.add(size), [&](const Context& inner) {
      SuggestOptions options{variant.protocol.picker, std::vector<Index>()};
      std::ranges::set_difference(pool, rows, std::back_inserter(*options.among));
      return Batch{suggest_rows(explore_spec(registry),
                                prepare_task(dataset, {rows, {}}, registry, inner),
                                size - rows.size(), options, inner)};
    });
    for (const Pick& pick : batch->picks) {
      rows.push_back(pick.instance);
    }
    std::ranges::sort(rows);
  }
  return rows;
}

/// Whether a description holds a component of this type that is not marked `optional`.
bool insists_on(const Value& description, const std::string& type) {
  bool found = false;
  visit_values(description, [&](const Value& part) {
    const Value* own = part.find("type");
    const Value* optional = part.find("optional");
    found |= own != nullptr && own->str() == type && optional != nullptr && !optional->flag();
  });
  return found;
}

/// What the spec needs and the data set lacks, or the empty text.
std::string lacking_data(const Variant& variant, const Dataset& dataset) {
  const Spec& spec = variant.spec;
  const Value method = spec.resolved().at("method");
  const Protocol::Score score = variant.protocol.score;
  if (score == Protocol::Score::clusters && graph_method_of(*spec.plan().method) == nullptr) {
    return "the method has no terms to cluster by";
  }
  if (score != Protocol::Score::members && spec.plan().method->traits().completes_sets) {
    return "the method only completes sets";
  }
  if (dataset.task.continuous && score != Protocol::Score::members &&
      !spec.plan().method->traits().takes_values) {
    return "the data set has values, and the method takes none";
  }
  if (dataset.task.hyperedges.empty() && insists_on(method, "hyperedges")) {
    return "the method needs hyperedges, and the data set has none";
  }
  if (dataset.task.graphs.empty() && insists_on(method, "graph")) {
    return "the method needs a graph, and the data set has none";
  }
  const auto is_empty = [](const View& view) { return view.features.dimensions() == 0; };
  if (std::ranges::all_of(dataset.task.views, is_empty) &&
      spec.plan().method->traits().needs_features) {
    return "the data set has no features, and the method does not use its edges";
  }
  return "";
}

/// Laid out like the scores.csv of `hgl run`.
std::string cells_csv(const Dataset& dataset, const arma::mat& cells,
                      const std::vector<Index>& rows, std::string (*text_of)(double)) {
  std::string csv = "id";
  for (const std::string& name : dataset.task.label_names) {
    csv.append(",").append(csv_cell(name));
  }
  for (const Index row : rows) {
    csv.append("\n").append(csv_cell(dataset.id(row)));
    for (Index label = 0; label < cells.n_rows; ++label) {
      csv.append(",").append(text_of(cells(label, row)));
    }
  }
  return csv + "\n";
}

std::size_t known_cells(const arma::mat& truth, TargetKind kind, const std::vector<Index>& rows) {
  const arma::uchar_mat known = Targets(truth, kind).mask();
  std::size_t count = 0;
  for (const Index row : rows) {
    count += std::count(known.begin_col(row), known.end_col(row), 1);
  }
  return count;
}

std::string label_text(double cell) { return cell > 0 ? "1" : cell < 0 ? "0" : ""; }
std::string value_text(double cell) { return std::isnan(cell) ? "" : format_number(cell); }

Judgement judge_predictions(const Spec& spec, const Trial& trial, bool keeps_scores,
                            RunResult& result, const Context& context) {
  RunRecord& record = result.record;
  const bool masked = !trial.hidden.empty();
  const arma::mat& truth = masked ? trial.hidden : trial.dataset.task.labels;
  std::vector<Index> rows = masked ? trial.split.train : trial.split.test;
  const TargetKind kind = trial.dataset.task.kind();
  std::erase_if(rows, [&](Index row) { return !Targets(truth, kind).is_labelled(row); });
  if (rows.empty()) {
    throw InputError("no test row has a known label");
  }
  record.train_rows = masked ? known_cells(trial.dataset.task.labels, kind, trial.split.train)
                             : trial.split.train.size();
  record.test_rows = masked ? known_cells(truth, kind, rows) : trial.split.test.size();
  Outcome outcome = run_spec(spec, trial.dataset, {trial.split.train, {}}, {}, context);
  if (outcome.tuned.is_map()) {
    for (const auto& [key, value] : outcome.tuned.entries()) {
      record.tuned.emplace(key, value.str());
    }
  }
  if (keeps_scores) {
    result.scores = cells_csv(trial.dataset, outcome.scores.values,
                              first_numbers(trial.dataset.rows()), format_number);
    result.truth =
        cells_csv(trial.dataset, truth, rows, kind == TargetKind::values ? value_text : label_text);
  }
  return {rows, trial.dataset.task.groups, truth.n_rows,
          [prediction = Prediction(std::move(outcome)), kind, &truth, &spec,
           &context](const std::vector<Index>& some) {
            return evaluate(prediction.against(
                                truth, kind == TargetKind::values ? kind : TargetKind::labels),
                            some, spec.registry(), context)
                .values;
          }};
}

void fit_and_judge(const Spec& spec, const Trial& trial, const PlannedRun& run,
                   const StudyLayout& layout, RunResult& result, const Context& context) {
  RunRecord& record = result.record;
  const Protocol::Score score = run.variant->protocol.score;
  if (score == Protocol::Score::clusters && !trial.dataset.task.multiclass) {
    record.inapplicable = "clusters are judged by classes, and the data set has none";
    return;
  }
  const Stopwatch watch;
  const Judgement judgement =
      score == Protocol::Score::members ? judge_members(spec, trial, context)
      : score == Protocol::Score::clusters
          ? judge_clusters(spec, trial, context)
          : judge_predictions(spec, trial, layout.keeps_scores, result, context);
  record.seconds = watch.seconds() + context.reused_seconds();
  if (record.test_rows == 0) {
    record.test_rows = judgement.rows.size();
    record.train_rows =
        score == Protocol::Score::members ? hideable_hyperedges(trial.dataset.task) : 0;
  }
  record.train_key = trial.train_key.hex();
  record.test_key = trial.test_key.hex();
  record.sampled = trial.sampled;
  record.metrics = judgement.measure(judgement.rows);
  std::erase_if(record.metrics, [](const auto& metric) { return !std::isfinite(metric.second); });
  if (run.keeps_parts) {
    record.parts = pseudo_values(judgement.rows, judgement.groups, judgement.cells_a_row,
                                 judgement.measure, context.fork(layout.seed));
  }
  record.warnings = context.warnings();
}

}  // namespace

RunResult perform_run(const Schedule& schedule, const PlannedRun& run, const RunRecord& tuner,
                      const Context& shared) {
  const Context context = shared.fork(run.seed);
  // Picking belongs to the draw: it has one seed for all methods, and is no part of their time.
  const Context picking = shared.fork(schedule.layout.seed + run.draw);
  RunResult result;
  RunRecord& record = result.record;
  record.release = version();
  record.counts_shared_work = true;
  try {
    const Variant& variant = *run.variant;
    const Dataset& dataset = schedule.datasets[run.dataset];
    const Spec spec = run.tuned_by ? with_tuned_values(variant.spec, tuner) : variant.spec;
    const Trial trial =
        draw_trial(dataset, variant.protocol, run.draw, schedule.layout.seed,
                   [&](const std::vector<Index>& pool, const std::vector<std::size_t>& sizes) {
                     return picked_rows(dataset, variant, pool, sizes, picking);
                   });
    for (const std::string& warning : picking.warnings()) {
      context.warn(warning);
    }
    record.inapplicable = trial.inapplicable;
    if (record.inapplicable.empty()) {
      fit_and_judge(spec, trial, run, schedule.layout, result, context);
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    // Ctrl-C also reaches a program that the method started, which is no fault of the run.
    context.check_cancelled();
    if (dynamic_cast<const InputError*>(&error) != nullptr) {
      record.inapplicable = lacking_data(*run.variant, schedule.datasets[run.dataset]);
    }
    if (record.inapplicable.empty()) {
      record.error = *error.what() == '\0' ? "unknown error" : error.what();
      record.warnings = context.warnings();
    }
  }
  return result;
}

}  // namespace hgl
