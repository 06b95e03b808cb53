// Approximate searches. Each notes its recall on a sample in the context, and gives up, with no
// result, once an exact search would be the quicker way on.
#pragma once

#include <optional>

#include "numerics/neighbours/picks.hpp"

namespace hgl::search {

/// Random trees give each instance a first shortlist, and descent improves them until the recall
/// on a sample is high, with longer lists if need be.
std::optional<Neighbours> approximate_dense(const Request& request, const Context& context);

/// Each instance is compared with the members of the clusters that it is most like: as many of
/// them as a sample needs for a high recall.
std::optional<Neighbours> approximate_sparse(const Request& request, const Context& context);

inline constexpr std::size_t sample_size = 256;
/// Below this, a search gives up.
inline constexpr double min_recall = 0.9;

/// One instance from each of sample_size equal stretches. There must be at least that many.
std::vector<Index> recall_sample(std::size_t instances, const Context& context);

void note_recall(double recall, const Context& context);

}  // namespace hgl::search
