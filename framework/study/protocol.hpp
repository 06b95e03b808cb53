// What a study does to a data set before the methods see it.
#pragma once

#include <algorithm>
#include <functional>
#include <hgl/completer.hpp>
#include <hgl/registry.hpp>
#include <string>
#include <vector>

#include "data/dataset.hpp"

namespace hgl {

struct Protocol {
  enum class Score { test, masked, members, clusters };

  // See parameters().
  double train_ratio = 1;
  /// 0 if not given.
  std::size_t train_count = 0;
  double mask_labels = 0;
  double mask_cells = 0;
  double mask_whole_labels = 0;
  double mask_views = 0;
  bool masks_all_rows = false;
  Score score = Score::test;
  bool keeps_left_out = false;
  Value picker = {};
  /// The ratios or counts at which the picker stops on its way, and learns its rows' labels.
  std::vector<double> earlier_samples = {};
  /// 0 if not given.
  std::size_t per_class = 0;
  double label_noise = 0;
  double hyperedge_noise = 0;

  bool scores_masked() const { return score == Score::masked; }

  static const std::vector<Parameter>& parameters();
  /// From a map of those parameters. Throws InputError.
  static Protocol read(const Value& settings, const Registry& registry);
  Fingerprint fingerprint() const;
};

/// Draws hide the hyperedges in turn, this many to a round.
inline constexpr std::size_t member_folds = 5;

struct Trial {
  Dataset dataset;
  Split split;
  /// If the protocol scores them: the truth of the hidden cells, and 0 elsewhere.
  arma::mat hidden = {};
  /// Why the protocol cannot be followed on this data set, if so.
  std::string inapplicable = {};
  /// As in RunRecord.
  Fingerprint train_key = {};
  Fingerprint test_key = {};
  double sampled = 1;
  /// If the protocol scores members: the hidden hyperedges, each less the one that is `missing`.
  std::vector<Set> sets = {};
  std::vector<Index> missing = {};
};

/// Picks rows of the pool until it has each of the rising sizes in turn. Returns them sorted.
using PickRows = std::function<std::vector<Index>(const std::vector<Index>& pool,
                                                  const std::vector<std::size_t>& sizes)>;

/// Depends on nothing but its arguments, so all methods get the same. Within one draw, a smaller
/// sample or mask is part of every larger one, which keeps chance out of the slope of a curve.
/// The rows of a group are drawn together. `pick` is needed if the protocol has a picker.
Trial draw_trial(const Dataset& dataset, const Protocol& protocol, std::size_t draw,
                 std::uint64_t seed, const PickRows& pick = {});

inline bool declares(const std::vector<Parameter>& parameters, const std::string& key) {
  return std::ranges::count(parameters, key, &Parameter::name) > 0;
}

}  // namespace hgl
