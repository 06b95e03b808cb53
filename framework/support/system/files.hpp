// Finding and reading files, and writing them whole or not at all.
#pragma once

#include <filesystem>
#include <hgl/error.hpp>
#include <string>
#include <string_view>

namespace hgl {

using Path = std::filesystem::path;

/// A relative path is looked for beside the file that names it (`named_at`; the working directory
/// for the command line), then in `data_dir` and its folder named `subfolder`. Throws InputError.
Path find_file(const std::string& name, const Location& named_at, const Path& data_dir = {},
               const std::string& subfolder = {});

/// All the bytes of a file. Throws InputError, also past `max_bytes`.
std::string read_file(const Path& path, std::size_t max_bytes);

/// Creates a folder and proves that it can be written, so that long work is not lost at its end.
void prepare_folder(const Path& folder);

/// The size and CRC-32 of some bytes.
class Checksum {
 public:
  Checksum& add(std::string_view bytes);
  std::string text() const;

 private:
  std::size_t size_ = 0;
  unsigned long crc_ = 0;
};

/// Written under a temporary name beside its target, which commit() replaces in one step.
/// Without commit() nothing is left behind. To replace several files together, close() them all,
/// then commit() them all. Failures throw std::system_error naming the file.
class OutputFile {
 public:
  explicit OutputFile(Path target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void close();
  void commit();
  /// Complete after close().
  std::string checksum() const { return checksum_.text(); }

 private:
  void write_through(std::string_view bytes);

  Path target_;
  Path temporary_;
  int descriptor_ = -1;
  std::string buffer_;
  Checksum checksum_;
};

void write_file(const Path& target, std::string_view bytes);

/// A new private folder, removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace hgl
