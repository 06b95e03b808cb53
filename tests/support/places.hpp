// The files, folders and programs that tests work with.
#pragma once

#include <string>
#include <vector>

#include "support/system/files.hpp"

namespace hgl::test {

Path source_dir();
Path build_dir();
/// $HGL_DATA, or empty. Tag the cases that use it [public].
Path public_data();

/// Returns `present`. If it is false, the test program ends as skipped, or the case fails where
/// $HGL_REQUIRE_ALL is set.
bool available(bool present, std::string_view what);
bool any_case_skipped();

/// A temporary folder for a test's own files.
class Scratch {
 public:
  Path operator/(const std::string& name) const { return folder_.path() / name; }
  const Path& path() const { return folder_.path(); }
  Path write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

 private:
  TemporaryFolder folder_;
};

struct Exit {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in a folder, with the built `hgl` first on the PATH.
Exit shell(const std::string& command, const Path& folder);

}  // namespace hgl::test
