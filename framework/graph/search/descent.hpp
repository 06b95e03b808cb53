// Nearest-neighbour descent: a neighbour's neighbours are likely to be neighbours.
// After Dong, Charikar and Li, "Efficient k-nearest neighbor graph construction" (WWW 2011).
#pragma once

#include "graph/search/shortlists.hpp"

namespace hgl::search {

/// In a round, each point reads a frozen copy of the graph and changes only its own list, so the
/// outcome does not depend on the threads.
class Descent {
 public:
  /// The lists must be full.
  Descent(const Points& points, Shortlists& lists);

  struct Effort {
    std::size_t measured = 0;
    std::size_t improved = 0;
  };

  Effort round(const Context& context);

 private:
  /// A point's links are its list, and some of the points that list it. The fresh ones, which it
  /// did not have a round ago, come first.
  struct Counts {
    Index fresh = 0;
    Index all = 0;
  };

  void freeze_links(const Context& context);
  Effort improve(std::size_t begin, std::size_t end);
  Index* links(std::size_t point) { return links_.data() + point * width_; }

  const Points& points_;
  Shortlists& lists_;
  std::size_t width_;
  /// Points for one task, which clears a mark for every point.
  std::size_t block_;
  Buffer<Index> links_;
  Buffer<Index> listed_by_;
  std::vector<Counts> counts_;
};

}  // namespace hgl::search
