// The last step of every search: exact distances decide among the candidates.
#pragma once

#include <hgl/neighbours.hpp>
#include <span>
#include <utility>
#include <vector>

namespace hgl::search {

/// What a search is asked. With `among_themselves`, the queries are the stored instances, and none
/// picks itself. k is at least 1 and at most the number of instances that can be picked.
struct Request {
  const Features& stored;
  const Features& queries;
  std::size_t k;
  bool among_themselves;

  /// A result of the right size, not yet filled.
  Neighbours blank_result() const;
};

/// One query's k nearest among the candidates seen so far. Each must be offered only once.
class Picks {
 public:
  Picks(const Request& request, std::size_t query);

  /// Measures the candidates and offers them.
  void consider(std::span<const Index> candidates);
  void offer(Index candidate, double squared_distance);

  bool full() const { return heap_.size() == request_->k; }
  /// The greatest squared distance among the picks.
  double farthest() const { return heap_.front().first; }
  /// Whether no candidate with a higher number than those seen can get in.
  bool all_copies() const { return full() && farthest() == 0; }
  /// Fills the query's column. The picks must be full.
  void write(Neighbours& result);

 private:
  const Request* request_;
  std::size_t query_;
  std::vector<std::pair<double, Index>> heap_;
};

/// A power of two that brings the largest magnitude to about 2^exponent, or as near as is safe.
double scale_towards(double largest, int exponent);

/// Refuses NaN and infinite features, among which nothing is nearest.
void require_finite(const Features& features);

}  // namespace hgl::search
