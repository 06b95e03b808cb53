#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "core/memory.hpp"
#include "core/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t output_buffer_bytes = std::size_t{1} << 20;

[[noreturn]] void fail_to_write(const Path& file) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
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

std::string read_file(const Path& path, std::size_t most_bytes) {
  const Location where{path.string()};
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));
  }
  const auto check_size = [&](std::uintmax_t size) {
    if (size > most_bytes) {
      throw InputError(where, "the file is larger than the limit of " +
                                  format_bytes(static_cast<double>(most_bytes)));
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
    OutputFile probe(place / "probe");
    probe.write("probe");
    probe.close();
  } catch (const std::system_error& error) {
    throw InputError({folder.string()}, "cannot write in this folder: " + error.code().message());
  }
}

OutputFile::OutputFile(Path target) : target_(std::move(target)) {
  static std::atomic<unsigned> serial = 0;
  std::error_code ignored;
  // Renaming would replace a device or a pipe, or fail on a folder after other files had moved.
  if (std::filesystem::exists(target_, ignored) &&
      !std::filesystem::is_regular_file(target_, ignored)) {
    throw InputError({target_.string()}, "cannot write here: it is not an ordinary file");
  }
  do {
    temporary_ = target_.parent_path() / fmt::format(".hgl-{}-{}.part", getpid(), serial++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) {
    fail_to_write(target_);
  }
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
  write_through(buffer_);
  if (::close(std::exchange(descriptor_, -1)) != 0) {
    fail_to_write(target_);
  }
}

void OutputFile::commit() {
  close();
  if (rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_to_write(target_);
  }
  temporary_.clear();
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
