// MATLAB's .mat files, versions 4 to 7.3, through matio.
#include <fmt/format.h>
#include <matio.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <mutex>
#include <numeric>
#include <span>

#include "data/cells/spelling.hpp"
#include "data/formats/numbers.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

[[noreturn]] void refuse_plain_hdf5(const std::string& source, const std::string& lack) {
  throw InputError({source}, fmt::format("this is HDF5 without {}, as h5py writes it; from Python, "
                                         "save it with scipy.io.savemat or numpy.savez",
                                         lack));
}

/// Holds matio, which has global state, and hears its complaints: after one, it may still hand
/// back a variable that is only partly read.
class MatioSession {
 public:
  explicit MatioSession(std::string source) : lock_(mutex()), source_(std::move(source)) {
    complaint().clear();
    Mat_LogInitFunc("hgl", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_CRITICAL && complaint().empty()) {
        complaint() = message;
      }
    });
  }

  void check(bool succeeded) const {
    if (complaint().find(" in H5A") != std::string::npos) {
      refuse_plain_hdf5(source_, "a MATLAB_class of fixed length on each variable");
    }
    if (!succeeded || !complaint().empty()) {
      const std::string_view first =
          std::string_view(complaint()).substr(0, complaint().find('\n'));
      throw InputError({source_}, "this is not a MATLAB .mat file, or it is damaged" +
                                      (first.empty() ? "" : ": " + printable(first)));
    }
  }

 private:
  static std::mutex& mutex() {
    static std::mutex only;
    return only;
  }
  static std::string& complaint() {
    static std::string first;
    return first;
  }

  std::scoped_lock<std::mutex> lock_;
  std::string source_;
};

/// matio reads past the end of a version 5 file without a word, so we follow its sizes first.
void check_file_length(const Path& file, const Context& context) {
  std::ifstream stream(file, std::ios::binary);
  std::array<char, 128> header{};
  stream.read(header.data(), header.size());
  const bool big_endian = header[126] == 'M';
  const std::uintmax_t size = std::filesystem::file_size(file);
  std::uintmax_t at = header.size();
  for (std::array<char, 8> tag{}; stream.seekg(at).read(tag.data(), tag.size());) {
    const auto word = [&](int first) {
      std::uintmax_t number = 0;
      for (int byte = 0; byte < 4; ++byte) {
        number =
            number << 8 | static_cast<unsigned char>(tag[first + (big_endian ? byte : 3 - byte)]);
      }
      return number;
    };
    if (word(0) != MAT_T_MATRIX && word(0) != MAT_T_COMPRESSED) {
      break;
    }
    at += tag.size() + word(4);
  }
  if (at > size) {
    throw InputError({file.string()}, "the file is cut off; copy it again");
  }
  if (at < size) {
    context.warn(fmt::format("{} has {} after its last variable, which are not read", file.string(),
                             counted(size - at, "stray byte")));
  }
}

/// MATLAB keeps the first 512 bytes for its header, which ends in IM or MI at byte 126.
bool is_hdf5_without_header(const Path& file) {
  std::string start(516, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), 516);
  const std::string order = start.substr(126, 2);
  return start.starts_with("\x89HDF") ||
         (start.ends_with("\x89HDF") && order != "IM" && order != "MI");
}

double element_count(const matvar_t& variable) {
  return std::accumulate(variable.dims, variable.dims + variable.rank, 1.0, std::multiplies<>());
}

/// The cells of a cell array, or the fields of a structure; some may be null.
std::span<matvar_t*> children_of(const matvar_t& variable) {
  if (variable.data == nullptr ||
      (variable.class_type != MAT_C_CELL && variable.class_type != MAT_C_STRUCT)) {
    return {};
  }
  return {static_cast<matvar_t**>(variable.data), variable.nbytes / sizeof(matvar_t*)};
}

/// What reading a variable will take, from its header alone.
double declared_bytes(const matvar_t& variable, std::size_t depth, const std::string& source) {
  if (depth > limits::nesting) {
    throw InputError({source},
                     fmt::format("it nests deeper than the limit of {}", limits::nesting));
  }
  double bytes = variable.class_type == MAT_C_SPARSE ? 0 : 8 * element_count(variable);
  for (const matvar_t* child : children_of(variable)) {
    bytes += child != nullptr ? declared_bytes(*child, depth + 1, source) : 0;
  }
  return bytes;
}

