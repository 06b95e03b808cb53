// Opens the file of a part with the reader for its format.
#pragma once

#include <map>
#include <variant>

#include "data/formats/readers.hpp"
#include "data/plan/plan.hpp"

namespace hgl {

/// The file, and the variable if there is one.
std::string name_of(const TablePart& part);

/// Its settings for a table in text.
CsvOptions csv_options(const TablePart& part);

class PartReader {
 public:
  /// What a file may be if no columns are chosen from it: one class a line, or a list of labels.
  enum class Role { columns, class_lines, label_lines };

  /// `plan` may be null.
  explicit PartReader(const Context& context, const DataPlan* plan = nullptr)
      : context_(context), plan_(plan) {}

  /// The file's matrix or, if it is of another kind, its decoded text.
  std::variant<Matrix, std::string> matrix_or_text(const TablePart& part);
  std::variant<Matrix, Table> matrix_or_table(const TablePart& part, Role role, bool may_omit);

 private:
  std::string text_of_workbook(std::vector<Sheet> sheets, const TablePart& part) const;

  const Context& context_;
  const DataPlan* plan_;
  std::map<Path, MatlabFile> matlab_files_;
};

}  // namespace hgl
