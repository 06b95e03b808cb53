#include "study/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "study/comparison.hpp"
#include "study/mpi.hpp"
#include "study/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Runs that keep another run's tuned values wait for the second phase. Also the MPI tag.
enum Phase { independent, dependent };

/// A run with a result: on its way out that of the run which tunes it, on its way back its own.
struct Job {
  std::size_t run = 0;
  RunResult result;
};

/// Hands in a finished run, if there is one, and takes the next, if there is one.
using Exchange = std::function<std::optional<Job>(const std::optional<Job>&)>;

/// With one worker, each run has all the threads; with more, each has one.
void work_through(const Schedule& schedule, const Exchange& exchange, std::size_t workers,
                  const Context& context) {
  const auto work = [&](std::size_t /*worker*/) {
    std::optional<Job> job = exchange(std::nullopt);
    while (job) {
      context.check_cancelled();
      job->result = perform_run(schedule, schedule.runs[job->run], job->result.record, context);
      job = exchange(job);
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
  RunQueue(const Schedule& schedule, const StudyStore& store, const StudyOptions& options,
           const Context& context)
      : schedule_(schedule), store_(store), context_(context) {
    std::size_t damaged = 0;
    for (std::size_t at = 0; at < schedule.runs.size(); ++at) {
      const PlannedRun& run = schedule.runs[at];
      if (run.lane % options.shard.count != options.shard.index) {
        continue;
      }
      const std::optional<RunRecord> stored = store.load(run.key);
      damaged += !stored && store.has_run(run.key) ? 1 : 0;
      if (stored && stored->error.empty() &&
          (!schedule.layout.keeps_scores || stored->metrics.empty() || store.has_scores(run.key))) {
        ++reused_;
      } else {
        waiting_[run.tuned_by ? dependent : independent].push_back(at);
        ++total_;
      }
    }
    if (damaged > 0) {
      context.note(counted(damaged, "stored run was", "stored runs were") +
                   " damaged or changed, and will be done again");
    }
    report_progress();
  }

  std::size_t size(Phase phase) const { return waiting_[phase].size(); }
  StudyOutcome outcome() const {
    return {store_.collect(schedule_.layout), reused_, ran_, failed_};
  }

  std::optional<Job> exchange(Phase phase, const std::optional<Job>& finished) {
    if (finished) {
      store_.save(schedule_.runs[finished->run].key, finished->result);
    }
    const std::lock_guard lock(mutex_);
    if (finished) {
      ++ran_;
      failed_ += finished->result.record.error.empty() ? 0 : 1;
      report_progress();
    }
    if (taken_[phase] == waiting_[phase].size()) {
      return std::nullopt;
    }
    Job next{waiting_[phase][taken_[phase]++], {}};
    if (const std::optional<std::size_t> tuner = schedule_.runs[next.run].tuned_by) {
      RunRecord lost;
      lost.error = "its record is gone";
      next.result.record = store_.load(schedule_.runs[*tuner].key).value_or(lost);
    }
    return next;
  }

 private:
  void report_progress() const {
    if (total_ > 0) {
      context_.progress("runs", ran_, total_);
    }
  }

  const Schedule& schedule_;
  const StudyStore& store_;
  const Context& context_;
  std::mutex mutex_;
  std::array<std::vector<std::size_t>, 2> waiting_;
  std::array<std::size_t, 2> taken_ = {};
  std::size_t total_ = 0;
  std::size_t reused_ = 0;
  std::size_t ran_ = 0;
  std::size_t failed_ = 0;
};

// Between ranks, a job is "POSITION SIZE\nRECORD\n", then SIZE bytes of scores, then the truth.
// No job is the empty text.
constexpr std::string_view end_of_phase = "done";
constexpr std::chrono::milliseconds polling_pause{1};

std::string pack(const std::optional<Job>& job, const Schedule& schedule) {
  if (!job) {
    return "";
  }
  const RunResult& result = job->result;
  return fmt::format("{} {}\n{}{}{}", job->run, result.scores.size(),
                     encode_record(schedule.runs[job->run].key, result.record), result.scores,
                     result.truth);
}

std::optional<Job> unpack(const std::string& bytes, const Schedule& schedule) {
  if (bytes.empty()) {
    return std::nullopt;
  }
  const std::size_t head_end = bytes.find('\n');
  const std::size_t record_end = bytes.find('\n', head_end + 1) + 1;
  const std::vector<std::string> head = split_text(bytes.substr(0, head_end), ' ');
  const auto run = static_cast<std::size_t>(parse_integer(head.at(0)).value_or(-1));
  // The record's checksum covers its key.
  std::optional<RunRecord> record;
  if (run < schedule.runs.size()) {
    record = decode_record(schedule.runs[run].key, bytes.substr(head_end, record_end - head_end));
  }
  if (!record) {
    throw InputError(
        "the MPI ranks see different studies; give them all the same files, options and release");
  }
  const auto size = static_cast<std::size_t>(parse_integer(head.at(1)).value_or(0));
  return Job{run,
             {std::move(*record), bytes.substr(record_end, size), bytes.substr(record_end + size)}};
}

void serve_ranks(const Schedule& schedule, const MpiWorld& world, Phase phase,
                 const Exchange& exchange, const std::atomic<bool>& abandoned,
                 const Context& context) {
  for (int working = world.size() - 1; working > 0 && !abandoned;) {
    const std::optional<MpiWorld::Message> message = world.poll(phase);
    if (!message) {
      context.check_cancelled();
      std::this_thread::sleep_for(polling_pause);
    } else if (message->bytes == end_of_phase) {
      --working;
    } else {
      world.send(message->from, phase, pack(exchange(unpack(message->bytes, schedule)), schedule));
    }
  }
}

/// An edited study keeps its folder, and so does one that loses none of the stored runs.
void refuse_if_another(const StudyLayout& stored, const StudyLayout& layout, const Path& folder) {
  if (stored.title != layout.title && stored.file != layout.file &&
      !std::ranges::includes(run_keys(layout), run_keys(stored))) {
    throw InputError(
        {folder.string()},
        fmt::format("this folder holds another study, {}; choose another --out, or delete its {} "
                    "to take the folder over and reuse what runs fit",
                    in_quotes(stored.title), StudyStore::layout_name));
  }
}

void take_folder(const StudyLayout& layout, const StudyStore& store, const FolderLock& lock) {
  if (const std::optional<StudyLayout> stored = store.find_layout()) {
    if (lock.others_at_work() &&
        (stored->title != layout.title || run_keys(*stored) != run_keys(layout))) {
      throw InputError({store.folder().string()},
                       fmt::format("another study, or another form of {}, is running in this "
                                   "folder; wait for it to end, or choose another --out",
                                   in_quotes(stored->title)));
    }
    refuse_if_another(*stored, layout, store.folder());
  }
  store.save_layout(layout);
  lock.start_work();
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

StudyOutcome conduct_study(const Schedule& schedule, const StudyOptions& options,
                           const Context& context) {
  const StudyStore store(options.out);
  prepare_folder(options.out);
  const FolderLock lock(options.out);
  take_folder(schedule.layout, store, lock);
  RunQueue queue(schedule, store, options, context);
  for (const Phase phase : {independent, dependent}) {
    const Exchange exchange = [&](const std::optional<Job>& finished) {
      return queue.exchange(phase, finished);
    };
    // Rank 0 does runs like the others, so a thread that mostly sleeps answers them meanwhile.
    std::atomic<bool> abandoned = false;
    std::future<void> server;
    if (options.world != nullptr) {
      server = std::async(std::launch::async, [&] {
        serve_ranks(schedule, *options.world, phase, exchange, abandoned, context);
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
  return queue.outcome();
}

void assist_study(const Schedule& schedule, const MpiWorld& world, const Context& context) {
  std::mutex mutex;
  for (const Phase phase : {independent, dependent}) {
    const Exchange exchange = [&](const std::optional<Job>& finished) {
      const std::lock_guard lock(mutex);
      world.send(0, phase, pack(finished, schedule));
      while (true) {
        if (const std::optional<MpiWorld::Message> answer = world.poll(phase)) {
          return unpack(answer->bytes, schedule);
        }
        context.check_cancelled();
        std::this_thread::sleep_for(polling_pause);
      }
    };
    work_through(schedule, exchange, context.threads(), context);
    world.send(0, phase, std::string(end_of_phase));
  }
}

StudyResults reopen_study(const Path& folder, const Path& out, const Registry& registry) {
  const StudyStore store(folder);
  std::optional<StudyLayout> layout = store.find_layout();
  if (!layout) {
    throw InputError({(folder / StudyStore::layout_name).string()},
                     "this is damaged, or no stored study; run the study's YAML file with this "
                     "folder as --out, which keeps the finished runs");
  }
  if (const std::optional<StudyLayout> other = StudyStore(out).find_layout()) {
    refuse_if_another(*other, *layout, out);
  }
  if (layout->measured.empty()) {
    layout->measured = study_metrics(registry);
  }
  return store.collect(std::move(*layout));
}

}  // namespace hgl
