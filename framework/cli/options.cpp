#include <CLI/CLI.hpp>

#include "cli/command.hpp"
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

int dispatch(int argc, char** argv, std::span<const Command> commands) {
  CLI::App app("Learning on hypergraphs: multi-label and multi-class, with one view or many.",
               "hgl");
  app.set_version_flag("--version", std::string("hgl ") + version());
  app.footer(
      "To begin: hgl run blend --data TABLE --class COLUMN --validate 5\n`hgl COMMAND --help` "
      "lists a command's options.");
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    app.add_subcommand(command.name, command.summary)->footer("");
    names.push_back(command.name);
  }
  const std::string word = argc > 1 ? argv[1] : "-";
  const auto parse = [&] { app.parse(argc, argv); };
  try {
    if (const auto chosen = std::ranges::find(commands, word, &Command::name);
        chosen != commands.end()) {
      Options options(*app.get_subcommand(word), parse);
      return chosen->run(options);
    }
    if (!word.starts_with('-')) {
      throw InputError("there is no command " + in_quotes(word) + "; " + suggest(word, names));
    }
    parse();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()) + "; see --help");
  }
  throw InputError("name a command\n\n" + app.help());
}

}  // namespace hgl::cli
