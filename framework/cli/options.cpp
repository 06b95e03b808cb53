#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "cli/command_line.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {

void Options::flag(const std::string& name, bool& target, const std::string& help) {
  app_.add_flag(name, target, help);
}

void Options::required(const std::string& name, const std::string& placeholder, std::string& target,
                       const std::string& help) {
  app_.add_option(name, target, help)->type_name(placeholder)->required();
}

void Options::add(const std::string& name, const std::string& placeholder, std::string& target,
                  const std::string& help) {
  app_.add_option(name, target, help)->type_name(placeholder);
}

void Options::add(const std::string& name, const std::string& placeholder,
                  std::vector<std::string>& target, const std::string& help) {
  // One value each time, or an option would swallow the positional arguments after it.
  app_.add_option(name, target, help)
      ->type_name(placeholder)
      ->allow_extra_args(!name.starts_with('-'));
}

void Options::add(const std::string& name, const std::string& placeholder,
                  std::optional<double>& target, const std::string& help) {
  const auto read = [name, &target](const std::string& text) {
    target = Value(text).locate({name}).number();
  };
  app_.add_option_function<std::string>(name, read, help)->type_name(placeholder);
}

void Options::add(const std::string& name, const std::string& placeholder,
                  std::optional<std::size_t>& target, const std::string& help) {
  const auto read = [name, &target](const std::string& text) {
    target = whole_number(Value(text).locate({name}), "it", 0, SIZE_MAX);
  };
  app_.add_option_function<std::string>(name, read, help)->type_name(placeholder);
}

void Options::flag_or_value(const std::string& name, const std::string& placeholder,
                            std::optional<std::string>& target, const std::string& help) {
  const auto read = [&target](const CLI::results_t& values) {
    target = values.empty() ? "" : values.front();
    return true;
  };
  app_.add_option(name, read, help)->type_name(placeholder)->expected(0, 1);
}

Command* parse_command_line(int argc, char** argv,
                            const std::vector<std::unique_ptr<Command>>& commands,
                            const std::function<void(Options&)>& declare_common) {
  CLI::App app("Learning on hypergraphs: multi-label and multi-class, with one view or many.",
               "hgl");
  app.set_version_flag("--version", std::string("hgl ") + version());
  app.footer(
      "To begin: hgl run blend --data TABLE --class COLUMN --validate 5\n`hgl COMMAND --help` "
      "lists a command's options.");
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const auto& command : commands) {
    Options options(*app.add_subcommand(command->name(), command->summary())->footer(""));
    command->declare(options);
    declare_common(options);
    names.push_back(command->name());
  }
  if (argc > 1 && argv[1][0] != '-' && std::count(names.begin(), names.end(), argv[1]) == 0) {
    throw InputError("there is no command " + in_quotes(argv[1]) + "; " + suggest(argv[1], names));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()) + "; see --help");
  }
  for (const auto& command : commands) {
    if (app.got_subcommand(command->name())) {
      return command.get();
    }
  }
  throw InputError("name a command\n\n" + app.help());
}

}  // namespace hgl::cli
