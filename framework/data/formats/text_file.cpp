#include "data/formats/text_file.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "core/memory.hpp"
#include "core/text.hpp"

namespace hgl {
namespace {

constexpr std::string_view gzip_magic = "\x1f\x8b";

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  text += static_cast<char>((0xFF80 >> trailing) | (code >> (6 * trailing)));
  for (int part = trailing - 1; part >= 0; --part) {
    text += static_cast<char>(0x80 | ((code >> (6 * part)) & 0x3F));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& source) {
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) {
      throw InputError({source}, "its UTF-16 text ends within a character; the file is cut off");
    }
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
    } else if ((code & 0xF800) == 0xD800) {
      code = U'\uFFFD';
    }
    append_utf8(text, code);
  }
  return text;
}

/// The length of the character that starts here with a byte past ASCII, or 0 if it is not UTF-8.
std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  const unsigned lead = byte(0);
  const std::size_t length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
    return 0;
  }
  char32_t code = lead & (0x7F >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xC0) != 0x80) {
      return 0;
    }
    code = code << 6 | (byte(at) & 0x3F);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

/// Bytes that are not UTF-8 are taken as Windows-1252, which also serves files that mix the two.
std::string mend_encoding(std::string_view bytes) {
  constexpr std::u16string_view from_0x80 =
      u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(from_0x80.size() == 32);
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto byte = static_cast<unsigned char>(bytes[at]);
    if (byte < 0x80) {
      text += bytes[at];
    } else if (const std::size_t length = utf8_length(bytes.substr(at)); length > 0) {
      if (bytes.substr(at, length) != "\uFEFF") {
        text.append(bytes, at, length);
      }
      at += length - 1;
    } else {
      append_utf8(text, byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
    }
  }
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) {
    return;
  }
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (text[at + 1] != '\n' && text.compare(at + 1, 2, "\r\n") != 0) {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

void check_line_lengths(std::string_view text, const std::string& source) {
  for (std::size_t start = 0; text.size() - start > limits::line_bytes;) {
    const std::size_t end = text.substr(start, limits::line_bytes + 1).rfind('\n');
    if (end == std::string_view::npos) {
      const std::size_t line = 1 + std::count(text.begin(), text.begin() + start, '\n');
      throw InputError({source, line}, fmt::format("the line is longer than the limit of {}",
                                                   format_bytes(limits::line_bytes)));
    }
    start += end + 1;
  }
}

}  // namespace

std::string gunzip(std::string_view bytes, const std::string& source, std::size_t most_bytes) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_streamp)> closer(&stream, inflateEnd);
  std::string text;
  std::string chunk(1 << 16, '\0');
  while (true) {
    const auto offered = static_cast<uInt>(std::min<std::size_t>(bytes.size(), 1 << 30));
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError({source}, "its gzip data is damaged or cut off; copy the file again");
    }
    bytes.remove_prefix(offered - stream.avail_in);
    const std::size_t size = text.size() + chunk.size() - stream.avail_out;
    if (size > most_bytes) {
      throw InputError({source}, fmt::format("it unpacks to more than the limit of {}",
                                             format_bytes(most_bytes)));
    }
    if (size > text.capacity()) {
      require_memory(2.0 * size, "unpacking " + source);
    }
    text.append(chunk, 0, size - text.size());
    if (status == Z_STREAM_END) {
      if (!bytes.starts_with(gzip_magic)) {
        return text;
      }
      inflateReset(&stream);
    }
  }
}

std::string decode_text(std::string bytes, const std::string& source) {
  if (bytes.starts_with(gzip_magic)) {
    bytes = gunzip(bytes, source);
  }
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError({source}, "this is a workbook or a zip archive; save the table as CSV");
  }
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) {
      bytes = from_utf16(bytes, true, source);
    } else if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) {
      bytes = from_utf16(bytes, false, source);
    }
  }
  if (bytes.find('\0') != std::string::npos) {
    throw InputError({source},
                     "it holds zero bytes, so it is not text in UTF-8, UTF-16 or "
                     "Windows-1252; save it as UTF-8");
  }
  unsigned char all_bits = 0;
  for (const char byte : bytes) {
    all_bits |= static_cast<unsigned char>(byte);
  }
  if (all_bits >= 0x80) {
    require_memory(2.0 * bytes.size(), "decoding " + source);
    bytes = mend_encoding(bytes);
  }
  if (bytes.ends_with('\x1A')) {
    bytes.pop_back();
  }
  unify_line_ends(bytes);
  check_line_lengths(bytes, source);
  return bytes;
}

std::string read_text(const Path& file) {
  return decode_text(read_file(file, limits::file_bytes), file.string());
}

Path without_compression(const Path& file) {
  const std::string last = lowercase(file.extension().string());
  return last == ".gz" || last == ".bz2" || last == ".xz" ? Path(file).replace_extension() : file;
}

std::string format_extension(const Path& file) {
  return lowercase(without_compression(file).extension().string());
}

bool Lines::next(std::string_view& line) {
  if (rest_.empty()) {
    return false;
  }
  const std::size_t end = std::min(rest_.find('\n'), rest_.size());
  line = trim(rest_.substr(0, end));
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  ++number_;
  return true;
}

bool Lines::next_content(std::string_view& line, char comment) {
  while (next(line)) {
    if (!line.empty() && line.front() != comment) {
      return true;
    }
  }
  return false;
}

std::string_view take_word(std::string_view& line, std::string_view also_ends) {
  const auto ends = [&](char letter) {
    return letter == ' ' || letter == '\t' ||
           std::find(also_ends.begin(), also_ends.end(), letter) != also_ends.end();
  };
  const auto first = std::find_if_not(line.begin(), line.end(), ends);
  const auto last = std::find_if(first, line.end(), ends);
  line = std::string_view(last, line.end());
  return {first, last};
}

}  // namespace hgl
