// Reading users' files as hgl does, and handing work to other programs.
#pragma once

#include <filesystem>
#include <functional>
#include <hgl/error.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

/// Calls `take` for each record of a small table, which may be packed and in any of the encodings
/// that hgl reads unasked. Cells are parted by the first of tab, semicolon and comma that parts the
/// first record. Empty lines and those that start with # are passed over. Throws InputError.
HGL_API void read_records(const std::filesystem::path& file,
                          const std::function<void(std::span<const std::string_view> cells,
                                                   const Location& where)>& take);

/// A sparse matrix that need not be held in memory.
struct MatrixEntries {
  using Visit = std::function<void(std::size_t row, std::size_t column, double value)>;

  std::size_t rows = 0;
  std::size_t columns = 0;
  /// Visits every entry, the same way each time that it is called.
  std::function<void(const Visit&)> for_each;
  /// If so, only the lower triangle is visited.
  bool symmetric = false;
};

/// Hands the text of a Matrix Market file to `write`, piece by piece.
HGL_API void write_matrix_market(const MatrixEntries& matrix,
                                 const std::function<void(std::string_view)>& write);

/// Calls `work` with a new folder that only this user can read, and then removes the folder.
HGL_API void in_temporary_folder(const std::function<void(const std::filesystem::path&)>& work);

struct ProgramEnd {
  enum class Cause { exited, signalled, stopped, not_started };

  Cause cause = Cause::exited;
  /// The exit status or the signal.
  int code = 0;
  /// The end of what it printed, without control characters; or why it could not start.
  std::string output = {};
};

/// Runs a program, found through PATH, with no shell and no input. `goes_on` is asked while it
/// runs; if that says no or throws, the program is killed with all that it has started.
HGL_API ProgramEnd run_program(const std::vector<std::string>& arguments,
                               const std::function<bool()>& goes_on = {});

}  // namespace hgl
