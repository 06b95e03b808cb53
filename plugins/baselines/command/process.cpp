#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

namespace hgl::command {
namespace {

// The child leads a process group, so that whatever it has started ends with it.
class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ > 0) {
      kill(-id_, SIGKILL);
      waitpid(id_, nullptr, 0);
    }
  }

  /// Its wait status, once it has ended.
  std::optional<int> poll() {
    int status = 0;
    const pid_t ended = waitpid(id_, &status, WNOHANG);
    if (ended == 0 || (ended < 0 && errno == EINTR)) {
      return std::nullopt;
    }
    id_ = 0;
    if (ended < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for the program");
    }
    return status;
  }

 private:
  pid_t id_;
};

pid_t spawn(std::vector<std::string>& arguments, const Path& log, const Location& where) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) {
    pointers.push_back(argument.data());
  }
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = posix_spawnp(&id, pointers[0], &files, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw InputError(where, "cannot run '" + harmless(arguments[0]) +
                                "': " + std::generic_category().message(error) +
                                ". `run` is a list: the program, then each argument");
  }
  return id;
}

std::string last_words(const Path& log) {
  constexpr std::streamoff most = 1500;
  std::ifstream file(log, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - most));
  std::string text(std::istreambuf_iterator<char>(file), {});
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return text.empty() ? "" : ". Its output ends:\n" + harmless(text);
}

}  // namespace

WorkFolder::WorkFolder() {
  std::string name = std::filesystem::temp_directory_path() / "hgl-command-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  }
  path_ = name;
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void run_program(std::vector<std::string> arguments, const Path& log, double seconds,
                 const Location& where, const Context& context) {
  const std::string name = "'" + harmless(arguments[0]) + "'";
  const auto start = std::chrono::steady_clock::now();
  Child child(spawn(arguments, log, where));
  std::optional<int> ended;
  while (!(ended = child.poll())) {
    context.check_cancelled();
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() > seconds) {
      throw InputError(where, name + " was stopped at its `timeout`" + last_words(log));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  const int status = *ended;
  if (WIFSIGNALED(status)) {
    throw InputError(
        where, name + " was ended by signal " + std::to_string(WTERMSIG(status)) + last_words(log));
  }
  if (WEXITSTATUS(status) != 0) {
    throw InputError(where, name + " failed with status " + std::to_string(WEXITSTATUS(status)) +
                                last_words(log));
  }
}

std::string harmless(std::string text) {
  for (char& c : text) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\n') || c == '\x7f') {
      c = ' ';
    }
  }
  return text;
}

}  // namespace hgl::command
