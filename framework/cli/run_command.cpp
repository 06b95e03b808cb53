#include "cli/invocation.hpp"
#include "data/listed_labels.hpp"
#include "data/run/top_run.hpp"
#include "data/splits.hpp"
#include "report/output.hpp"

namespace hgl::cli {
namespace {

class RunCommand {
 public:
  void declare(Options& options) {
    options.required("spec", "SPEC", spec_,
                     "A spec file, or the name of a shipped spec such as blend or l2f");
    data_.declare(options);
    options.add("--out", "DIR", out_, "Where to write the scores, predictions, report and spec");
    options.add("--top", "K", top_, "Write only each row's K best labels, to top.csv");
    options.add("--set", "KEY=VALUE", changes_,
                "Change a key of the spec, such as method.alpha=0.5");
    options.add("--validate", "FOLDS", folds_, "Also measure each label by hiding known cells");
    options.add("--save", "MODEL", model_, "Save a model for `hgl predict`");
  }

  int execute(Invocation& invocation) {
    const Stopwatch watch;
    const Spec spec = invocation.load_spec(spec_, changes_);
    const Context& context = invocation.context();
    if (folds_ && *folds_ < 2) {
      throw InputError("--validate needs at least 2 folds");
    }
    if (top_ && (*top_ == 0 || out_.empty())) {
      throw InputError("--top needs a count of at least 1, and --out for the file that it writes");
    }
    if (!model_.empty()) {
      check_can_be_saved(spec);
    }
    std::optional<SparseLabels> listed;
    const Dataset dataset = load(invocation, spec, listed);
    const Split split = listed ? choose_split(dataset, *listed, context.seed())
                               : choose_split(dataset, 0, context.seed());
    Outputs outputs = invocation.outputs(spec.tree(), data_);
    if (!out_.empty()) {
      claim_results(out_, top_.has_value(), outputs);
    }
    OutputFile* model = model_.empty() ? nullptr : &outputs.add_single(model_);

    TopLabels ranked;
    const Outcome outcome =
        listed ? run_for_top(spec, dataset, *listed, split, *top_, ranked, context)
               : run_spec(spec, dataset, split, {model != nullptr, folds_.value_or(0)}, context);
    if (!outcome.metrics && !outcome.validation) {
      context.note(
          "no test row has a known label, so there are no metrics; --validate 5 measures "
          "the predictions by hiding known cells");
    }
    const auto labelled = std::ranges::count_if(
        split.train, [&](Index row) { return !dataset.truth.col(row).is_zero(); });
    const Report report{dataset, static_cast<std::size_t>(labelled), outcome, context};
    if (model != nullptr) {
      model->write(outcome.model->bytes());
    }
    if (!out_.empty()) {
      write_results(report, watch, outputs, top_, listed ? &ranked : nullptr);
    }
    outputs.commit();
    invocation.print(report_summary(report, watch.seconds()));
    return 0;
  }

 private:
  /// Leaves many labels in `listed` if only the best of them are wanted, and the spec allows it.
  Dataset load(Invocation& invocation, const Spec& spec,
               std::optional<SparseLabels>& listed) const {
    if (!top_ || folds_ || !model_.empty() || !separates_labels(spec, {})) {
      return invocation.load_data(data_);
    }
    const StageTimer timer(invocation.context(), "read");
    const LoadOptions options = invocation.load_options();
    Dataset dataset =
        load_dataset(data_.description(options.data_dir), options, listed, invocation.context());
    invocation.print_messages();
    if (listed && !separates_labels(spec, fit_options(dataset))) {
      dataset.truth = listed->dense(0, dataset.label_names.size());
      listed.reset();
    }
    return dataset;
  }

  std::string spec_;
  DataOptions data_;
  std::string out_;
  std::optional<std::size_t> top_;
  std::vector<std::string> changes_;
  std::optional<std::size_t> folds_;
  std::string model_;
};

}  // namespace

int run_command(Options& options) {
  RunCommand command;
  command.declare(options);
  Invocation invocation(options);
  return command.execute(invocation);
}

}  // namespace hgl::cli
