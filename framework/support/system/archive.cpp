#include "support/system/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <clocale>
#include <hgl/error.hpp>
#include <memory>

#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Collects what a packed file holds, up to a limit.
class Unpacker {
 public:
  Unpacker(std::string source, std::string_view kind, std::size_t max_bytes)
      : source_(std::move(source)), kind_(kind), max_bytes_(max_bytes) {}

  /// Calls read(block, size) for the number of bytes that it put there, until that is 0.
  template <class Read>
  std::string collect(const Read& read) {
    std::string bytes;
    std::string block(std::size_t{1} << 16, '\0');
    while (const std::ptrdiff_t count = read(block.data(), block.size())) {
      check(count > 0);
      unpacked_ += count;
      if (unpacked_ > max_bytes_) {
        throw InputError({source_},
                         "it unpacks to more than the limit of " + format_bytes(max_bytes_));
      }
      if (bytes.size() + count > bytes.capacity()) {
        require_memory(2.0 * (bytes.size() + count), "unpacking " + source_);
      }
      bytes.append(block, 0, count);
    }
    return bytes;
  }

  void check(bool holds) const {
    if (!holds) {
      throw InputError(
          {source_}, fmt::format("its {} data is damaged or cut off; copy the file again", kind_));
    }
  }

 private:
  std::string source_;
  std::string_view kind_;
  std::size_t max_bytes_;
  std::size_t unpacked_ = 0;
};

class ArchiveReader : public Unpacker {
 public:
  ArchiveReader(std::string_view bytes, std::string source, std::string_view kind,
                std::size_t max_bytes)
      : Unpacker(std::move(source), kind, max_bytes) {
    if (kind == "zip") {
      archive_read_support_format_zip_seekable(handle_.get());
    } else {
      archive_read_support_filter_by_code(handle_.get(),
                                          kind == "xz" ? ARCHIVE_FILTER_XZ : ARCHIVE_FILTER_BZIP2);
      archive_read_support_format_raw(handle_.get());
      archive_read_support_format_empty(handle_.get());
    }
    check(archive_read_open_memory(handle_.get(), bytes.data(), bytes.size()) == ARCHIVE_OK &&
          (kind == "zip" || archive_filter_count(handle_.get()) > 1));
  }

  /// Steps to the next file.
  bool next(std::string& name) {
    // libarchive loses a name that the thread's locale cannot spell.
    static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t before = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    uselocale(before);
    if (status == ARCHIVE_EOF) {
      return false;
    }
    check(status >= ARCHIVE_WARN);
    const char* path = archive_entry_pathname(entry);
    name = path != nullptr ? path : "";
    return true;
  }

  std::string content() {
    return collect([&](char* block, std::size_t size) {
      return archive_read_data(handle_.get(), block, size);
    });
  }

  std::size_t consumed() const { return archive_filter_bytes(handle_.get(), -1); }

 private:
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
};

bool is_only_padding(std::string_view rest) {
  return rest.find_first_not_of(std::string_view("\0\r\n", 3)) == std::string_view::npos;
}

/// Through zlib, as libarchive passes over gzip's checksums. Files may be joined end to end.
std::string gunzip(std::string_view rest, Unpacker unpacker) {
  z_stream stream{};
  unpacker.check(inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&stream, inflateEnd);
  int status = Z_OK;
  return unpacker.collect([&](char* block, std::size_t size) {
    stream.next_out = reinterpret_cast<Bytef*>(block);
    stream.avail_out = size;
    while (stream.avail_out > 0 && (status != Z_STREAM_END || !is_only_padding(rest))) {
      if (status == Z_STREAM_END) {
        inflateReset(&stream);
      }
      const uInt offered = std::min<std::size_t>(rest.size(), 1 << 30);
      stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest.data()));
      stream.avail_in = offered;
      status = inflate(&stream, Z_NO_FLUSH);
      unpacker.check(status == Z_OK || status == Z_STREAM_END);
      rest.remove_prefix(offered - stream.avail_in);
    }
    return static_cast<std::ptrdiff_t>(size - stream.avail_out);
  });
}

std::string_view compression_of(std::string_view bytes) {
  if (bytes.starts_with("BZh") && bytes.substr(0, 10).ends_with("1AY&SY")) {
    return "bzip2";
  }
  return bytes.starts_with("\x1f\x8b") ? "gzip" : (bytes.starts_with("\3757zXZ") ? "xz" : "");
}

}  // namespace

std::string unpack(std::string bytes, const std::string& source, std::size_t max_bytes) {
  const std::string_view kind = compression_of(bytes);
  if (kind.empty()) {
    return bytes;
  }
  if (kind == "gzip") {
    // A browser may pack a packed download again.
    std::string plain = gunzip(bytes, {source, kind, max_bytes});
    if (compression_of(plain) == kind) {
      plain = gunzip(plain, {source, kind, max_bytes});
    }
    return plain;
  }
  ArchiveReader reader(bytes, source, kind, max_bytes);
  std::string name;
  std::string plain = reader.next(name) ? reader.content() : "";
  // libarchive ends quietly at a damaged header of a later member.
  reader.check(is_only_padding(std::string_view(bytes).substr(reader.consumed())));
  return plain;
}

std::map<std::string, std::string> unzip(std::string_view bytes, const std::string& source,
                                         const std::function<bool(const std::string&)>& wanted,
                                         std::size_t max_bytes) {
  ArchiveReader reader(bytes, source, "zip", max_bytes);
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
