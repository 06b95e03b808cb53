// Running another program, with no shell, on files in a private folder.
#pragma once

#include <filesystem>
#include <hgl/plugin.hpp>

namespace hgl::command {

using Path = std::filesystem::path;

/// A new folder that only this user can read, removed with all it holds.
class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// Runs the program with its output sent to `log`, and waits. Throws an InputError at `where` if it
/// cannot start, fails or outlasts `seconds`; the error quotes the end of its output.
void run_program(std::vector<std::string> arguments, const Path& log, double seconds,
                 const Location& where, const Context& context);

/// Another program's text for a message, with control characters replaced.
std::string harmless(std::string text);

}  // namespace hgl::command
