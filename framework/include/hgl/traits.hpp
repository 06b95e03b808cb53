// What a component needs and offers, so that no caller has to guess.
#pragma once

namespace hgl {

/// Declared beside the parameters: {"mine", "What it does.", {...}, {.needs_features = true}}.
struct Traits {
  // These three also hold for every component that has it as a part.
  /// It reads the edges that come with the data, so new rows must bring theirs.
  bool uses_edges = false;
  /// It looks labels up by name, so a class that no labelled row has must stay in the task.
  bool names_labels = false;
  /// A decision that learns from held-out scores, which cost a cross-validation.
  bool uses_held_out = false;

  /// It takes real values as targets, beside labels and classes. So must all its parts.
  bool takes_values = false;
  /// A method or edge source that says nothing of an unlabelled row without features.
  bool needs_features = false;

  /// A method that fills Scores::probabilities.
  bool gives_probabilities = false;
  /// A method that ranks rows from positives alone. Any other gets the remaining rows as negatives.
  bool takes_seeds = false;
  /// A method in which no label's scores depend on another label's cells, so that many labels can
  /// be fitted a block at a time.
  bool separates_labels = false;
  /// A SetMethod, which completes sets and learns no labels.
  bool completes_sets = false;

  /// A loss that also counts the cells with no target, with y = 0.
  bool covers_unknown = false;
  /// A loss of the margin y f. It gets only +1 and −1.
  bool needs_signs = false;
  /// A solver that minimises Problem::penalties too.
  bool takes_penalties = false;

  /// A picker that reads PickData::laplacian, and one that reads PickData::scores.
  bool uses_graph = false;
  bool uses_scores = false;
};

}  // namespace hgl
