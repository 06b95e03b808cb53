#include <csignal>
#include <iostream>

#include "cli/command.hpp"
#include "cli/invocation.hpp"

namespace hgl::cli {
namespace {

const std::vector<Command> all_commands = {
    {"run", "Run a spec on a data set", run_command},
    {"predict", "Score new rows with a saved model", predict_command},
    {"study", "Compare methods over data sets, settings and repeats, and write a report",
     study_command},
    {"bound", "Give the Rademacher and error bounds of a spec on a data set", bound_command},
    {"inspect", "Describe a data set, and the graphs that a spec builds on it", inspect_command},
    {"draw", "Draw a data set's labels, or its own hyperedges", draw_command},
    {"cluster", "Divide the rows into clusters", cluster_command},
    {"embed", "Give each row coordinates, close to its neighbours'", embed_command},
    {"suggest", "Suggest the rows to label next", suggest_command},
    {"complete", "Rank the rows that belong with partial sets", complete_command},
    {"check", "Check specs, data set files and studies without running them", check_command},
    {"plugins", "List the components, or one's parameters; verify a plugin", plugins_command}};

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
    return hgl::cli::dispatch(argc, argv, hgl::cli::all_commands);
  } catch (const hgl::InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; `hgl inspect --spec` tells what a run needs", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
