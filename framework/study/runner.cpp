#include "study/runner.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <mutex>
#include <thread>

#include "core/text.hpp"
#include "core/timing.hpp"
#include "core/yaml.hpp"
#include "run/run.hpp"

namespace hgl {
namespace {

/// Runs that keep another run's tuned values wait for the second phase. Also the MPI tag.
enum Phase { independent, dependent };

/// A run with a record: on its way out that of the run which tunes it, on its way back its own.
struct Parcel {
  std::size_t run = 0;
  RunRecord record;
};

/// Hands in a finished run, if there is one, and takes the next, if there is one.
using Exchange = std::function<std::optional<Parcel>(const std::optional<Parcel>&)>;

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

RunRecord perform_run(const Schedule& schedule, const Parcel& order, const Context& shared) {
  const PlannedRun& run = schedule.runs[order.run];
  const Context context = shared.fork(run.seed);
  const Stopwatch watch;
  RunRecord record;
  record.release = version();
  try {
    const Variant& variant = *run.variant;
    const Spec spec = run.tuned_by ? with_tuned_values(variant.spec, order.record) : variant.spec;
    const Trial trial = draw_trial(schedule.datasets[run.dataset], variant.protocol, run.draw,
                                   schedule.layout.seed);
    record.train_rows = trial.split.train.size();
    record.test_rows = trial.split.test.size();
    const Outcome outcome = run_spec(spec, trial.dataset, trial.split, {}, context);
    if (!outcome.metrics) {
      throw InputError("no test row has a known label");
    }
    record.metrics = outcome.metrics->values;
    std::erase_if(record.metrics, [](const auto& metric) { return !std::isfinite(metric.second); });
    if (outcome.tuned.is_map()) {
      for (const auto& [key, value] : outcome.tuned.entries()) {
        record.tuned.emplace(key, value.str());
      }
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    // Ctrl-C also reaches a program that the method started, which is no fault of the run.
    context.check_cancelled();
    record.error = *error.what() == '\0' ? "unknown error" : error.what();
  }
  record.warnings = context.warnings();
  record.seconds = watch.seconds();
  return record;
}

/// With one worker, each run has all the threads; with more, each has one.
void work_through(const Schedule& schedule, const Exchange& exchange, std::size_t workers,
                  const Context& context) {
  const auto work = [&](std::size_t /*worker*/) {
    std::optional<Parcel> parcel = exchange(std::nullopt);
    while (parcel) {
      context.check_cancelled();
      parcel->record = perform_run(schedule, *parcel, context);
      parcel = exchange(parcel);
    }
  };
  if (workers == 1) {
    work(0);
  } else {
    context.parallel_for(workers, work);
  }
}

/// The runs still to be done, and the only writer of their records.
class RunQueue {
 public:
  RunQueue(const Schedule& schedule, const StudyStore& store, const RunnerOptions& options)
      : schedule_(schedule), store_(store), options_(options) {
    for (std::size_t at = 0; at < schedule.runs.size(); ++at) {
      const PlannedRun& run = schedule.runs[at];
      if (run.lane % options.shard.count != options.shard.index) {
        continue;
      }
      if (const auto stored = store.load(run.key); stored && stored->error.empty()) {
        ++counts_.reused;
      } else {
        waiting_[run.tuned_by ? dependent : independent].push_back(at);
        ++total_;
      }
    }
    report_progress();
  }

  std::size_t size(Phase phase) const { return waiting_[phase].size(); }
  const RunCounts& counts() const { return counts_; }

  std::optional<Parcel> exchange(Phase phase, const std::optional<Parcel>& finished) {
    if (finished) {
      store_.save(schedule_.runs[finished->run].key, finished->record);
    }
    const std::lock_guard lock(mutex_);
    if (finished) {
      ++counts_.ran;
      counts_.failed += finished->record.error.empty() ? 0 : 1;
      report_progress();
    }
    if (taken_[phase] == waiting_[phase].size()) {
      return std::nullopt;
    }
    Parcel next{waiting_[phase][taken_[phase]++], {}};
    if (const std::optional<std::size_t> tuner = schedule_.runs[next.run].tuned_by) {
      RunRecord lost;
      lost.error = "its record is gone";
      next.record = store_.load(schedule_.runs[*tuner].key).value_or(lost);
    }
    return next;
  }

 private:
  void report_progress() const {
    if (options_.progress && total_ > 0) {
      options_.progress(counts_.ran, total_);
    }
  }

  const Schedule& schedule_;
  const StudyStore& store_;
  const RunnerOptions& options_;
  std::mutex mutex_;
  std::array<std::vector<std::size_t>, 2> waiting_;
  std::array<std::size_t, 2> taken_ = {};
  std::size_t total_ = 0;
  RunCounts counts_;
};

// Between ranks, a parcel is "POSITION KEY\nRECORD", and no parcel is the empty text.
constexpr std::string_view end_of_phase = "done";
constexpr std::chrono::milliseconds polling_pause{1};

std::string pack(const std::optional<Parcel>& parcel, const Schedule& schedule) {
  return parcel ? fmt::format("{} {}\n{}", parcel->run, schedule.runs[parcel->run].key,
                              encode_record(parcel->record))
                : "";
}

std::optional<Parcel> unpack(const std::string& bytes, const Schedule& schedule) {
  if (bytes.empty()) {
    return std::nullopt;
  }
  const std::size_t end = bytes.find('\n');
  const std::vector<std::string> head = split_text(bytes.substr(0, end), ' ');
  const auto run = static_cast<std::size_t>(parse_integer(head.at(0)).value_or(-1));
  std::optional<RunRecord> record = decode_record(bytes.substr(end + 1), "another rank");
  if (!record || run >= schedule.runs.size() || schedule.runs[run].key != head.at(1)) {
    throw InputError(
        "the MPI ranks see different studies; give them all the same files, options and release");
  }
  return Parcel{run, std::move(*record)};
}

void serve_ranks(const Schedule& schedule, const Cluster& cluster, Phase phase,
                 const Exchange& exchange, const std::atomic<bool>& abandoned,
                 const Context& context) {
  for (int working = cluster.size() - 1; working > 0 && !abandoned;) {
    const std::optional<Cluster::Message> message = cluster.poll(phase);
    if (!message) {
      context.check_cancelled();
      std::this_thread::sleep_for(polling_pause);
    } else if (message->bytes == end_of_phase) {
      --working;
    } else {
      cluster.send(message->from, phase,
                   pack(exchange(unpack(message->bytes, schedule)), schedule));
    }
  }
}

}  // namespace

Shard Shard::parse(const std::string& text) {
  const std::vector<std::string> parts = split_text(text, '/');
  const std::int64_t index = parts.size() == 2 ? parse_integer(parts[0]).value_or(-1) : -1;
  const std::int64_t count = parts.size() == 2 ? parse_integer(parts[1]).value_or(0) : 0;
  if (count < 1 || index < 0 || index > count) {
    throw InputError(fmt::format(
        "--shard is {}, but must be I/N, such as 2/8, with I from 1 to N or from 0 to N - 1",
        in_quotes(text)));
  }
  return {static_cast<std::size_t>(index % count), static_cast<std::size_t>(count)};
}

RunCounts run_study(const Schedule& schedule, const StudyStore& store, const RunnerOptions& options,
                    const Context& context) {
  RunQueue queue(schedule, store, options);
  for (const Phase phase : {independent, dependent}) {
    const Exchange exchange = [&](const std::optional<Parcel>& finished) {
      return queue.exchange(phase, finished);
    };
    // Rank 0 does runs like the others, so a thread that mostly sleeps answers them meanwhile.
    std::atomic<bool> abandoned = false;
    std::future<void> server;
    if (options.cluster != nullptr) {
      server = std::async(std::launch::async, [&] {
        serve_ranks(schedule, *options.cluster, phase, exchange, abandoned, context);
      });
    }
    try {
      const bool enough_runs = 2 * queue.size(phase) > context.threads();
      work_through(schedule, exchange, enough_runs ? context.threads() : 1, context);
    } catch (...) {
      abandoned = true;
      throw;
    }
    if (server.valid()) {
      server.get();
    }
  }
  return queue.counts();
}

void assist_study(const Schedule& schedule, const Cluster& cluster, const Context& context) {
  std::mutex mutex;
  for (const Phase phase : {independent, dependent}) {
    const Exchange exchange = [&](const std::optional<Parcel>& finished) {
      const std::lock_guard lock(mutex);
      cluster.send(0, phase, pack(finished, schedule));
      while (true) {
        if (const std::optional<Cluster::Message> answer = cluster.poll(phase)) {
          return unpack(answer->bytes, schedule);
        }
        context.check_cancelled();
        std::this_thread::sleep_for(polling_pause);
      }
    };
    work_through(schedule, exchange, context.threads(), context);
    cluster.send(0, phase, std::string(end_of_phase));
  }
}

}  // namespace hgl
