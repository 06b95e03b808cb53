// What every subcommand shares: the common options, the session, the context and the terminal.
#pragma once

#include <hgl/session.hpp>
#include <set>

#include "cli/command.hpp"
#include "cli/data_options.hpp"
#include "data/load.hpp"

namespace hgl::cli {

struct CommonOptions {
  std::optional<std::size_t> threads;
  std::optional<std::size_t> seed;
  bool quiet = false;
  bool allow_code = false;
  std::string data_dir;
  std::vector<std::string> plugin_dirs;

  void declare(Options& options);
};

class Invocation {
 public:
  explicit Invocation(CommonOptions options);

  const CommonOptions& options() const { return options_; }
  const Session& session() const { return session_; }
  const Registry& registry() const { return session_.registry(); }
  /// Its progress() draws a bar with the time left, if standard error is a terminal.
  const Context& context() const { return context_; }
  LoadOptions load_options() const;

  /// A checked spec with each "KEY=VALUE" applied. Call it before any work: unless --seed was
  /// given, the context takes the spec's seed.
  Spec load_spec(const std::string& name, const std::vector<std::string>& changes);
  void adopt_seed(const Spec& spec);
  Dataset load_data(const DataOptions& data);
  Dataset load_data(const DataOptions& data, const LoadOptions& options);

  /// Clears the bar and prints the context's new notes and warnings. Also done when a command ends.
  void print_messages();
  /// A result, on standard output.
  void print(const std::string& text);

 private:
  CommonOptions options_;
  SerialBlas serial_blas_;
  Session session_;
  Context context_;
  std::set<std::string> printed_;
};

}  // namespace hgl::cli
