// What a subcommand is made of. Only options.cpp includes CLI11, which is slow to compile.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hgl::cli {

/// Binds a subcommand's arguments to variables. A name without dashes is a positional argument.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  void flag(const std::string& name, bool& target, const std::string& help);
  /// `placeholder` is what the help shows for the value, such as "DIR".
  void required(const std::string& name, const std::string& placeholder, std::string& target,
                const std::string& help);
  void add(const std::string& name, const std::string& placeholder, std::string& target,
           const std::string& help);
  /// May be given many times.
  void add(const std::string& name, const std::string& placeholder,
           std::vector<std::string>& target, const std::string& help);
  void add(const std::string& name, const std::string& placeholder, std::optional<double>& target,
           const std::string& help);
  void add(const std::string& name, const std::string& placeholder,
           std::optional<std::size_t>& target, const std::string& help);
  /// Its value may be left out, and is then empty.
  void flag_or_value(const std::string& name, const std::string& placeholder,
                     std::optional<std::string>& target, const std::string& help);

 private:
  CLI::App& app_;
};

class Invocation;

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual std::string name() const = 0;
  virtual std::string summary() const = 0;
  /// The options that all commands share are added after these.
  virtual void declare(Options& options) = 0;
  /// Returns the exit status. An InputError becomes status 2, any other exception status 1.
  virtual int execute(Invocation& invocation) = 0;
};

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_predict_command();
std::unique_ptr<Command> make_study_command();
std::unique_ptr<Command> make_bound_command();
std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_draw_command();
std::unique_ptr<Command> make_cluster_command();
std::unique_ptr<Command> make_embed_command();
std::unique_ptr<Command> make_suggest_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_plugins_command();

}  // namespace hgl::cli
