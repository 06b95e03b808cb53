// What a study does to a data set before the methods see it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/dataset.hpp"

namespace hgl {

struct Protocol {
  /// The share of the training rows that is sampled.
  double train_ratio = 1;
  /// If not 0, the number that is sampled.
  std::size_t train_count = 0;
  /// The share of the sampled rows that lose one positive label.
  double mask_labels = 0;
  /// The share of the sampled rows' known label cells that is hidden.
  double mask_cells = 0;
  /// The share of the sampled rows that lose one view.
  double mask_views = 0;
  /// Whether the same share of all other rows loses a view too.
  bool masks_all_rows = false;
  /// Whether methods are judged on the hidden label cells, and not on the test rows.
  bool scores_masked = false;
  /// Whether rows outside the sample stay, unlabelled, rather than leave the data set.
  bool keeps_left_out = false;
  /// The description of what picks the sample, or null to draw it at random.
  Value picker = {};
  /// The ratios or counts at which the picker stops on its way, and learns its rows' labels.
  std::vector<double> earlier_samples = {};

  static const std::vector<std::string>& keys();
  /// Sets one of keys() and returns true, or returns false. A bad value is an InputError.
  bool set(const std::string& key, const Value& value);
  Fingerprint fingerprint() const;
};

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
};

/// Picks rows of the pool until it has each of the rising sizes in turn. Returns them sorted.
using PickRows = std::function<std::vector<Index>(const std::vector<Index>& pool,
                                                  const std::vector<std::size_t>& sizes)>;

/// Depends on nothing but its arguments, so all methods get the same. Within one draw, a smaller
/// sample or mask is part of every larger one, which keeps chance out of the slope of a curve.
/// The rows of a group are drawn together. `pick` is needed if the protocol has a picker.
Trial draw_trial(const Dataset& dataset, const Protocol& protocol, std::size_t draw,
                 std::uint64_t seed, const PickRows& pick = {});

/// Whether a key that takes one of two words has the second. Any other is an InputError.
bool is_second_word(const std::string& key, const Value& value, const std::string& first,
                    const std::string& second);

}  // namespace hgl
