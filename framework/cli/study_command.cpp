#include <fmt/format.h>

#include <csignal>
#include <iostream>

#include "cli/invocation.hpp"
#include "report/study/report.hpp"
#include "study/mpi.hpp"
#include "study/store.hpp"
#include "study/study.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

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

int print_failures(const StudyResults& results) {
  constexpr std::size_t max_causes = 5;
  std::vector<RunsWithCause> failures = failed_runs(results);
  failures.resize(std::min(failures.size(), max_causes));
  for (const RunsWithCause& failure : failures) {
    std::cerr << fmt::format("error: {}: {}\n", printable(failure.where()),
                             printable(failure.error));
  }
  std::cerr << fmt::format("error: {} failed; running the study again retries only those\n",
                           counted(results.failed, "run"));
  return 1;
}

int print_report(Invocation& invocation, const std::string& overview, const StudyResults& results,
                 const Path& folder) {
  invocation.print(
      fmt::format("\n{}Report: {}\n", overview, printable((folder / "report.html").string())));
  return results.failed > 0 ? print_failures(results) : 0;
}

}  // namespace

int study_command(Options& options) {
  std::string name;
  std::string out;
  std::string shard;
  bool keep_scores = false;
  options.required("STUDY", "", name,
                   "A study's file, the name of a shipped study, or a stored DIR/study.json");
  options.add("--out", "DIR", out,
              "Where runs and results go (default: NAME-results); finished runs there are kept");
  options.add("--shard", "I/N", shard, "Do only the Ith of N parts, as in a job array");
  options.flag("--keep-scores", keep_scores, "Also write each run's scores, to DIR/scores");
  Invocation invocation(options);
  const Context& context = invocation.context();

  // A reader that has gone must not end the work. Unlike SIG_IGN, a handler is not inherited.
  std::signal(SIGPIPE, [](int /*signal*/) {});
  const Path file = find_study(name);
  if (file.filename() == StudyStore::layout_name) {
    const Path folder = file.has_parent_path() ? file.parent_path() : ".";
    const Path target = out.empty() ? folder : Path(out);
    const StudyResults results = reopen_study(folder, target, invocation.registry());
    Outputs outputs = claim_report(target);
    return print_report(invocation, write_report(results, outputs, context), results, target);
  }
  StudyOptions how{.out = out.empty() ? file.stem().string() + "-results" : out,
                   .load = invocation.load_options(),
                   .seed = invocation.options().seed,
                   .keep_scores = keep_scores,
                   .shard = shard.empty() ? Shard() : Shard::parse(shard)};
  const std::optional<Launch> launch = Launch::detect();
  const std::optional<MpiWorld> world = launch ? MpiWorld::start(*launch) : std::nullopt;
  if (world) {
    how.world = &*world;
  } else if (launch && shard.empty()) {
    how.shard = shard_of(*launch, context);
  }
  const Schedule schedule = schedule_study(read_yaml(file), invocation.registry(), how, context);
  if (world && world->rank() > 0) {
    assist_study(schedule, *world, context);
    world->finish();
    return 0;
  }
  Outputs outputs = claim_report(how.out, schedule.descriptions, how.load.data_dir);
  invocation.print_messages();
  const StudyOutcome outcome = conduct_study(schedule, how, context);
  if (world) {
    world->finish();
  }
  // Written before anything is printed, as standard output may be closed.
  const bool is_last = outcome.results.missing == 0 || how.shard.count == 1;
  const std::string overview = is_last ? write_report(outcome.results, outputs, context) : "";
  invocation.print(
      fmt::format("{} done, {} reused\n", counted(outcome.ran, "run"), outcome.reused));
  if (is_last) {
    return print_report(invocation, overview, outcome.results, how.out);
  }
  invocation.print(fmt::format("Other shards have {} left; the last to end writes the report.\n",
                               counted(outcome.results.missing, "run")));
  return outcome.failed > 0 ? print_failures(outcome.results) : 0;
}

}  // namespace hgl::cli
