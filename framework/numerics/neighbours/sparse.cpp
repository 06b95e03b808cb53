#include "numerics/neighbours/sparse.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "numerics/neighbours/inverted_index.hpp"

namespace hgl::search {
namespace {

/// What the rounding error of a distance depends on.
struct ValueRange {
  double largest = 0;
  std::size_t max_values = 0;
  bool whole_numbers = true;

  void include(const Features& features) {
    for (std::size_t instance = 0; instance < features.instances(); ++instance) {
      std::size_t count = 0;
      features.for_each(instance, [&](std::size_t, double value) {
        largest = std::max(largest, std::abs(value));
        whole_numbers = whole_numbers && value == std::trunc(value);
        ++count;
      });
      max_values = std::max(max_values, count);
    }
  }

  /// As with counts and indicators. Their many ties then need no measuring.
  bool sums_are_exact() const {
    return whole_numbers && largest * largest * static_cast<double>(max_values) < 0x1p48;
  }
};

/// Works with halves of scaled squared distances:  ‖a‖²/2 + ‖b‖²/2 − ⟨a, b⟩.
class SparseSearch {
 public:
  SparseSearch(const Request& request, const ValueRange& range)
      : request_(request),
        exact_(range.sums_are_exact()),
        scale_(exact_ ? 1 : scale_towards(range.largest, 0)),
        margin_(exact_ ? 0 : static_cast<double>(range.max_values + 4) * 0x1p-49),
        underflow_(exact_ ? 0
                          : static_cast<double>(range.max_values + 1) * 0x1p-1020 *
                                (1 + scale_ * scale_)),
        index_(request.stored, scale_),
        query_halves_(half_squared_norms(request.queries, scale_)),
        lowered_halves_(half_squared_norms(request.stored, scale_)) {
    for (double& half : lowered_halves_) {
      half *= 1 - margin_;
    }
  }

  void answer(std::size_t begin, std::size_t end, Neighbours& result) const {
    const std::size_t count = lowered_halves_.size();
    const auto all_sums = std::make_unique_for_overwrite<double[]>((end - begin) * count);
    for (std::size_t query = begin; query < end; ++query) {
      std::copy_n(lowered_halves_.begin(), count, &all_sums[(query - begin) * count]);
    }
    index_.subtract_products(request_.queries, begin, end, all_sums.get());
    std::vector<Index> candidates;
    for (std::size_t query = begin; query < end; ++query) {
      const std::span<double> sums(&all_sums[(query - begin) * count], count);
      if (request_.among_themselves) {
        sums[query] = std::numeric_limits<double>::infinity();
      }
      const double limit = find_candidates(query, sums, candidates);
      Picks picks(request_, query);
      for (const Index candidate : candidates) {
        if (exact_) {
          picks.offer(candidate, 2 * (sums[candidate] + query_halves_[query]));
        } else if (sums[candidate] <= limit && !picks.all_copies()) {
          picks.consider({&candidate, 1});
        }
      }
      if (std::isinf(picks.farthest())) {
        picks = measure_all(query);
      }
      picks.write(result);
    }
  }

 private:
  /// Lists in order the instances that k earlier ones do not surely beat, and returns the sum over
  /// which an instance is surely beaten by k others.
  double find_candidates(std::size_t query, std::span<const double> sums,
                         std::vector<Index>& candidates) const {
    const double slack = 2 * margin_ * query_halves_[query] + underflow_;
    std::vector<double> ceilings(request_.k, std::numeric_limits<double>::infinity());
    double limit = ceilings.front();
    candidates.clear();
    const auto under_limit = [&](double sum) { return sum < limit; };
    for (auto at = sums.begin(); (at = std::find_if(at, sums.end(), under_limit)) != sums.end();
         ++at) {
      const auto instance = static_cast<Index>(at - sums.begin());
      candidates.push_back(instance);
      const double ceiling = *at + 2 * margin_ * lowered_halves_[instance] + slack;
      if (ceiling < limit) {
        std::pop_heap(ceilings.begin(), ceilings.end());
        ceilings.back() = ceiling;
        std::push_heap(ceilings.begin(), ceilings.end());
        limit = ceilings.front();
      }
    }
    return limit;
  }

  /// Distances that overflow all tie, which the scaled bounds cannot see.
  Picks measure_all(std::size_t query) const {
    Picks picks(request_, query);
    for (Index other = 0; other < lowered_halves_.size(); ++other) {
      if (!request_.among_themselves || other != query) {
        picks.consider({&other, 1});
      }
    }
    return picks;
  }

  const Request& request_;
  bool exact_;
  double scale_;
  /// The error of a sum is under margin × (‖a‖² + ‖b‖²)/2 + underflow/2.
  double margin_;
  double underflow_;
  InvertedIndex index_;
  std::vector<double> query_halves_;
  std::vector<double> lowered_halves_;
};

}  // namespace

Neighbours exact_sparse(const Request& request, const Context& context) {
  Neighbours result = request.blank_result();
  ValueRange range;
  range.include(request.stored);
  if (!request.among_themselves) {
    range.include(request.queries);
  }
  const SparseSearch search(request, range);
  const std::size_t count = request.queries.instances();
  // As many queries as keep their sums within a few megabytes.
  const std::size_t together =
      std::clamp<std::size_t>((1U << 19) / request.stored.instances(), 1, 16);
  const std::size_t step = 1024 * context.threads();
  for (std::size_t done = 0; done < count; done += step) {
    context.progress("neighbours", done, count);
    context.parallel_blocks(std::min(step, count - done), together,
                            [&](std::size_t begin, std::size_t end) {
                              context.check_cancelled();
                              search.answer(done + begin, done + end, result);
                            });
  }
  context.progress("neighbours", count, count);
  return result;
}

}  // namespace hgl::search
