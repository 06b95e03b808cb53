// What every subcommand shares: the common options, the session, the context and the terminal.
#pragma once

#include <hgl/session.hpp>
#include <set>
#include <string_view>

#include "cli/command.hpp"
#include "cli/data_options.hpp"
#include "data/load.hpp"
#include "support/system/outputs.hpp"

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

struct CommonOptions {
  std::optional<std::size_t> threads;
  std::optional<std::size_t> seed;
  bool quiet = false;
  bool allow_code = false;
  std::string data_dir;
  std::vector<std::string> plugin_dirs;
};

class Invocation {
 public:
  /// Adds the common options to those of a command, and parses them all.
  explicit Invocation(Options& options);
  ~Invocation() { print_messages(); }

  const CommonOptions& options() const { return options_; }
  const Registry& registry() const { return session_.registry(); }
  /// Its progress() draws a bar with the time left.
  const Context& context() const { return context_; }
  LoadOptions load_options() const;

  /// A checked spec with each "KEY=VALUE" applied. Call it before any work: unless --seed was
  /// given, the context takes the spec's seed.
  Spec load_spec(const std::string& name, const std::vector<std::string>& changes);
  void adopt_seed(const Spec& spec);
  Dataset load_data(const DataOptions& data, bool labels_optional = false);
  /// The same for a command that describes labels: each value becomes one, true above its median.
  Dataset load_labelled(const DataOptions& data, bool labels_optional = false);
  /// Outputs that will not replace the data's files, nor those of a spec or a model.
  Outputs outputs(const Value& spec, const DataOptions& data) const;

  /// Clears the bar and prints the context's new notes and warnings.
  void print_messages();
  /// A result, on standard output.
  void print(const std::string& text);

 private:
  CommonOptions options_;
  SerialBlas serial_blas_;
  Session session_;
  Context context_;
  CancelOnSignal signals_{session_};
  std::set<std::string> printed_;
};

}  // namespace hgl::cli
