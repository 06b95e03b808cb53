// `hgl run` and `hgl predict`, whose results take each other's place.
#include <fmt/format.h>

#include <hgl/toolkit/label_blocks.hpp>

#include "cli/invocation.hpp"
#include "data/splits.hpp"
#include "report/output.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {
namespace {

struct ResultOptions {
  explicit ResultOptions(Options& options) {
    data.declare(options);
    options.add("--out", "DIR", out, "Where to write the scores, predictions, report and spec");
    options.add("--top", "K", top, "Write only each row's K best labels, to top.csv");
    options.add("--coverage", "SHARE", coverage,
                "The share of truths that sets.csv holds, or a value's interval (there, 0.9)");
    options.add("--threshold", "[LABEL=]P", thresholds, "Give a label from this probability on");
    options.add("--sensitivity", "[LABEL=]S", sensitivities,
                "Set the cut-off that finds this share of a label's rows");
  }

  void check() const {
    if (top && (*top == 0 || out.empty())) {
      throw InputError("--top needs a count of at least 1, and --out for the file that it writes");
    }
  }

  void check_against(const Task& task) const {
    if (task.continuous && top) {
      throw InputError("--top ranks labels, and this data has values");
    }
  }

  /// The keys of a spec that these options set.
  std::vector<Value::Entry> settings() const {
    if (!thresholds.empty() && !sensitivities.empty()) {
      throw InputError("give --threshold or --sensitivity, but not both");
    }
    std::vector<Value::Entry> all;
    if (!coverage.empty()) {
      all.emplace_back("coverage", Value(coverage).locate({"--coverage"}));
    }
    const std::string key = thresholds.empty() ? "sensitivity" : "threshold";
    const std::vector<std::string>& given = thresholds.empty() ? sensitivities : thresholds;
    Value cutoffs;
    for (const std::string& one : given) {
      const std::size_t equals = one.rfind('=');
      const Value number = Value(one.substr(equals + 1)).locate({"--" + key});
      if (equals != std::string::npos) {
        cutoffs.set(one.substr(0, equals), number);
      } else if (given.size() == 1) {
        cutoffs = number;
      } else {
        throw InputError(fmt::format("to give --{} several times, name each label, as in LABEL={}",
                                     key, printable(one)));
      }
    }
    if (!given.empty()) {
      all.emplace_back(key, cutoffs.locate({"--" + key}));
    }
    return all;
  }

  DataOptions data;
  std::string out;
  std::optional<std::size_t> top;
  std::string coverage;
  std::vector<std::string> thresholds;
  std::vector<std::string> sensitivities;
};

/// Leaves many labels in `listed`, if the data's own transforms let them be fitted apart.
Dataset load_listing_labels(Invocation& invocation, const DataOptions& data, const Spec& spec,
                            std::optional<SparseLabels>& listed) {
  const StageTimer timer(invocation.context(), "read");
  LoadOptions options = invocation.load_options();
  options.listed = &listed;
  Dataset dataset = load_dataset(data.description(options.data_dir), options, invocation.context());
  invocation.print_messages();
  if (listed && !separates_labels(spec, fit_options(dataset))) {
    dataset.task.labels = listed->dense(0, dataset.task.label_names.size());
    listed.reset();
  }
  return dataset;
}

void write_odd_cells(const Dataset& dataset, OutputFile& file) {
  file.write("id,column,cause\n");
  for (const OddCell& cell : dataset.odd_cells) {
    file.write(fmt::format("{},{},{}\n", csv_cell(dataset.id(cell.row)), csv_cell(cell.column),
                           csv_cell(cell.cause)));
  }
}

}  // namespace

