// A study file, read and checked.
#pragma once

#include <hgl/spec.hpp>
#include <optional>
#include <string>
#include <vector>

#include "data/load.hpp"
#include "study/protocol.hpp"

namespace hgl {

struct StudyDataset {
  std::string name;
  /// What its data set file says.
  Value description;
  /// Set for data in memory, which has no file.
  const Dataset* given = nullptr;
};

struct StudyMethod {
  std::string name;
  /// With the study's own `decision` and `tune`.
  Spec spec;
};

/// One entry of `vary`. A study with no `vary` has one block with no keys and one point.
struct VaryBlock {
  std::string title;
  std::vector<std::string> keys;
  /// Each holds one value a key.
  std::vector<std::vector<Value>> points;
  bool together = false;
  /// Whether methods keep the values that tuning chose with nothing varied.
  bool tunes_once = false;
  /// Positions in the study's lists.
  std::vector<std::size_t> datasets;
  std::vector<std::size_t> methods;
  /// As in StudyLayout::Block.
  std::string reference = {};
  std::map<std::string, std::string> reference_setting = {};
};

/// A varied value, as tables and figures show it.
inline std::string setting_text(const Value& value) {
  return value.is_scalar() ? value.text() : value.str();
}

/// One method at one point of a block.
struct Variant {
  Protocol protocol;
  /// Whether the method has any of the point's spec keys.
  bool changes_spec = false;
  Spec spec;
  /// One a key of the block.
  std::vector<bool> applies;
};

struct Study {
  /// The file as typed.
  Value file;
  std::string title;
  std::vector<StudyDataset> datasets;
  std::vector<StudyMethod> methods;
  std::vector<VaryBlock> blocks;
  /// The metrics that get figures and tables; if empty, the data decides.
  std::vector<std::string> metrics;
  std::optional<std::size_t> repeats;
  std::optional<std::uint64_t> seed;
  /// What the blocks start from.
  Protocol protocol;
  bool keeps_scores = false;

  Variant variant(const VaryBlock& block, std::size_t point, std::size_t method) const;
};

/// Checks the study, every spec that it would run and its data set files, but reads no data.
Study read_study(const Value& file, const Registry& registry, const LoadOptions& options,
                 std::span<const Dataset> in_memory = {});

}  // namespace hgl