/// h5py writes MATLAB_class with no zero at its end, so matio loses a letter and knows no class.
/// HDF5 converts numbers of any type to those asked for.
MatVariable read_classless(mat_t* file, const std::string& name) {
  MatVariable variable{Mat_VarReadInfo(file, name.c_str()), Mat_VarFree};
  if (variable != nullptr) {
    variable->class_type = MAT_C_DOUBLE;
    variable->data_type = MAT_T_DOUBLE;
    if (Mat_VarReadDataAll(file, variable.get()) != 0) {
      variable.reset();
    }
  }
  return variable;
}

NumberType matlab_type(matio_types type) {
  switch (type) {
    case MAT_T_DOUBLE:
    case MAT_T_SINGLE:
      return {'f', Mat_SizeOf(type)};
    case MAT_T_INT8:
    case MAT_T_INT16:
    case MAT_T_INT32:
    case MAT_T_INT64:
      return {'i', Mat_SizeOf(type)};
    case MAT_T_UINT8:
    case MAT_T_UINT16:
    case MAT_T_UINT32:
    case MAT_T_UINT64:
      return {'u', Mat_SizeOf(type)};
    default:
      return {'?'};
  }
}

Features sparse_matlab_cells(const matvar_t& variable, const std::string& name) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const std::size_t rows = variable.dims[0];
  const std::size_t columns = variable.dims[1];
  const auto damaged = [&] { return InputError({name}, "its sparse matrix is damaged"); };
  if (sparse.jc == nullptr || sparse.njc != columns + 1 ||
      !std::is_sorted(sparse.jc, sparse.jc + sparse.njc) ||
      sparse.jc[columns] > std::min(sparse.nir, sparse.ndata)) {
    throw damaged();
  }
  const NumberType type = matlab_type(variable.data_type);
  CellRows cells;
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t at = sparse.jc[column]; at < sparse.jc[column + 1]; ++at) {
      double value = 0;
      if (sparse.ir[at] >= rows) {
        throw damaged();
      }
      if (convert_numbers(static_cast<const char*>(sparse.data) + at * type.size, type, 1,
                          &value) == 0) {
        refuse_infinite_cell(name, sparse.ir[at], column);
      }
      cells.add(sparse.ir[at], value);
    }
    if (cells.end_row() != no_index) {
      throw damaged();
    }
  }
  return cells.finish(rows, name);
}

Matrix matlab_matrix(const matvar_t& variable, const std::string& name) {
  const NumberType type = matlab_type(variable.data_type);
  const bool is_sparse = variable.class_type == MAT_C_SPARSE;
  const bool is_vector = variable.rank == 1 && !is_sparse;
  if ((variable.rank != 2 && !is_vector) || variable.isComplex != 0 ||
      variable.class_type == MAT_C_CHAR || !type.is_supported() || variable.data == nullptr ||
      element_count(variable) == 0 ||
      (!is_sparse && variable.nbytes < element_count(variable) * type.size)) {
    throw InputError({name}, "this is not a matrix of real numbers with rows and columns");
  }
  const std::size_t columns = is_vector ? 1 : variable.dims[1];
  check_shape(std::max(variable.dims[0], columns), 0, {name});
  if (is_sparse) {
    return {sparse_matlab_cells(variable, name), false};
  }
  require_memory(8 * element_count(variable), "reading " + name);
  arma::mat cells(variable.dims[0], columns, arma::fill::none);
  const std::size_t bad =
      convert_numbers(static_cast<const char*>(variable.data), type, cells.n_elem, cells.memptr());
  if (bad < cells.n_elem) {
    refuse_infinite_cell(name, bad % cells.n_rows, bad / cells.n_rows);
  }
  return {Features(std::move(cells)), false};
}

/// Follows `{2}`, `{1,2}`, `.field` or `(2).field` from a variable, and takes that step off the
/// path.
matvar_t* step_into(matvar_t& variable, std::string_view& path) {
  std::size_t element = element_count(variable) == 1 ? 0 : no_index;
  if (const std::size_t close = path.find(").");
      path.front() == '(' && close != std::string_view::npos) {
    element = read_count(path.substr(1, close - 1)).value_or(0) - 1;
    path.remove_prefix(close + 1);
  }
  const bool is_cell = path.front() == '{';
  const std::size_t end = std::min(path.find_first_of("{(.", 1), path.size());
  std::string_view step = path.substr(1, end - 1);
  path.remove_prefix(end);
  const std::span<matvar_t*> children = children_of(variable);
  if (children.empty() || is_cell != (variable.class_type == MAT_C_CELL)) {
    return nullptr;
  }
  if (!is_cell) {
    return element < element_count(variable)
               ? Mat_VarGetStructFieldByName(&variable, std::string(step).c_str(), element)
               : nullptr;
  }
  std::size_t place = read_count(take_word(step, ",}")).value_or(0) - 1;
  if (const std::string_view second = take_word(step, ",}"); !second.empty()) {
    const std::size_t column = read_count(second).value_or(0) - 1;
    if (place >= variable.dims[0] || column >= children.size()) {
      return nullptr;
    }
    place += column * variable.dims[0];
  }
  return place < children.size() ? children[place] : nullptr;
}

