// What a command writes. It replaces only hgl's own files, and never one that the run read.
#pragma once

#include <functional>
#include <hgl/value.hpp>
#include <list>
#include <map>
#include <vector>

#include "support/system/files.hpp"

namespace hgl {

/// Calls `visit` on a value and on all that it holds.
void visit_values(const Value& value, const std::function<void(const Value&)>& visit);

/// Files that replace earlier ones together, and only once all are written.
///
/// A folder's hidden manifest holds the checksum of each file that a command wrote there. A file
/// that still has it is hgl's own: the command's next run replaces it, or else removes it.
class Outputs {
 public:
  /// A file that the run reads.
  void protect(const Path& input) { inputs_.push_back(input); }
  /// The files that a description came from, and those that it names.
  void protect(const Value& description, const Path& data_dir);

  /// Before the work: creates the folder, and refuses if one of these files cannot be written.
  void claim(const Path& folder, std::string command, const std::vector<std::string>& names = {});
  /// A file of the claimed folder.
  OutputFile& add(const std::string& name);
  /// The same, but it stays in memory until commit(), so there may be any number.
  void put(const std::string& name, std::string content) { texts_[name] = std::move(content); }
  /// A file that belongs to no run's folder, such as a model. It may replace one of its kind.
  OutputFile& add_single(const Path& target);

  /// With no folder claimed, only single files are written.
  void commit();

 private:
  /// A file's name and checksum.
  using Entry = std::pair<std::string, std::string>;
  /// By command.
  using Manifest = std::map<std::string, std::vector<Entry>>;

  bool is_input(const Path& file) const;
  void check_target(const Path& target, bool is_own) const;
  /// Drops the entries of files that have changed. Refuses if one of `names` is not hgl's to write.
  Manifest checked_manifest(const std::vector<std::string>& names) const;

  std::vector<Path> inputs_;
  Path folder_;
  std::string command_;
  std::map<std::string, OutputFile> files_;
  std::map<std::string, std::string> texts_;
  std::list<OutputFile> singles_;
};

}  // namespace hgl
