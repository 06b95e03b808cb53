#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <mutex>

#include "cli/process.hpp"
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

}  // namespace

void draw_progress(std::string_view stage, std::size_t done, std::size_t total) {
  Bar& bar = the_bar();
  const std::scoped_lock lock(bar.mutex);
  if (bar.stage != stage || done < bar.done_at_start) {
    bar.stage = stage;
    bar.since_start = {};
    bar.done_at_start = done;
  }
  if (bar.since_drawn.seconds() < 0.15) {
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
  std::cerr << "\r" << line << "\033[K" << std::flush;
  bar.is_shown = true;
}

void clear_progress() {
  Bar& bar = the_bar();
  const std::scoped_lock lock(bar.mutex);
  if (std::exchange(bar.is_shown, false)) {
    std::cerr << "\r\033[K" << std::flush;
  }
}

}  // namespace hgl::cli
