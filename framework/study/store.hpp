// A study's folder: study.json holds its layout, and runs/KEY.json each finished run.
#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "study/results.hpp"

namespace hgl {

/// Every release reads all earlier formats. Within a format, fields are only ever added.
inline constexpr int study_format = 1;

std::string encode_record(const RunRecord& record);
/// Empty if the text is damaged. One from a newer release is an InputError that names `source`.
std::optional<RunRecord> decode_record(const std::string& text, const std::string& source);

/// Each file is written whole or not at all, so threads and processes may share a folder.
class StudyStore {
 public:
  static constexpr const char* layout_name = "study.json";

  explicit StudyStore(Path folder) : folder_(std::move(folder)) {}

  const Path& folder() const { return folder_; }

  /// Creates the folder if need be. Refuses one that a newer release wrote.
  void begin(const StudyLayout& layout) const;
  StudyLayout load_layout() const;

  void save(const std::string& key, const RunRecord& record) const;
  /// Empty if the run is not stored, or its file is damaged.
  std::optional<RunRecord> load(const std::string& key) const;

  /// The layout with each of its runs that is stored.
  StudyResults collect(StudyLayout layout) const;

 private:
  Path folder_;
};

}  // namespace hgl
