// hgl study STUDY [--out DIR] [--shard I/N]
#include <fmt/format.h>
#include <unistd.h>

#include "cli/invocation.hpp"
#include "core/text.hpp"
#include "core/timing.hpp"
#include "core/yaml.hpp"
#include "study/result_tables.hpp"
#include "study/runner.hpp"
#include "study/study_outputs.hpp"

namespace hgl::cli {
namespace {

/// The bar on a terminal; in a batch job's log, a line a minute.
class StudyProgress {
 public:
  explicit StudyProgress(const Invocation& invocation)
      : context_(invocation.context()),
        logs_(!invocation.options().quiet && isatty(STDERR_FILENO) == 0) {}

  void operator()(std::size_t done, std::size_t total) {
    context_.progress("runs", done, total);
    const double seconds = watch_.seconds();
    if (logs_ && done > 0 && done < total && seconds >= next_line_) {
      next_line_ = seconds + 60;
      const double left = seconds * static_cast<double>(total - done) / static_cast<double>(done);
      fmt::print(stderr, "{} of {} runs done, about {:.0f} min left\n", done, total,
                 std::ceil(left / 60));
    }
  }

 private:
  Context context_;
  bool logs_;
  Stopwatch watch_;
  double next_line_ = 60;
};

class StudyCommand : public Command {
 public:
  std::string name() const override { return "study"; }
  std::string summary() const override {
    return "Compare methods over data sets, settings and repeats, and write a report";
  }

  void declare(Options& options) override {
    options.required("STUDY", "", study_,
                     "A study's file, the name of a shipped study, or a stored DIR/study.json");
    options.add("--out", "DIR", out_,
                "Where runs and results go (default: NAME-results); finished runs there are kept");
    options.add("--shard", "I/N", shard_, "Do only the Ith of N parts, as in a job array");
  }

  int execute(Invocation& invocation) override {
    const Path file = find_study(study_);
    if (file.filename() == StudyStore::layout_name) {
      const StudyStore store(file.has_parent_path() ? file.parent_path() : ".");
      return report(invocation, store.collect(store.load_layout()),
                    out_.empty() ? store.folder() : Path(out_));
    }
    RunnerOptions options{shard_.empty() ? Shard() : Shard::parse(shard_)};
    const Study study =
        read_study(read_yaml(file), invocation.registry(), invocation.load_options());
    const Schedule schedule = schedule_study(study, invocation.load_options(),
                                             invocation.options().seed, invocation.context());
    const std::optional<Cluster> cluster = Cluster::join();
    if (cluster && cluster->rank() > 0) {
      assist_study(schedule, *cluster, invocation.context());
      cluster->leave();
      return 0;
    }
    invocation.print_messages();

    const StudyStore store(out_.empty() ? file.stem().string() + "-results" : out_);
    store.begin(schedule.layout);
    options.cluster = cluster ? &*cluster : nullptr;
    options.progress = StudyProgress(invocation);
    const RunCounts counts = run_study(schedule, store, options, invocation.context());
    if (cluster) {
      cluster->leave();
    }
    invocation.print_messages();
    invocation.print(
        fmt::format("{} done, {} reused\n", counted(counts.ran, "run"), counts.reused));

    const StudyResults results = store.collect(schedule.layout);
    if (results.missing > 0 && options.shard.count > 1) {
      invocation.print(
          fmt::format("Other shards have {} left; the last to end writes the report.\n",
                      counted(results.missing, "run")));
      return counts.failed > 0 ? print_failures(results) : 0;
    }
    return report(invocation, results, store.folder());
  }

 private:
  static int print_failures(const StudyResults& results) {
    constexpr std::size_t most_causes = 5;
    std::vector<FailedRuns> failures = failed_runs(results);
    failures.resize(std::min(failures.size(), most_causes));
    for (const FailedRuns& failure : failures) {
      fmt::print(stderr, "error: {}{}: {}\n", printable(failure.example),
                 failure.count > 1 ? " and " + counted(failure.count - 1, "other run") : "",
                 printable(failure.error));
    }
    fmt::print(stderr, "error: {} failed; running the study again retries only those\n",
               counted(results.failed, "run"));
    return 1;
  }

  static int report(Invocation& invocation, const StudyResults& results, const Path& folder) {
    const std::string overview = write_study_outputs(results, folder, invocation.context());
    const auto warned = std::count_if(results.records.begin(), results.records.end(),
                                      [](const auto& run) { return !run.second.warnings.empty(); });
    if (warned > 0) {
      invocation.context().warn(fmt::format("{} gave warnings; the report lists them",
                                            counted(static_cast<std::size_t>(warned), "run")));
    }
    if (results.missing > 0) {
      invocation.context().warn(
          fmt::format("the report lacks {}", counted(results.missing, "unfinished run")));
    }
    invocation.print_messages();
    invocation.print(
        fmt::format("\n{}\nReport: {}\n", overview, printable((folder / "report.html").string())));
    return results.failed > 0 ? print_failures(results) : 0;
  }

  std::string study_;
  std::string out_;
  std::string shard_;
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace hgl::cli
