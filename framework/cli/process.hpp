// The program as a process: limits on its memory, signals, and its terminal.
#pragma once

#include <hgl/session.hpp>
#include <string_view>

namespace hgl::cli {

/// OpenBLAS starts a thread a core as it loads, which hgl never uses. Each maps a large buffer, and
/// spins for ever if a limit refuses it. Under a limit, this starts the program anew without them.
void restart_without_blas_threads(char** arguments);

/// While it exists, SIGINT and SIGTERM cancel the session's work, which can then end cleanly. If
/// that takes over a second and a half, or the signal comes again, the program ends at once.
class CancelOnSignal {
 public:
  explicit CancelOnSignal(const Session& session);
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
  ~CancelOnSignal();
};

/// Draws a bar on standard error, a few times a second. If that is a log, only a study's runs get a
/// line, once a minute. A total of 0 means not known.
void draw_progress(std::string_view stage, std::size_t done, std::size_t total);
void clear_progress();

}  // namespace hgl::cli
