// The metrics that pool the cells of all labels.
#pragma once

#include <array>
#include <hgl/context.hpp>
#include <hgl/metrics.hpp>

namespace hgl {

/// Calls visit(score, how many of `sorted` are lower) for each score. `sorted` is not empty.
template <class Visit>
void count_lower(const std::vector<double>& sorted, const std::vector<double>& scores,
                 const Visit& visit) {
  // Bisections without branches, several in step, so that none waits for another.
  constexpr std::size_t together = 8;
  for (std::size_t first = 0; first < scores.size(); first += together) {
    std::array<double, together> some{};
    std::array<std::size_t, together> below{};
    const std::size_t used = std::min(together, scores.size() - first);
    std::copy_n(&scores[first], used, some.begin());
    for (std::size_t length = sorted.size(); length > 1; length -= length / 2) {
      for (std::size_t s = 0; s < together; ++s) {
        below[s] +=
            static_cast<std::size_t>(sorted[below[s] + length / 2 - 1] < some[s]) * (length / 2);
      }
    }
    for (std::size_t s = 0; s < used; ++s) {
      visit(some[s], below[s] + (sorted[below[s]] < some[s] ? 1 : 0));
    }
  }
}

/// micro_aupr.
void add_pooled_precision(const Judged& judged, std::span<const Index> rows, Metrics& metrics,
                          const Context& context);

/// log_loss, brier and calibration_error, if there are probabilities.
void add_probability_metrics(const Judged& judged, std::span<const Index> rows, Metrics& metrics);

}  // namespace hgl
