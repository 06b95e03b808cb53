// Chooses the search that suits the features.
#include <hgl/neighbours.hpp>

#include "graph/search/approximate.hpp"
#include "graph/search/dense.hpp"
#include "graph/search/distances.hpp"
#include "graph/search/sparse.hpp"

namespace hgl {
namespace {

/// Without dimensions, all instances tie.
Neighbours first_others(const search::Request& request) {
  Neighbours result = request.blank_result();
  result.squared_distance.zeros();
  for (std::size_t query = 0; query < result.index.n_cols; ++query) {
    for (Index rank = 0; rank < request.k; ++rank) {
      result.index.at(rank, query) = request.among_themselves && rank >= query ? rank + 1 : rank;
    }
  }
  return result;
}

Neighbours search_exactly(const search::Request& request, const Context& context) {
  if (request.k == 0 || request.queries.instances() == 0) {
    return request.blank_result();
  }
  if (request.stored.dimensions() == 0) {
    return first_others(request);
  }
  if (request.stored.is_sparse()) {
    return search::exact_sparse(request, context);
  }
  if (request.queries.is_sparse()) {
    const Features queries(request.queries.to_dense());
    return search::exact_dense({request.stored, queries, request.k, false}, context);
  }
  return search::exact_dense(request, context);
}

Neighbours search_approximately(const search::Request& request, bool asked_for,
                                const Context& context) {
  if (request.k > 0 && request.stored.dimensions() > 0) {
    const auto approximate =
        request.stored.is_sparse() ? search::approximate_sparse : search::approximate_dense;
    if (std::optional<Neighbours> found = approximate(request, context)) {
      return std::move(*found);
    }
  }
  if (asked_for) {
    context.note(
        "approximate neighbour search: recall 1, as the exact search suits these rows better");
  }
  return search_exactly(request, context);
}

}  // namespace

std::shared_ptr<const Neighbours> nearest_neighbours(const Features& features, std::size_t k,
                                                     Search search, const Context& context) {
  constexpr std::size_t always_exact = 20000;
  if (search == Search::automatic && features.instances() <= always_exact) {
    search = Search::exact;
  }
  k = std::min(k, std::max<std::size_t>(features.instances(), 1) - 1);
  Fingerprint key = Fingerprint("neighbours").add(features.fingerprint()).add(k);
  if (search != Search::exact) {
    key.add(static_cast<int>(search)).add(context.seed());
  }
  return context.cached<Neighbours>(key, [&](const Context& inner) {
    search::require_finite(features);
    const search::Request request{features, features, k, true};
    return search == Search::exact
               ? search_exactly(request, inner)
               : search_approximately(request, search == Search::approximate, inner);
  });
}

Neighbours nearest_neighbours(const Features& stored, const Features& queries, std::size_t k,
                              const Context& context) {
  search::require_same_dimensions("nearest_neighbours", stored, queries);
  search::require_finite(stored);
  search::require_finite(queries);
  return search_exactly({stored, queries, std::min(k, stored.instances()), false}, context);
}

}  // namespace hgl
