// A study file, read and checked.
#pragma once

#include <hgl/spec.hpp>
#include <optional>
#include <string>
#include <vector>

#include "data/load.hpp"
#include "study/protocol.hpp"
#include "study/results.hpp"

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
  /// As yet with no entries.
  StudyLayout::Block layout;
  /// Each holds one value a key.
  std::vector<std::vector<Value>> points;
  /// Positions in the study's lists.
  std::vector<std::size_t> datasets;
  std::vector<std::size_t> methods;
  /// By name, the changes that each value of the key `variant` stands for.
  Value variants = {};
};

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
  /// The parameters of Protocol that hold for all blocks.
  Value protocol = Value::map();
  bool keeps_scores = false;
  StudyFormat style = {};
  StudyNames names = {};
  /// Whether every block scores members, so that the data needs no labels.
  bool needs_no_labels = false;

  Variant variant(const VaryBlock& block, std::size_t point, std::size_t method) const;
};

/// The keys of a study, and those of a block that vary nothing.
std::vector<Parameter> study_parameters();
std::vector<Parameter> block_parameters();

/// A study's file: `name` itself, or else the shipped study of that name.
Path find_study(const std::string& name);

/// Checks the study, every spec that it would run and its data set files, but reads no data.
Study read_study(const Value& file, const Registry& registry, const LoadOptions& options,
                 std::span<const Dataset> in_memory = {});

/// Checks every spec that the block would run. The study has its methods and data sets.
VaryBlock read_block(const Value& typed, const Study& study);

/// The positions of the names that `choice` lists, or all positions without it.
std::vector<std::size_t> chosen_among(const Value* choice, const std::vector<std::string>& names,
                                      const std::string& what);

/// Refuses a key that no method has, and suggests one of theirs or of `known`.
[[noreturn]] void reject_key(const std::string& key, const Location& where,
                             const std::vector<StudyMethod>& methods,
                             std::vector<std::string> known);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) {
    names.push_back(item.name);
  }
  return names;
}

}  // namespace hgl
