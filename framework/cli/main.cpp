#include <csignal>
#include <iostream>

#include "cli/command_line.hpp"
#include "cli/invocation.hpp"
#include "cli/process_guards.hpp"

namespace hgl::cli {
namespace {

int dispatch(int argc, char** argv) {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {make_run_command, make_predict_command, make_study_command, make_bound_command,
        make_inspect_command, make_draw_command, make_cluster_command, make_embed_command,
        make_suggest_command, make_check_command, make_plugins_command}) {
    commands.push_back(make());
  }
  CommonOptions common;
  Command* command =
      parse_command_line(argc, argv, commands, [&](Options& options) { common.declare(options); });
  if (command == nullptr) {
    return 0;
  }
  Invocation invocation(common);
  const CancelOnSignal signals(invocation.session());
  try {
    const int status = command->execute(invocation);
    invocation.print_messages();
    return status;
  } catch (...) {
    invocation.print_messages();
    throw;
  }
}

int fail(const std::string& message, int status) {
  std::cerr << "hgl: error: " << message << '\n';
  return status;
}

}  // namespace
}  // namespace hgl::cli

int main(int argc, char** argv) {
  using hgl::cli::fail;
  // A file size limit then fails the write, which cleans up, instead of killing the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    hgl::cli::restart_without_blas_threads(argv);
    return hgl::cli::dispatch(argc, argv);
  } catch (const hgl::InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; `hgl inspect --spec` tells what a run needs", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
