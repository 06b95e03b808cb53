// The options that stand for a data set file.
#pragma once

#include <hgl/value.hpp>

#include "cli/command.hpp"
#include "support/system/files.hpp"

namespace hgl::cli {

/// --data, and the options that describe a bare table.
struct DataOptions {
  std::string data;
  std::string test;
  std::string labels;
  std::string class_column;
  std::string values;
  std::string id;
  std::string blank;
  std::string train_rows;
  std::vector<std::string> views;
  std::string group;
  std::string encoding;
  bool no_header = false;
  std::string unknown;
  std::vector<std::string> types;
  std::vector<std::string> hyperedges;
  std::string decimal;
  std::string mismatch;
  std::string missing;
  std::string sheet;
  std::string skip;
  bool transpose = false;
  bool header = false;

  void declare(Options& options);
  /// What a data set file would say.
  Value description(const Path& data_dir) const;
  /// Its entry for `data`, `train` or `test`.
  Value table(const std::string& file) const;
};

}  // namespace hgl::cli
