// NumPy's .npy: a short header in Python's notation, then the raw numbers.
#include <fmt/format.h>

#include <bit>
#include <istream>

#include "data/cells/spelling.hpp"
#include "data/formats/numbers.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "support/system/memory.hpp"
#include "support/system/pages.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

struct NpyHeader {
  NumberType type;
  bool row_major = true;
  std::size_t rows = 1;
  std::size_t columns = 1;
};

std::string read_npy_bytes(std::istream& stream, std::size_t count, const std::string& source) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), count)) {
    throw InputError({source}, "the file is cut off, or is not a NumPy .npy file");
  }
  return bytes;
}

/// What follows `'key':` in the header.
std::string_view npy_entry(std::string_view header, std::string_view key,
                           const std::string& source) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) {
    throw InputError({source}, fmt::format("its header lacks '{}'", key));
  }
  return trim(header.substr(colon + 1));
}

NumberType npy_type(std::string_view entry, const std::string& source) {
  const std::string_view name = take_word(entry, "'\",");
  NumberType type{'?'};
  if (name.size() == 3) {
    const char foreign = std::endian::native == std::endian::little ? '>' : '<';
    type = {name[1] == 'b' ? 'u' : name[1], read_count(name.substr(2)).value_or(0),
            name[0] == foreign};
  }
  if (!type.is_supported()) {
    throw InputError({source}, fmt::format("its type is {}, but hgl reads only real numbers, "
                                           "integers and booleans; save it with astype(float)",
                                           in_quotes(name)));
  }
  return type;
}

NpyHeader read_npy_header(std::istream& stream, const std::string& source) {
  const std::string start = read_npy_bytes(stream, 8, source);
  if (!start.starts_with("\x93NUMPY") || start[6] < 1 || start[6] > 3) {
    throw InputError({source}, "this is not a NumPy .npy file; write one with numpy.save");
  }
  const std::string digits = read_npy_bytes(stream, start[6] == 1 ? 2 : 4, source);
  std::size_t length = 0;
  for (std::size_t at = digits.size(); at-- > 0;) {
    length = length << 8 | static_cast<unsigned char>(digits[at]);
  }
  if (length > std::numeric_limits<std::uint16_t>::max()) {
    throw InputError({source}, "its header is too long for a plain array");
  }
  const std::string text = read_npy_bytes(stream, length, source);
  NpyHeader header{npy_type(npy_entry(text, "descr", source), source),
                   !npy_entry(text, "fortran_order", source).starts_with("True")};
  std::string_view shape = npy_entry(text, "shape", source);
  shape = shape.substr(0, shape.find(')') + 1);
  std::string_view rest = shape;
  const auto rows = read_count(take_word(rest, "(),L"));
  const std::string_view second = take_word(rest, "(),L");
  const auto columns = read_count(second.empty() ? "1" : second);
  if (!rows || !columns || !take_word(rest, "(),L").empty()) {
    throw InputError({source}, fmt::format("its shape is {}, but hgl needs one or two dimensions; "
                                           "reshape it to (rows, features)",
                                           in_quotes(shape)));
  }
  header.rows = *rows;
  header.columns = *columns;
  return header;
}

}  // namespace

Matrix parse_npy(std::istream& stream, std::size_t size, const std::string& source,
                 bool may_be_empty) {
  const NpyHeader header = read_npy_header(stream, source);
  const std::size_t held = size - static_cast<std::size_t>(stream.tellg());
  const double promised = 1.0 * header.rows * header.columns * header.type.size;
  if (promised != held ||
      (held == 0 && !(may_be_empty && header.rows == 0 && header.columns == 1))) {
    throw InputError({source},
                     fmt::format("its header promises {} × {} numbers ({:.0f} bytes), but "
                                 "{} bytes follow",
                                 header.rows, header.columns, promised, held));
  }
  require_memory(8.0 * header.rows * header.columns, "reading " + source);
  const std::size_t run = header.row_major ? header.columns : header.rows;
  arma::mat cells(run, header.row_major ? header.rows : header.columns, arma::fill::none);
  prefer_huge_pages(cells.memptr(), cells.n_elem * sizeof(double));
  constexpr std::size_t block = 1 << 14;
  for (std::size_t first = 0; first < cells.n_elem; first += block) {
    const std::size_t count = std::min<std::size_t>(block, cells.n_elem - first);
    const std::string bytes = read_npy_bytes(stream, count * header.type.size, source);
    const std::size_t bad =
        first + convert_numbers(bytes.data(), header.type, count, cells.memptr() + first);
    if (bad < first + count) {
      refuse_infinite_cell(source, header.row_major ? bad / run : bad % run,
                           header.row_major ? bad % run : bad / run);
    }
  }
  return {Features(std::move(cells)), header.row_major};
}

}  // namespace hgl
