// Figure 12 of the paper for any data set: rows as dots, labels as outlines around their members,
// and a table of feature means.
#pragma once

#include "data/dataset.hpp"
#include "draw/geometry.hpp"

namespace hgl::drawing {

inline constexpr std::size_t max_labels = 10;
inline constexpr std::size_t max_features = 8;
inline constexpr std::size_t max_rows = 5000;

struct Options {
  /// By default the most frequent.
  std::vector<std::string> labels = {};
  /// By default those that best tell each label's rows from the rest.
  std::vector<std::string> features = {};
  /// Larger data are sampled.
  std::size_t rows = 400;
};

/// A closed curve. A point is inside an outline if it is inside an odd number of its rings.
using Ring = std::vector<Point>;
using Outline = std::vector<Ring>;

bool encloses(const Outline& outline, Point point);

/// The drawn rows that have exactly the same chosen labels. They fill a disc.
struct Zone {
  /// Places in Drawing::labels, from the innermost outline to the outermost.
  std::vector<std::size_t> labels;
  std::vector<Index> rows;
  /// One a row.
  std::vector<Point> dots = {};
  Point centre = {};
  double radius = 0;

  bool has(std::size_t label) const {
    return std::find(labels.begin(), labels.end(), label) != labels.end();
  }
};

struct Label {
  /// In the data set.
  std::size_t index = 0;
  /// Its positive rows, drawn or not.
  std::size_t positives = 0;
  Outline outline = {};
};

/// A column of the table. Means are of the values as read, and NaN where there are none.
struct FeatureMeans {
  std::size_t view = 0;
  std::size_t dimension = 0;
  std::vector<double> by_label;
  double overall = 0;
};

struct Drawing {
  std::vector<Label> labels;
  std::vector<Zone> zones;
  std::vector<FeatureMeans> features;
  double dot_radius = 0;
  /// The rows with any chosen label, of which the zones hold a sample.
  std::size_t candidates = 0;
  /// Combinations of labels that were too rare to get a zone.
  std::size_t zones_left_out = 0;

  std::size_t drawn_rows() const;
};

/// Each outline encloses the dots of its label's rows and no others. Throws InputError.
Drawing draw(const Dataset& dataset, const Options& options, const Context& context);

std::string to_svg(const Drawing& drawing, const Dataset& dataset);

}  // namespace hgl::drawing
