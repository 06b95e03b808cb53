// Nearest-neighbour descent: a neighbour's neighbours are likely to be neighbours.
// After Dong, Charikar and Li, "Efficient k-nearest neighbor graph construction" (WWW 2011).
#pragma once

#include "numerics/neighbours/partition.hpp"
#include "numerics/neighbours/shortlists.hpp"

namespace hgl::search {

/// In a round, each point reads a frozen copy of the graph and changes only its own list, so the
/// outcome does not depend on the threads.
class Descent {
 public:
  /// The lists must be full, and have been offered the pairs that have met.
  Descent(const Points& points, const Acquaintance& acquaintance, Shortlists& lists);

  /// Returns how many entries of the lists it replaced.
  std::size_t round(const Context& context);

 private:
  /// A point's links are its list, and some of the points that list it. The fresh ones, which it
  /// did not have a round ago, come first.
  struct Counts {
    Index fresh = 0;
    Index all = 0;
  };

  void freeze_links(const Context& context);
  std::size_t improve(std::size_t begin, std::size_t end);
  Index* links(std::size_t point) { return links_.data() + point * width_; }

  const Points& points_;
  const Acquaintance& acquaintance_;
  Shortlists& lists_;
  std::size_t width_;
  /// Points for one task, which clears a mark for every point.
  std::size_t block_;
  Buffer<Index> links_;
  Buffer<Index> listed_by_;
  std::vector<Counts> counts_;
};

}  // namespace hgl::search
