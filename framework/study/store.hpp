// A study's folder: study.json holds its layout, runs/KEY.json each finished run, and on request
// scores/ each run's scores.
#pragma once

#include <optional>
#include <string>

#include "study/results.hpp"
#include "support/system/files.hpp"

namespace hgl {

struct RunResult {
  RunRecord record;
  /// As CSV, if the study keeps scores: those of all rows, and the truth of the judged cells.
  std::string scores = {};
  std::string truth = {};
};

/// One line, with a checksum that also covers the run's key.
std::string encode_record(const std::string& key, const RunRecord& record);
/// Empty if the text is damaged, or belongs to another run. Format 1 has no checksum.
std::optional<RunRecord> decode_record(const std::string& key, const std::string& text,
                                       int format = study_format);

/// A run's scores, relative to the study's folder.
std::string scores_file(const std::string& key);

/// Each file is written whole or not at all, so threads and processes may share a folder.
class StudyStore {
 public:
  static constexpr const char* layout_name = "study.json";

  explicit StudyStore(Path folder) : folder_(std::move(folder)) {}

  const Path& folder() const { return folder_; }

  void save_layout(const StudyLayout& layout) const;
  /// Empty if there is none, or it is damaged. One from a newer release is an InputError.
  std::optional<StudyLayout> find_layout() const;

  void save(const std::string& key, const RunResult& result) const;
  /// Empty if the run is not stored, or its file is damaged.
  std::optional<RunRecord> load(const std::string& key, int format = study_format) const;
  bool has_run(const std::string& key) const;
  bool has_scores(const std::string& key) const;

  /// The layout with each of its runs that is stored.
  StudyResults collect(StudyLayout layout) const;

 private:
  Path run_file(const std::string& key) const { return folder_ / "runs" / (key + ".json"); }

  Path folder_;
};

/// Tells the processes that work in one folder of each other. The kernel drops these locks when
/// their process ends, however it ends. On a file system with no locks, each finds itself alone.
class FolderLock {
 public:
  /// Waits until no other process is starting in the folder.
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  bool others_at_work() const;
  /// Counts this process as at work from now on, and lets the next one start.
  void start_work() const;

 private:
  int descriptor_;
};

}  // namespace hgl
