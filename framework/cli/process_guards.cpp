#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "cli/process.hpp"
#include "support/system/memory.hpp"

namespace hgl::cli {
namespace {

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
