#include "core/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <hgl/error.hpp>
#include <memory>

#include "core/memory.hpp"
#include "core/text.hpp"

namespace hgl {
namespace {

class ArchiveReader {
 public:
  ArchiveReader(std::string_view bytes, std::string source, std::string_view kind,
                std::size_t most_bytes)
      : source_(std::move(source)), kind_(kind), most_bytes_(most_bytes) {
    if (kind == "zip") {
      archive_read_support_format_zip_seekable(handle_.get());
    } else {
      archive_read_support_filter_by_code(
          handle_.get(), kind == "gzip"
                             ? ARCHIVE_FILTER_GZIP
                             : (kind == "xz" ? ARCHIVE_FILTER_XZ : ARCHIVE_FILTER_BZIP2));
      archive_read_support_format_raw(handle_.get());
      archive_read_support_format_empty(handle_.get());
    }
    check(archive_read_open_memory(handle_.get(), bytes.data(), bytes.size()) == ARCHIVE_OK &&
          (kind == "zip" || archive_filter_count(handle_.get()) > 1));
  }

  /// Steps to the next file.
  bool next(std::string& name) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) {
      return false;
    }
    check(status >= ARCHIVE_WARN);
    const char* path = archive_entry_pathname(entry);
    name = path != nullptr ? path : "";
    return true;
  }

  std::string content() {
    std::string bytes;
    std::string block(std::size_t{1} << 16, '\0');
    while (const la_ssize_t count = archive_read_data(handle_.get(), block.data(), block.size())) {
      check(count > 0);
      unpacked_ += count;
      if (unpacked_ > most_bytes_) {
        throw InputError({source_},
                         "it unpacks to more than the limit of " + format_bytes(most_bytes_));
      }
      if (bytes.size() + count > bytes.capacity()) {
        require_memory(2.0 * (bytes.size() + count), "unpacking " + source_);
      }
      bytes.append(block, 0, count);
    }
    return bytes;
  }

  std::size_t consumed() const { return archive_filter_bytes(handle_.get(), -1); }
  bool is_packed_once() const { return archive_filter_count(handle_.get()) == 2; }

  void check(bool holds) const {
    if (!holds) {
      throw InputError(
          {source_}, fmt::format("its {} data is damaged or cut off; copy the file again", kind_));
    }
  }

 private:
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  std::string source_;
  std::string_view kind_;
  std::size_t most_bytes_;
  std::size_t unpacked_ = 0;
};

/// libarchive passes over gzip's checksum. The trailer has that of the last member, and its size
/// modulo 2³².
bool matches_gzip_trailer(std::string_view packed, std::string_view plain) {
  if (packed.size() < 8) {
    return false;
  }
  const auto* trailer = reinterpret_cast<const Bytef*>(packed.data() + packed.size() - 8);
  for (std::size_t size = boost::endian::load_little_u32(trailer + 4); size <= plain.size();
       size += std::size_t{1} << 32) {
    const auto* member = reinterpret_cast<const Bytef*>(plain.data() + plain.size() - size);
    if (crc32_z(0, member, size) == boost::endian::load_little_u32(trailer)) {
      return true;
    }
  }
  return false;
}

std::string_view compression_of(std::string_view bytes) {
  if (bytes.starts_with("BZh") && bytes.substr(0, 10).ends_with("1AY&SY")) {
    return "bzip2";
  }
  return bytes.starts_with("\x1f\x8b") ? "gzip" : (bytes.starts_with("\3757zXZ") ? "xz" : "");
}

}  // namespace

std::string unpack(std::string bytes, const std::string& source, std::size_t most_bytes) {
  const std::string_view kind = compression_of(bytes);
  if (kind.empty()) {
    return bytes;
  }
  ArchiveReader reader(bytes, source, kind, most_bytes);
  std::string name;
  std::string plain = reader.next(name) ? reader.content() : "";
  reader.check(kind != "gzip" || !reader.is_packed_once() ||
               matches_gzip_trailer(std::string_view(bytes).substr(0, reader.consumed()), plain));
  return plain;
}

std::map<std::string, std::string> unzip(std::string_view bytes, const std::string& source,
                                         const std::function<bool(const std::string&)>& wanted,
                                         std::size_t most_bytes) {
  ArchiveReader reader(bytes, source, "zip", most_bytes);
  std::map<std::string, std::string> files;
  std::size_t count = 0;
  for (std::string name; reader.next(name);) {
    if (++count > limits::archive_files) {
      throw InputError(
          {source}, fmt::format("it holds more than the limit of {} files", limits::archive_files));
    }
    files[name] = wanted(name) ? reader.content() : "";
  }
  return files;
}

}  // namespace hgl
