#include "cli/invocation.hpp"
#include "report/output.hpp"

namespace hgl::cli {
namespace {

class PredictCommand {
 public:
  void declare(Options& options) {
    options.required("model", "MODEL", model_, "A file from `hgl run --save`");
    data_.declare(options);
    options.add("--out", "DIR", out_, "Where to write the scores, predictions, report and spec");
    options.add("--top", "K", top_, "Write only each row's K best labels, to top.csv");
    options.flag("--known-labels", shows_labels_,
                 "Let the model see the labels that the rows already have");
    options.flag("--explain", explain_,
                 "Also write neighbours.csv: the labelled neighbours and views behind each row");
  }

  int execute(Invocation& invocation) {
    const Stopwatch watch;
    if (explain_ && out_.empty()) {
      throw InputError("--explain writes a file, so it needs --out");
    }
    if (top_ && (*top_ == 0 || out_.empty())) {
      throw InputError("--top needs a count of at least 1, and --out for the file that it writes");
    }
    const Path file = find_file(model_, {});
    const Model model =
        Model::load(read_file(file, SIZE_MAX), invocation.registry(), file.string());
    invocation.adopt_seed(model.spec());
    const Context& context = invocation.context();
    const LoadOptions options = invocation.load_options();
    const Dataset dataset =
        load_for_model(model, data_.description(options.data_dir), options, context);
    Outputs outputs = invocation.outputs(model_, data_);
    if (out_.empty()) {
      context.note("the predictions are not kept; --out DIR writes them");
    } else {
      claim_results(out_, top_.has_value(), outputs);
    }

    const Outcome outcome = predict_table(model, dataset, context, shows_labels_);
    if (explain_ && outcome.scores.evidence.empty()) {
      context.warn("this model links no new row to a labelled one, so neighbours.csv is empty");
    }
    const Report report{dataset, 0, outcome, context};
    if (explain_) {
      write_evidence(report, model, outputs.add("neighbours.csv"));
    }
    if (!out_.empty()) {
      write_results(report, watch, outputs, top_);
    }
    outputs.commit();
    invocation.print(report_summary(report, watch.seconds()));
    return 0;
  }

 private:
  std::string model_;
  DataOptions data_;
  std::string out_;
  std::optional<std::size_t> top_;
  bool shows_labels_ = false;
  bool explain_ = false;
};

}  // namespace

int predict_command(Options& options) {
  PredictCommand command;
  command.declare(options);
  Invocation invocation(options);
  return command.execute(invocation);
}

}  // namespace hgl::cli
