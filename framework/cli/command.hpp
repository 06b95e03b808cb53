// What a subcommand is made of. Only options.cpp includes CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hgl::cli {

/// Binds a subcommand's arguments to variables. A name without dashes is a positional argument.
class Options {
 public:
  Options(CLI::App& app, std::function<void()> parser) : app_(app), parse_(std::move(parser)) {}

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

  /// Fills in the variables. An Invocation calls it, once it has added the common options.
  void parse() const { parse_(); }

 private:
  CLI::App& app_;
  std::function<void()> parse_;
};

struct Command {
  std::string name;
  std::string summary;
  /// Declares its options, makes an Invocation of them, and works. Returns the exit status; an
  /// InputError becomes status 2, and any other exception status 1.
  int (*run)(Options& options);
};

/// Runs the command that the arguments name, or answers --help or --version.
int dispatch(int argc, char** argv, std::span<const Command> commands);

int run_command(Options& options);
int predict_command(Options& options);
int study_command(Options& options);
int bound_command(Options& options);
int inspect_command(Options& options);
int draw_command(Options& options);
int cluster_command(Options& options);
int embed_command(Options& options);
int suggest_command(Options& options);
int complete_command(Options& options);
int check_command(Options& options);
int plugins_command(Options& options);

}  // namespace hgl::cli
