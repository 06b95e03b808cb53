// Components that choose which instances to label next.
#pragma once

#include <hgl/component.hpp>
#include <hgl/laplacian.hpp>
#include <hgl/task.hpp>
#include <span>
#include <vector>

namespace hgl {

struct Pick {
  Index instance = 0;
  /// What labelling it is worth after the picks before it, on the picker's own scale.
  double gain = 0;
};

/// What a picker may go by.
struct PickData {
  /// Its labels are those known so far. There may be none, and even no label rows.
  const Task& task;
  /// The instances that may be picked, in rising order: those with a label still unknown.
  std::span<const Index> candidates;
  /// With Traits::uses_graph: the normalized Laplacian of all the spec's edges between instances.
  const Laplacian& laplacian;
  /// With Traits::uses_scores, once a label is known: the method's scores, labels × instances.
  const arma::mat& scores;
};

class HGL_API Picker : public Component {
 public:
  static constexpr Kind kind = Kind::picker;

  /// Exactly `count` different candidates, in the order picked. There are at least that many.
  virtual std::vector<Pick> pick(const PickData& data, std::size_t count,
                                 const Context& context) const = 0;
};

}  // namespace hgl
