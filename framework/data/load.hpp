// From the description in a data set file to a Dataset.
#pragma once

#include <functional>
#include <hgl/context.hpp>
#include <hgl/value.hpp>
#include <map>
#include <optional>

#include "data/dataset.hpp"
#include "data/table/table.hpp"
#include "support/system/files.hpp"

namespace hgl {

struct SparseLabels;
struct Encoder;

/// Labels are kept as lists from this many labels × rows, if LoadOptions::listed allows it.
inline constexpr std::size_t cells_worth_listing = 20'000'000;

struct LoadOptions {
  /// Where relative paths are looked for after the folder of the file that names them.
  Path data_dir;
  /// Set by load_new_rows(), so that ids and text are found where the model had them.
  const Encoder* model = nullptr;
  /// Whether the data may name no labels (truth then has no rows), or know none.
  bool labels_optional = false;
  /// Tables in memory, whose keys may stand wherever the description names a table's file.
  std::map<std::string, std::shared_ptr<const Table>> tables = {};
  /// Adds what the caller holds apart from the tables: labels, ids, groups, edges, a split. It is
  /// called once the rows are known, before groups are guessed and views are built.
  std::function<void(Dataset&)> fill_in = {};
  /// If not null, it takes many labels that one column names. The data set's truth is then one
  /// label, which every labelled row has.
  std::optional<SparseLabels>* listed = nullptr;
};

/// Checks keys, types and that the files exist, without reading the data. Returns those files.
std::vector<Path> check_dataset(const Value& description, const LoadOptions& options);

/// Notes and warnings go to the context. Any fault in the files throws InputError.
Dataset load_dataset(const Value& description, const LoadOptions& options, const Context& context);

}  // namespace hgl
