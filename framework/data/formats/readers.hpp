// One reader a format. Text comes from decode_text(); `source` names the file in errors.
#pragma once

#include <hgl/value.hpp>
#include <string>
#include <string_view>

#include "data/table/table.hpp"
#include "support/system/files.hpp"

namespace hgl {

Table parse_arff(std::string_view text, const std::string& source);

struct CsvOptions {
  /// Whether a column of this name holds text, whatever its cells look like. May be empty.
  std::function<bool(const std::string&)> keeps_text = {};
  /// Whether the first row names the columns, if that has been stated.
  std::optional<bool> header = {};
  /// What 1,234 and 1.234 mean, if that has been stated.
  DecimalMark mark = DecimalMark::unknown;
  /// The lines above the table. If it is given, no other line is passed over.
  std::optional<std::size_t> skip = {};
  std::optional<char> delimiter = {};
};
Table parse_csv(std::string text, const std::string& source, const Context& context,
                const CsvOptions& options = {});

/// A sheet of a workbook that holds any cell, as text with tabs and a line for each of its rows.
struct Sheet {
  std::string name;
  /// Its place among all the sheets, from 1.
  std::size_t number = 0;
  bool is_hidden = false;
  std::string text = {};
};
/// Only the sheet with this name or number, unless that is null. Nothing if the bytes are no .xlsx.
std::optional<std::vector<Sheet>> parse_xlsx(std::string_view bytes, const std::string& source,
                                             const Value& wanted = {});
/// Adds a cell and a tab to such text.
void append_cell(std::string& text, std::string_view cell);

/// See number_columns() for `may_omit`.
Table parse_libsvm(std::string_view text, const std::string& source, const Context& context,
                   bool may_omit = true);
bool looks_like_libsvm(std::string_view text);

/// One column, with a row for each line; a first line such as `class` is its header.
Table parse_class_lines(std::string_view text, const std::string& source,
                        std::optional<bool> header = {});

/// The label names in one of Mulan's XML files, at any depth of its hierarchy.
std::vector<std::string> parse_mulan_labels(std::string_view text, const std::string& source);

/// A matrix in the order of its file, so that it need not be turned twice.
struct Matrix {
  Features stored;
  /// Whether the instances of `stored` are the matrix's rows, and not its columns.
  bool row_major = true;

  std::size_t rows() const { return row_major ? stored.instances() : stored.dimensions(); }
  std::size_t columns() const { return row_major ? stored.dimensions() : stored.instances(); }
};

Matrix parse_matrix_market(std::string_view text, const std::string& source);
/// `size` is that of the whole stream.
Matrix parse_npy(std::istream& stream, std::size_t size, const std::string& source,
                 bool may_be_empty = false);
/// A SciPy sparse matrix, or one array of numpy.savez; `variable` is empty for the only one.
Matrix parse_npz(std::string_view bytes, const std::string& variable, const std::string& source,
                 const Location& named_at);

/// The variables of a MATLAB file, each read once.
class MatlabFile {
 public:
  MatlabFile(const Path& file, const Context& context);
  MatlabFile(const MatlabFile&) = delete;
  MatlabFile& operator=(const MatlabFile&) = delete;
  ~MatlabFile();

  /// `X`, `X{2}` or `data.X`; empty for the file's only variable.
  Matrix matrix(const std::string& variable, const Location& named_at);

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace hgl
