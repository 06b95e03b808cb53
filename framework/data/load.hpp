// From the description in a data set file to a Dataset.
#pragma once

#include <hgl/context.hpp>
#include <hgl/value.hpp>
#include <map>
#include <optional>

#include "core/files.hpp"
#include "data/dataset.hpp"
#include "data/table.hpp"

namespace hgl {

struct LoadOptions {
  /// Where relative paths are looked for after the folder of the file that names them.
  Path data_dir;
  /// Set for rows that a saved model will score. Labels may then be absent altogether (truth has
  /// no rows), and if the description names none, those of these columns that exist are the labels.
  /// No column is dropped as an id for being different in every row, and no row need be labelled.
  std::optional<std::vector<std::string>> model_labels = {};
  /// The model's id column, which is the id again if it exists and the description names none.
  std::string model_id = {};
  /// Tables in memory, whose keys may stand wherever the description names a table's file.
  std::map<std::string, std::shared_ptr<const Table>> tables = {};
};

/// Checks keys, types and that the files exist, without reading the data. Returns those files.
std::vector<Path> check_dataset(const Value& description, const LoadOptions& options);

/// Notes and warnings go to the context. Any fault in the files throws InputError.
Dataset load_dataset(const Value& description, const LoadOptions& options, const Context& context);

}  // namespace hgl
