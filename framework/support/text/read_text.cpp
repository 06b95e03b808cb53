#include "support/text/read_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/system/archive.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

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

/// Names the formats that people most often bring in place of text.
void refuse_other_format(std::string_view bytes, const std::string& source) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> formats{{
      {"PAR1\x15", "a Parquet file; read it with hgl.load_dataset in Python, or save it as CSV"},
      {"ARROW1", "a Feather file; read it with hgl.load_dataset in Python, or save it as CSV"},
      {"PK\3\4", "a zip archive, and no .xlsx workbook; unpack it, or save the table as CSV"},
      {"\xD0\xCF\x11\xE0", "an .xls or encrypted workbook; save it as plain .xlsx or as CSV"},
      {"\x89HDF", "an HDF5 file, as .h5ad is; save its matrix as .npz, .npy or .mtx"},
      {"$FL2", "an SPSS file; save the table as CSV"},
      {"RDX3\n", "an R workspace; save the table with write.csv"},
  }};
  for (const auto& [start, format] : formats) {
    if (bytes.starts_with(start)) {
      throw InputError({source}, fmt::format("this is {}", format));
    }
  }
}

}  // namespace

std::string decode_text(std::string bytes, const std::string& source, const std::string& encoding,
                        std::string* guessed) {
  bytes = unpack(std::move(bytes), source);
  refuse_other_format(bytes, source);
  std::string text = to_utf8(std::move(bytes), source, encoding, guessed);
  if (text.find('\0') != std::string::npos) {
    throw InputError({source},
                     "it holds zero bytes, so it is not text in UTF-8, UTF-16 or Windows-1252; "
                     "save it as UTF-8, or name its 'encoding'");
  }
  if (text.ends_with('\x1A')) {
    text.pop_back();
  }
  unify_line_ends(text);
  check_line_lengths(text, source);
  return composed(std::move(text));
}

std::string read_text(const Path& file, const std::string& encoding, std::string* guessed) {
  return decode_text(read_file(file, limits::file_bytes), file.string(), encoding, guessed);
}

}  // namespace hgl
