#include "support/places.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdint>
#include <cstdlib>

namespace hgl::test {
namespace {

bool skipped_a_case = false;

}  // namespace

Path source_dir() { return HGL_SOURCE_DIR; }

Path build_dir() { return HGL_BUILD_DIR; }

Path public_data() {
  const char* folder = std::getenv("HGL_DATA");
  return folder == nullptr ? Path() : Path(folder);
}

bool available(bool present, std::string_view what) {
  if (!present && std::getenv("HGL_REQUIRE_ALL") != nullptr) {
    throw std::runtime_error(fmt::format("this test needs {}", what));
  }
  if (!present) {
    fmt::print("Skipped a case that needs {}.\n", what);
    skipped_a_case = true;
  }
  return present;
}

bool any_case_skipped() { return skipped_a_case; }

Path Scratch::write(const std::string& name, const std::string& content) const {
  Path file = *this / name;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, content);
  return file;
}

std::string Scratch::read(const std::string& name) const {
  return read_file(*this / name, SIZE_MAX);
}

Exit shell(const std::string& command, const Path& folder) {
  const Scratch capture;
  const Path script =
      capture.write("script", fmt::format("PATH='{}/bin':$PATH\ncd '{}' || exit 99\n{}\n",
                                          build_dir().string(), folder.string(), command));
  const std::string line =
      fmt::format("bash '{0}' </dev/null >'{0}.out' 2>'{0}.err'", script.string());
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, capture.read("script.out"),
          capture.read("script.err")};
}

}  // namespace hgl::test
