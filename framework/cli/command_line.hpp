#pragma once

#include <functional>

#include "cli/command.hpp"

namespace hgl::cli {

/// Fills in the options of the command that the arguments name, and returns it. Returns nullptr
/// after --help or --version, and throws InputError for bad usage.
Command* parse_command_line(int argc, char** argv,
                            const std::vector<std::unique_ptr<Command>>& commands,
                            const std::function<void(Options&)>& declare_common);

}  // namespace hgl::cli
