// The keys of a data set file that name a file and say how to read it.
#pragma once

#include <hgl/parameters.hpp>
#include <hgl/value.hpp>
#include <optional>

#include "data/load.hpp"

namespace hgl {

/// Some columns, of the main table or of a file of their own.
struct TablePart {
  /// Empty for the main table.
  Path file;
  std::string variable;
  std::optional<bool> transpose;
  /// Null for the default.
  Value columns;
  Location where;
  /// Where the test rows are, if `file` or `variable` lists two.
  Path test_file = {};
  std::string test_variable = {};
  std::optional<bool> header = {};
  /// Empty for the usual ones.
  std::string encoding = {};
  /// A file with the name of each numbered label on a line.
  Path names = {};
  /// In place of reading `file`.
  std::shared_ptr<const Table> given = {};
  DecimalMark decimal = DecimalMark::unknown;
  /// Of a workbook: a name, or a number from 1.
  Value sheet = {};
  /// The lines above the table. If it is given, no other line is passed over.
  std::optional<std::size_t> skip = {};
  /// The column by which this file is joined, or `none`; null to find it.
  Value id = {};
  /// Whether ids or nodes that are no row are left out, however many they are.
  std::optional<bool> drops_absent = {};
};

/// An entry of `hyperedges` or `graphs` that names a file.
struct EdgePlan {
  enum class Nodes { unstated, from_0, from_1, ids };

  /// Its `columns` are a list in the order of their roles.
  TablePart part;
  Nodes nodes = Nodes::unstated;
  bool has_member_weights = true;
  /// Empty to go by the file.
  std::optional<bool> directed = {};
  /// Empty to go by the file's name and content.
  std::string format = {};
};

/// The keys of a data set file; those beside a table's `file`; and those of `labels` or `class`.
std::vector<Parameter> dataset_parameters();
std::vector<Parameter> file_keys();
std::vector<Parameter> label_keys(bool is_class);

/// A key's value, unless it is absent or null.
const Value* given_in(const Value& map, std::string_view key);

bool is_hif_file(const Path& file);

class FilePlanner {
 public:
  FilePlanner(const Value& description, const LoadOptions& options, std::string data_name);

  Path file(const Value& name);
  /// `data`, `train` or `test`: a file's name, or a map with `file`.
  TablePart table(const Value& entry);
  /// A file's name, or a map whose keys have been checked.
  TablePart part(const Value& entry, const std::string& columns_key);
  EdgePlan edges(const Value& entry, bool are_hyperedges);
  /// Points a part that names no file at the node attributes of the data set's one HIF file, if it
  /// asks for attributes or there is no main table.
  void default_to_hif(TablePart& part, const Value& entry, bool has_main_table);

  /// Every file so far, as often as it was named.
  const std::vector<Path>& files() const { return files_; }

 private:
  void read_place(const Value& map, TablePart& part);

  const Value& description_;
  const LoadOptions& options_;
  std::string data_name_;
  std::vector<Path> files_;
};

}  // namespace hgl
