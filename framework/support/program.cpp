// Boost.Process is slow to compile, so it has this file to itself.

// Its own test for vfork() is out of date, and leaves use_vfork declared but not defined.
#define BOOST_POSIX_HAS_VFORK 1

#include <algorithm>
#include <chrono>
#include <fstream>
#include <hgl/exchange.hpp>
#include <thread>

// Boost 1.86 moved this interface to v1/.
#if __has_include(<boost/process/v1.hpp>)
#define BOOST_PROCESS_VERSION 1
#include <boost/process/v1.hpp>
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/group.hpp>
#include <boost/process/io.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/search_path.hpp>
#endif

#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

namespace process = boost::process;

std::string end_of_output(const Path& log) {
  constexpr std::streamoff most = 1500;
  std::ifstream file(log, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - most));
  std::string text(std::istreambuf_iterator<char>(file), {});
  std::ranges::replace_if(
      text, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, ' ');
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

/// Left to read the PATH itself, Boost throws if the user's locale is not installed.
std::string find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  const std::vector<std::string> folders = split_text(path != nullptr ? path : "", ':');
  return process::search_path(name, {folders.begin(), folders.end()}).string();
}

}  // namespace

ProgramEnd run_program(const std::vector<std::string>& arguments,
                       const std::function<bool()>& goes_on) {
  using Cause = ProgramEnd::Cause;
  const std::string& name = arguments.at(0);
  const std::string program = name.find('/') != std::string::npos ? name : find_program(name);
  if (program.empty()) {
    return {Cause::not_started, 0, "there is no such program on the PATH"};
  }
  const TemporaryFolder folder;
  const Path log = folder.path() / "output.txt";
  std::error_code error;
  process::group group;
  // fork() would copy the page tables of all the data, and run OpenBLAS's handlers.
  process::child child(
      process::exe = program, process::args = std::vector(arguments.begin() + 1, arguments.end()),
      process::std_in<process::null, (process::std_out & process::std_err)> log.string(), group,
      process::posix::use_vfork, error);
  if (error) {
    return {Cause::not_started, 0, error.message()};
  }
  const auto stop = [&] {
    group.terminate(error);
    child.wait(error);
  };
  try {
    while (child.running()) {
      if (goes_on && !goes_on()) {
        stop();
        return {Cause::stopped, 0, end_of_output(log)};
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  } catch (...) {
    stop();
    throw;
  }
  group.detach();
  return {WIFSIGNALED(child.native_exit_code()) ? Cause::signalled : Cause::exited,
          child.exit_code(), end_of_output(log)};
}

}  // namespace hgl
