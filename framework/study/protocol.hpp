// What a study does to a data set before the methods see it.
#pragma once

#include <string>
#include <vector>

#include "data/dataset.hpp"

namespace hgl {

struct Protocol {
  /// The share of the training rows that is sampled.
  double train_ratio = 1;
  /// The share of the sampled rows that lose one positive label.
  double mask_labels = 0;
  /// The share of the sampled rows that lose one view.
  double mask_views = 0;
  /// Whether rows outside the sample stay, unlabelled, rather than leave the data set.
  bool keeps_left_out = false;

  static const std::vector<std::string>& keys();
  /// Sets one of keys() and returns true, or returns false. A bad value is an InputError.
  bool set(const std::string& key, const Value& value);
  Fingerprint fingerprint() const;
};

struct Trial {
  Dataset dataset;
  Split split;
};

/// Depends on nothing but its arguments, so all methods get the same. Within one draw, a smaller
/// sample or mask is part of every larger one, which keeps chance out of the slope of a curve.
Trial draw_trial(const Dataset& dataset, const Protocol& protocol, std::size_t draw,
                 std::uint64_t seed);

}  // namespace hgl
