// Choosing a scaling, a width and a ridge by leave-one-out, on a sample of the labelled rows.
#pragma once

#include "leave_one_out.hpp"

namespace hgl::kernels {

using Scalings = std::vector<std::shared_ptr<const Transform>>;

Parameter scalings_parameter();
Scalings scalings_of(const Settings& settings);

struct Choice {
  double width = 1;
  double ridge = 0.2;
  /// The cosine between the held-out scores and the centred labels.
  double merit = 0;
};

/// The best of some transforms of a view.
struct Scaled {
  /// Its place in the list, and its state; empty if the list is.
  State state;
  /// Of the rows that have the view.
  Features features;
  double merit = 0;
};

/// Only the features of `present` are given. Both functions learn from the labelled ones among
/// them.
Scaled choose_scaling(const Scalings& scalings, const Features& features,
                      const std::vector<Index>& present, const Task& task, const Context& context);
Features apply_scaling(const Scalings& scalings, const State& state, const Features& features,
                       const Context& context);

/// Searches whichever of the width and the ridge is not given. Distances are divided by `unit`.
Choice choose_kernel(std::optional<double> width, std::optional<double> ridge,
                     const Features& features, double unit, const std::vector<Index>& present,
                     const Task& task, const Context& context);

/// Those of `present` that are labelled.
std::vector<Index> labelled_among(const std::vector<Index>& present, const Task& task);
/// Where each of `rows` stands in `present`.
std::vector<Index> places_in(const std::vector<Index>& present, std::span<const Index> rows);

}  // namespace hgl::kernels
