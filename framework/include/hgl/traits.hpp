// What a component needs and offers, so that no caller has to guess.
#pragma once

namespace hgl {

/// Declared beside the parameters: {"mine", "What it does.", {...}, {.needs_features = true}}.
struct Traits {
  /// It reads the edges that come with the data, so new rows must bring theirs. This and the next
  /// also hold for every component that has it as a part.
  bool uses_edges = false;
  /// It looks labels up by name, so a class that no labelled row has must stay in the task.
  bool names_labels = false;

  /// A method or edge source that says nothing of an unlabelled row without features.
  bool needs_features = false;
  /// A method that fills Scores::probabilities.
  bool gives_probabilities = false;
  /// A method that ranks rows from positives alone. Any other gets the remaining rows as negatives.
  bool takes_seeds = false;
};

}  // namespace hgl