/// How a user would name the variable, or the matrices in it.
std::string matlab_choices(matvar_t& variable, const std::string& name) {
  if (variable.class_type == MAT_C_CELL) {
    return fmt::format("{0}{{1}} to {0}{{{1}}}", name, element_count(variable));
  }
  std::vector<std::string> fields;
  for (unsigned field = 0; field < Mat_VarGetNumberOfFields(&variable); ++field) {
    const char* field_name = Mat_VarGetStructFieldnames(&variable)[field];
    fields.push_back(fmt::format(
        fmt::runtime(element_count(variable) > 1 ? "{0}(1).{1} to {0}({2}).{1}" : "{0}.{1}"), name,
        field_name != nullptr ? field_name : "", element_count(variable)));
  }
  return fields.empty() ? name : list_names(fields);
}

}  // namespace

struct MatlabFile::Contents {
  std::string source;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file{nullptr, Mat_Close};
  std::map<std::string, MatVariable> headers = {};
  std::map<std::string, MatVariable> loaded = {};
};

MatlabFile::MatlabFile(const Path& file, const Context& context)
    : contents_(std::make_unique<Contents>()) {
  contents_->source = file.string();
  if (is_hdf5_without_header(file)) {
    refuse_plain_hdf5(contents_->source, "MATLAB's header");
  }
  const MatioSession session(contents_->source);
  contents_->file.reset(Mat_Open(file.c_str(), MAT_ACC_RDONLY));
  session.check(contents_->file != nullptr);
  if (Mat_GetVersion(contents_->file.get()) == MAT_FT_MAT5) {
    check_file_length(file, context);
  }
  while (MatVariable header{Mat_VarReadNextInfo(contents_->file.get()), Mat_VarFree}) {
    if (header->name != nullptr && header->dims != nullptr) {
      const std::string name = header->name;
      contents_->headers.emplace(name, std::move(header));
    }
  }
  if (contents_->headers.empty()) {
    session.check(false);
  }
}

MatlabFile::~MatlabFile() {
  const MatioSession session(contents_->source);
  contents_.reset();
}

Matrix MatlabFile::matrix(const std::string& variable, const Location& named_at) {
  const std::string& source = contents_->source;
  const MatioSession session(source);
  const bool takes_only = variable.empty() && contents_->headers.size() == 1;
  const std::string whole = takes_only ? contents_->headers.begin()->first : variable;
  const std::string name = whole.substr(0, whole.find_first_of("{(."));
  const auto header = contents_->headers.find(name);
  if (header == contents_->headers.end()) {
    std::vector<std::string> choices;
    for (const auto& [other, about] : contents_->headers) {
      choices.push_back(matlab_choices(*about, other));
    }
    throw InputError(
        named_at,
        fmt::format("{}; it has {}",
                    variable.empty()
                        ? "a data set file must say which 'variable' to take from " + source
                        : fmt::format("{} has no variable {}", source, in_quotes(name)),
                    list_names(choices)));
  }
  if (!contents_->loaded.contains(name)) {
    require_memory(declared_bytes(*header->second, 0, source), "reading " + source);
    mat_t* file = contents_->file.get();
    MatVariable read =
        header->second->class_type == MAT_C_EMPTY && Mat_GetVersion(file) == MAT_FT_MAT73
            ? read_classless(file, name)
            : MatVariable(Mat_VarRead(file, name.c_str()), Mat_VarFree);
    session.check(read != nullptr);
    contents_->loaded.emplace(name, std::move(read));
  }
  matvar_t* found = contents_->loaded.at(name).get();
  std::string_view path = std::string_view(whole).substr(name.size());
  while (!path.empty() || found->class_type == MAT_C_CELL || found->class_type == MAT_C_STRUCT) {
    const std::string so_far = whole.substr(0, whole.size() - path.size());
    matvar_t* inner = path.empty() ? nullptr : step_into(*found, path);
    if (inner == nullptr) {
      throw InputError(named_at, fmt::format("{} is not a matrix in {}; try {}", in_quotes(whole),
                                             source, printable(matlab_choices(*found, so_far))));
    }
    found = inner;
  }
  return matlab_matrix(*found, fmt::format("{} ({})", source, printable(whole)));
}

}  // namespace hgl
