#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <mutex>

#include "cli/invocation.hpp"
#include "support/system/memory.hpp"
#include "support/system/timing.hpp"

namespace hgl::cli {
namespace {

struct Bar {
  std::mutex mutex;
  std::string stage;
  Stopwatch since_start;
  Stopwatch since_drawn;
  /// Work that was done before, as in a resumed study, says nothing of the pace.
  std::size_t done_at_start = 0;
  bool is_shown = false;
};

Bar& the_bar() {
  static Bar bar;
  return bar;
}

std::string time_left(double seconds) {
  const auto whole = std::lround(seconds);
  if (whole >= 3600) {
    return fmt::format("{} h {} min left", whole / 3600, whole % 3600 / 60);
  }
  return whole >= 60 ? fmt::format("{} min {} s left", whole / 60, whole % 60)
                     : fmt::format("{} s left", whole);
}

std::atomic<const Session*> session_to_cancel = nullptr;
std::atomic<bool> is_stopping = false;

/// For work that does not look at the cancellation, such as one call of LAPACK or of a plugin.
void end_at_once(int /*signal*/) {
  constexpr std::string_view message = "hgl: error: interrupted\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

void start_stopping(int signal) {
  session_to_cancel.load()->cancel();
  std::signal(signal, SIG_DFL);
  if (!is_stopping.exchange(true)) {
    std::signal(SIGALRM, end_at_once);
    const itimerval patience{{}, {1, 500'000}};
    setitimer(ITIMER_REAL, &patience, nullptr);
  }
}

void handle_stops(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

}  // namespace

void draw_progress(std::string_view stage, std::size_t done, std::size_t total) {
  Bar& bar = the_bar();
  const std::scoped_lock lock(bar.mutex);
  if (bar.stage != stage || done < bar.done_at_start) {
    bar.stage = stage;
    bar.since_start = {};
    bar.done_at_start = done;
  }
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (bar.since_drawn.seconds() < (is_terminal ? 0.15 : 60) || !(is_terminal || stage == "runs")) {
    return;
  }
  bar.since_drawn = {};
  std::string line = fmt::format("{} {}", stage, done);
  if (total > 0) {
    constexpr std::size_t width = 30;
    done = std::min(done, total);
    line = fmt::format("{} [{:<{}}] {}/{}", stage, std::string(width * done / total, '#'), width,
                       done, total);
    if (done > bar.done_at_start) {
      const double pace = bar.since_start.seconds() / static_cast<double>(done - bar.done_at_start);
      line.append(", ").append(time_left(pace * static_cast<double>(total - done)));
    }
  }
  std::cerr << (is_terminal ? "\r" + line + "\033[K" : line + "\n") << std::flush;
  bar.is_shown = is_terminal;
}

void clear_progress() {
  Bar& bar = the_bar();
  const std::scoped_lock lock(bar.mutex);
  if (std::exchange(bar.is_shown, false)) {
    std::cerr << "\r\033[K" << std::flush;
  }
}

void restart_without_blas_threads(char** arguments) {
  constexpr const char* variable = "OPENBLAS_NUM_THREADS";
  const char* threads = std::getenv(variable);
  if (address_space_left() && (threads == nullptr || std::string_view(threads) != "1")) {
    setenv(variable, "1", 1);
    execv(std::filesystem::read_symlink("/proc/self/exe").c_str(), arguments);
  }
}

CancelOnSignal::CancelOnSignal(const Session& session) {
  session_to_cancel = &session;
  handle_stops(start_stopping);
}

CancelOnSignal::~CancelOnSignal() { handle_stops(SIG_DFL); }

}  // namespace hgl::cli
