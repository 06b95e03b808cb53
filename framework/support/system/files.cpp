#include "support/system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t output_buffer_bytes = std::size_t{1} << 20;

[[noreturn]] void fail_to_write(const Path& file) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

constexpr std::string_view part_prefix = ".hgl-";

/// Tries hidden names beside the target until `create` makes a file under one.
template <class Create>
Path create_part(const Path& target, const Create& create) {
  static std::atomic<unsigned> serial = 0;
  while (true) {
    Path part = target.parent_path() / fmt::format("{}{}-{}.part", part_prefix, getpid(), serial++);
    if (create(part)) {
      return part;
    }
    if (errno != EEXIST) {
      fail_to_write(target);
    }
  }
}

/// A part is abandoned if its process is gone and, as that may be on another machine, nothing
/// holds its lock.
void remove_abandoned_parts(const Path& folder) {
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unlisted)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(part_prefix) || !name.ends_with(".part")) {
      continue;
    }
    const auto writer = parse_integer(split_text(name, '-')[1]);
    if (!writer || kill(static_cast<pid_t>(*writer), 0) == 0 || errno != ESRCH) {
      continue;
    }
    const int part = open(entry.path().c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (part >= 0) {
      if (flock(part, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
        unlink(entry.path().c_str());
      }
      close(part);
    }
  }
}

}  // namespace

Path find_file(const std::string& name, const Location& named_at, const Path& data_dir,
               const std::string& subfolder) {
  std::vector<Path> candidates{Path(named_at.file).parent_path() / name};
  if (!data_dir.empty() && Path(name).is_relative()) {
    candidates.push_back(data_dir / name);
    if (!subfolder.empty()) {
      candidates.push_back(data_dir / subfolder / name);
    }
  }
  std::vector<std::string> tried;
  for (const Path& candidate : candidates) {
    std::error_code error;
    if (std::filesystem::exists(candidate, error) &&
        !std::filesystem::is_directory(candidate, error)) {
      return candidate;
    }
    tried.push_back(candidate.string());
  }
  const std::string places = tried == std::vector{name} ? "" : "; looked for " + list_names(tried);
  throw InputError(named_at, fmt::format("there is no file {}{}", in_quotes(name), places));
}

std::string read_file(const Path& path, std::size_t max_bytes) {
  const Location where{path.string()};
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));
  }
  const auto check_size = [&](std::uintmax_t size) {
    if (size > max_bytes) {
      throw InputError(where, "the file is larger than the limit of " +
                                  format_bytes(static_cast<double>(max_bytes)));
    }
  };
  std::string bytes;
  std::error_code no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path, no_size); !no_size) {
    check_size(size);
    require_memory(static_cast<double>(size), "reading " + path.string());
    bytes.reserve(size);
  }
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    check_size(bytes.size());
  }
  if (stream.bad()) {
    throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));
  }
  return bytes;
}

void prepare_folder(const Path& folder) {
  try {
    const Path place = folder.empty() ? "." : folder;
    std::filesystem::create_directories(place);
    remove_abandoned_parts(place);
    OutputFile probe(place / "probe");
    probe.write("probe");
    probe.close();
  } catch (const std::system_error& error) {
    throw InputError({folder.string()}, "cannot write in this folder: " + error.code().message());
  }
}

Checksum& Checksum::add(std::string_view bytes) {
  size_ += bytes.size();
  crc_ = bytes.empty() ? crc_
                       : crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return *this;
}

std::string Checksum::text() const { return fmt::format("{}-{:08x}", size_, crc_); }

OutputFile::OutputFile(Path target) : target_(std::move(target)) {
  std::error_code ignored;
  // Renaming would replace a device or a pipe, or fail on a folder after other files had moved.
  if (std::filesystem::exists(target_, ignored) &&
      !std::filesystem::is_regular_file(target_, ignored)) {
    throw InputError({target_.string()}, "cannot write here: it is not an ordinary file");
  }
  // A file with no name vanishes however the process ends. Some file systems, such as NFS, have
  // none.
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ =
        open((target_.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) {
    temporary_ = create_part(target_, [&](const Path& part) {
      descriptor_ = open(part.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      return descriptor_ >= 0;
    });
  }
  flock(descriptor_, LOCK_EX | LOCK_NB);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() < output_buffer_bytes) {
    buffer_ += bytes;
    return;
  }
  write_through(buffer_);
  buffer_.clear();
  write_through(bytes);
}

void OutputFile::write_through(std::string_view bytes) {
  checksum_.add(bytes);
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      fail_to_write(target_);
    }
  }
}

void OutputFile::close() {
  if (descriptor_ < 0) {
    return;
  }
  write_through(std::exchange(buffer_, {}));
  // Closing a copy reports late errors, and keeps the file and its lock until commit().
  if (::close(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0)) != 0) {
    fail_to_write(target_);
  }
}

void OutputFile::commit() {
  close();
  if (temporary_.empty()) {
    const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
    temporary_ = create_part(target_, [&](const Path& part) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, part.c_str(), AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_to_write(target_);
  }
  temporary_.clear();
  ::close(std::exchange(descriptor_, -1));
}

void write_file(const Path& target, std::string_view bytes) {
  OutputFile file(target);
  file.write(bytes);
  file.commit();
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "hgl-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) {
    fail_to_write(pattern);
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace hgl
