// Instances with the same features.
#pragma once

#include "numerics/neighbours/picks.hpp"

namespace hgl::search {

class Copies {
 public:
  Copies(const Features& features, const Context& context);

  /// One instance from each set of copies.
  const std::vector<Index>& distinct() const { return distinct_; }
  /// From the neighbours among distinct() to those of every instance: its own copies, then theirs.
  Neighbours expand(const Neighbours& found, const Request& request) const;

 private:
  std::span<const Index> copies_of(std::size_t set) const {
    return std::span(instances_).subspan(starts_[set], starts_[set + 1] - starts_[set]);
  }

  std::vector<Index> distinct_;
  /// Set after set, each in the order of ties.
  std::vector<Index> instances_;
  std::vector<std::size_t> starts_;
};

}  // namespace hgl::search
