// Opens the file of a part with the reader for its format.
#pragma once

#include <map>
#include <variant>

#include "data/file_plan.hpp"
#include "data/formats/readers.hpp"

namespace hgl {

/// The file, and the variable if there is one.
std::string name_of(const TablePart& part);

class PartReader {
 public:
  /// What a file may be if no columns are chosen from it: one class a line, or a list of labels.
  enum class Role { columns, class_lines, label_lines };

  explicit PartReader(const Context& context, CsvOptions csv = {})
      : context_(context), csv_(std::move(csv)) {}

  /// The file's matrix or, if it is of another kind, its decoded text.
  std::variant<Matrix, std::string> matrix_or_text(const TablePart& part);
  std::variant<Matrix, Table> matrix_or_table(const TablePart& part, Role role);

 private:
  const Context& context_;
  CsvOptions csv_;
  std::map<Path, MatlabFile> matlab_files_;
};

}  // namespace hgl
