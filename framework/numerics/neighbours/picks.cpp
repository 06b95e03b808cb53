#include "numerics/neighbours/picks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numerics/machine.hpp"
#include "support/system/memory.hpp"

namespace hgl::search {

Neighbours Request::blank_result() const {
  const std::size_t count = queries.instances();
  // The shortlists behind a result take about as much again.
  const double bytes = 2.0 * static_cast<double>(k * count) * (sizeof(Index) + sizeof(double));
  if (bytes > 1e8) {
    require_memory(bytes, "finding " + std::to_string(k) + " neighbours for each row");
  }
  Neighbours result;
  result.index.set_size(k, count);
  result.squared_distance.set_size(k, count);
  prefer_huge_pages(result.index.memptr(), k * count * sizeof(Index));
  prefer_huge_pages(result.squared_distance.memptr(), k * count * sizeof(double));
  return result;
}

Picks::Picks(const Request& request, std::size_t query) : request_(&request), query_(query) {
  heap_.reserve(request.k);
}

void Picks::consider(std::span<const Index> candidates) {
  const Features& stored = request_->stored;
  const Features& queries = request_->queries;
  if (stored.is_sparse() || queries.is_sparse()) {
    for (const Index candidate : candidates) {
      offer(candidate, squared_distance(queries, query_, stored, candidate));
    }
    return;
  }
  // Each sum must run in order, so only several at once keep the processor busy.
  constexpr std::size_t together = 4;
  const arma::mat& x = stored.dense();
  const double* query = queries.dense().colptr(query_);
  for (const Index candidate : candidates) {
    prefetch(x.colptr(candidate), std::min<std::size_t>(x.n_rows * sizeof(double), 512));
  }
  for (std::size_t first = 0; first < candidates.size(); first += together) {
    const std::size_t count = std::min(together, candidates.size() - first);
    std::array<const double*, together> others{};
    std::array<double, together> sums{};
    for (std::size_t c = 0; c < together; ++c) {
      others[c] = x.colptr(candidates[first + std::min(c, count - 1)]);
    }
    for (std::size_t dimension = 0; dimension < x.n_rows; ++dimension) {
      for (std::size_t c = 0; c < together; ++c) {
        const double difference = query[dimension] - others[c][dimension];
        sums[c] += difference * difference;
      }
    }
    for (std::size_t c = 0; c < count; ++c) {
      offer(candidates[first + c], sums[c]);
    }
  }
}

void Picks::offer(Index candidate, double squared_distance) {
  const std::pair pick(squared_distance, candidate);
  if (full()) {
    if (pick >= heap_.front()) {
      return;
    }
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
  }
  heap_.push_back(pick);
  std::push_heap(heap_.begin(), heap_.end());
}

void Picks::write(Neighbours& result) {
  std::sort_heap(heap_.begin(), heap_.end());
  for (std::size_t rank = 0; rank < heap_.size(); ++rank) {
    result.squared_distance.at(rank, query_) = heap_[rank].first;
    result.index.at(rank, query_) = heap_[rank].second;
  }
}

double scale_towards(double largest, int exponent) {
  return largest > 0 ? std::ldexp(1.0, std::min(exponent - std::ilogb(largest), 500)) : 1.0;
}

void require_finite(const Features& features) {
  if (!(features.is_sparse() ? features.sparse().is_finite() : features.dense().is_finite())) {
    throw InputError(
        "a feature is infinite or not a number, so distances are undefined; check the data and "
        "its transforms");
  }
}

}  // namespace hgl::search
