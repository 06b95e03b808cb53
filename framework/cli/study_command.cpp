// hgl study STUDY [--out DIR] [--shard I/N] [--keep-scores]
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/invocation.hpp"
#include "study/cluster.hpp"
#include "study/result_files.hpp"
#include "study/store.hpp"
#include "study/study.hpp"
#include "support/system/timing.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

/// The bar on a terminal; in a batch job's log, a line a minute.
class StudyProgress {
 public:
  explicit StudyProgress(Invocation& invocation)
      : invocation_(invocation), logs_(!invocation.options().quiet && isatty(STDERR_FILENO) == 0) {}

  void operator()(std::size_t done, std::size_t total) {
    if (done == 0) {
      invocation_.print_messages();
      watch_ = Stopwatch();
    }
    invocation_.context().progress("runs", done, total);
    const double seconds = watch_.seconds();
    if (logs_ && done > 0 && done < total && seconds >= next_line_) {
      next_line_ = seconds + 60;
      const double left = seconds * static_cast<double>(total - done) / static_cast<double>(done);
      std::cerr << fmt::format("{} of {} runs done, about {:.0f} min left\n", done, total,
                               std::ceil(left / 60));
    }
  }

 private:
  Invocation& invocation_;
  bool logs_;
  Stopwatch watch_;
  double next_line_ = 60;
};

/// For processes that cannot talk to each other, but may share a folder.
Shard shard_of(const Launch& launch, const Context& context) {
  if (!launch.rank) {
    throw InputError(fmt::format(
        "{} shows that this is one of several processes, but not which of how many, so each would "
        "run the whole study; give each its own --shard I/N, or use Open MPI's mpirun",
        launch.variable));
  }
  context.note(fmt::format(
      "{0} shows that this is one of {2} processes, so it does shard {1}/{2}; to have it run the "
      "whole study, add --shard 1/1",
      launch.variable, *launch.rank, launch.size));
  return {*launch.rank, launch.size};
}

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
    options.flag("--keep-scores", keep_scores_, "Also write each run's scores, to DIR/scores");
  }

  int execute(Invocation& invocation) override {
    // A reader that has gone must not end the work. Unlike SIG_IGN, a handler is not inherited.
    std::signal(SIGPIPE, [](int /*signal*/) {});
    const Path file = find_study(study_);
    if (file.filename() == StudyStore::layout_name) {
      const Path folder = file.has_parent_path() ? file.parent_path() : ".";
      const Path out = out_.empty() ? folder : Path(out_);
      return print_report(invocation, reopen_study(folder, out, invocation.context()), out);
    }
    StudyOptions options{.out = out_.empty() ? file.stem().string() + "-results" : out_,
                         .load = invocation.load_options(),
                         .seed = invocation.options().seed,
                         .keep_scores = keep_scores_,
                         .shard = shard_.empty() ? Shard() : Shard::parse(shard_),
                         .progress = StudyProgress(invocation)};
    const std::optional<Launch> launch = Launch::detect();
    const std::optional<Cluster> cluster = launch ? Cluster::join(*launch) : std::nullopt;
    if (cluster) {
      options.cluster = &*cluster;
    } else if (launch && shard_.empty()) {
      options.shard = shard_of(*launch, invocation.context());
    }
    const StudyOutcome outcome =
        conduct_study(read_yaml(file), invocation.registry(), options, invocation.context());
    if (cluster) {
      cluster->leave();
      if (cluster->rank() > 0) {
        return 0;
      }
    }
    const RunCounts& counts = outcome.counts;
    invocation.print(
        fmt::format("{} done, {} reused\n", counted(counts.ran, "run"), counts.reused));
    if (outcome.overview.empty()) {
      invocation.print(
          fmt::format("Other shards have {} left; the last to end writes the report.\n",
                      counted(outcome.results.missing, "run")));
      return counts.failed > 0 ? print_failures(outcome.results) : 0;
    }
    return print_report(invocation, outcome, options.out);
  }

 private:
  static int print_failures(const StudyResults& results) {
    constexpr std::size_t most_causes = 5;
    std::vector<RunsWithCause> failures = failed_runs(results);
    failures.resize(std::min(failures.size(), most_causes));
    for (const RunsWithCause& failure : failures) {
      std::cerr << fmt::format("error: {}: {}\n", printable(failure.where()),
                               printable(failure.error));
    }
    std::cerr << fmt::format("error: {} failed; running the study again retries only those\n",
                             counted(results.failed, "run"));
    return 1;
  }

  static int print_report(Invocation& invocation, const StudyOutcome& outcome, const Path& folder) {
    invocation.print(fmt::format("\n{}Report: {}\n", outcome.overview,
                                 printable((folder / "report.html").string())));
    return outcome.results.failed > 0 ? print_failures(outcome.results) : 0;
  }

  std::string study_;
  std::string out_;
  std::string shard_;
  bool keep_scores_ = false;
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace hgl::cli