int run_command(Options& options) {
  std::string spec_name;
  std::vector<std::string> changes;
  std::optional<std::size_t> folds;
  std::string model_file;
  bool weighs_columns = false;
  options.required("spec", "SPEC", spec_name,
                   "A spec file, or the name of a shipped spec such as blend or l2f");
  ResultOptions results(options);
  options.add("--set", "KEY=VALUE", changes, "Change a key of the spec, such as method.alpha=0.5");
  options.add("--validate", "FOLDS", folds, "Also measure each label by hiding known cells");
  options.flag("--importance", weighs_columns,
               "Also measure what each column adds, for columns.csv");
  options.add("--save", "MODEL", model_file, "Save a model for `hgl predict`");
  Invocation invocation(options);

  const Stopwatch watch;
  Spec spec = invocation.load_spec(spec_name, changes);
  for (const auto& [key, setting] : results.settings()) {
    spec = with_share(spec, key, setting);
  }
  const Context& context = invocation.context();
  const auto& [data, out, top] = std::tie(results.data, results.out, results.top);
  const bool saves = !model_file.empty();
  if (folds && *folds < 2) {
    throw InputError("--validate needs at least 2 folds");
  }
  results.check();
  if (saves) {
    check_can_be_saved(spec);
  }
  std::optional<SparseLabels> listed;
  const Dataset dataset = top && !folds && !saves && !weighs_columns &&
                                  results.settings().empty() && separates_labels(spec, {})
                              ? load_listing_labels(invocation, data, spec, listed)
                              : invocation.load_data(data);
  results.check_against(dataset.task);
  const Split split = listed ? choose_split(dataset, *listed, context.seed())
                             : choose_split(dataset, 0, context.seed());
  Outputs outputs = invocation.outputs(spec.tree(), data);
  if (!out.empty()) {
    claim_results(out, top.has_value(), outputs, true);
  }
  OutputFile* model = saves ? &outputs.add_single(model_file) : nullptr;

  TopLabels ranked;
  const Outcome outcome = listed
                              ? run_for_top(spec, dataset, *listed, split, *top, ranked, context)
                              : run_spec(spec, dataset, split, {saves, folds.value_or(0)}, context);
  if (!outcome.metrics && !outcome.validation) {
    context.note(
        "no test row has a known label, so there are no metrics; --validate 5 measures "
        "the predictions by hiding known cells");
  }
  const std::size_t labelled =
      std::ranges::count_if(split.train, [&](Index row) { return dataset.is_labelled(row); });
  Report report{dataset, labelled, outcome, context};
  if (weighs_columns) {
    report.columns =
        column_importance(Spec(outcome.spec, spec.registry()), dataset, split, context);
  }
  if (!out.empty() && !top) {
    outputs.put("report.html", report_html(report, split, spec.registry()));
  }
  if (saves) {
    model->write(outcome.model->bytes());
  }
  if (!out.empty()) {
    write_results(report, watch, outputs, top, listed ? &ranked : nullptr);
  }
  outputs.commit();
  invocation.print(report_summary(report, watch.seconds()));
  return 0;
}

int predict_command(Options& options) {
  std::string model_file;
  bool shows_labels = false;
  bool explains = false;
  options.required("model", "MODEL", model_file, "A file from `hgl run --save`");
  ResultOptions results(options);
  options.flag("--known-labels", shows_labels,
               "Let the model see the labels that the rows already have");
  options.flag("--explain", explains,
               "Also write reasons.csv and neighbours.csv: what is behind each row's score");
  Invocation invocation(options);

  const Stopwatch watch;
  const auto& [data, out, top] = std::tie(results.data, results.out, results.top);
  if (explains && out.empty()) {
    throw InputError("--explain writes a file, so it needs --out");
  }
  results.check();
  const Path file = find_file(model_file, {});
  Model model = Model::load(read_file(file, SIZE_MAX), invocation.registry(), file.string());
  for (const auto& [key, setting] : results.settings()) {
    model = model.with(key, setting);
  }
  invocation.adopt_seed(model.spec());
  const Context& context = invocation.context();
  const LoadOptions loading = invocation.load_options();
  const Dataset dataset =
      load_for_model(model, data.description(loading.data_dir), loading, context);
  results.check_against(dataset.task);
  Outputs outputs = invocation.outputs(model_file, data);
  if (out.empty()) {
    context.note("the predictions are not kept; --out DIR writes them");
  } else {
    claim_results(out, top.has_value(), outputs);
  }

  const Outcome outcome = predict_table(model, dataset, context, shows_labels);
  Report report{dataset, 0, outcome, context};
  if (explains) {
    report.reasons =
        explain_rows(model, dataset, shown_task(dataset, shows_labels, context), outcome, context);
    write_evidence(report, model, outputs.add("neighbours.csv"));
  }
  if (!out.empty() && !dataset.odd_cells.empty()) {
    write_odd_cells(dataset, outputs.add("odd_cells.csv"));
  }
  if (!out.empty()) {
    write_results(report, watch, outputs, top);
  }
  outputs.commit();
  invocation.print(report_summary(report, watch.seconds()));
  return 0;
}

}  // namespace hgl::cli
