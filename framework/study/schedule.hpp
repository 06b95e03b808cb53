// From a study to the list of its distinct runs.
#pragma once

#include <memory>
#include <optional>

#include "study/content_key.hpp"
#include "study/study.hpp"
#include "study/study_file.hpp"

namespace hgl {

struct PlannedRun {
  /// Covers all that can change the result; it names the run in the store.
  std::string key;
  std::size_t dataset = 0;
  /// The repeat, counted fold by fold.
  std::size_t draw = 0;
  std::uint64_t seed = 0;
  std::shared_ptr<const Variant> variant;
  /// The position of the run whose tuned values this one keeps.
  std::optional<std::size_t> tuned_by;
  /// Modulo their number, the shard that does this run.
  std::size_t lane = 0;
};

struct Schedule {
  std::vector<Dataset> datasets;
  /// Each once. Runs on the same rows are neighbours, as they share most through the cache.
  std::vector<PlannedRun> runs;
  StudyLayout layout;
};

/// Reads the data.
Schedule schedule_study(const Study& study, const StudyOptions& options, const ContentKeys& keys,
                        const Context& context);

}  // namespace hgl
