// Chooses the search that suits the features.
#include <hgl/neighbours.hpp>
#include <hgl/sampling.hpp>

#include "numerics/neighbours/approximate.hpp"
#include "numerics/neighbours/copies.hpp"
#include "numerics/neighbours/dense.hpp"
#include "numerics/neighbours/distances.hpp"
#include "numerics/neighbours/sparse.hpp"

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

/// Ties go to the lower number.
Neighbours search_in_order(const search::Request& request, const Context& context) {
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

Neighbours search_exactly(const search::Request& request, Ties ties, const Context& context) {
  const std::vector<Index> order = tie_order(request.stored.instances(), ties);
  const Features stored = request.stored.select(order);
  const Features& queries = request.among_themselves ? stored : request.queries;
  const Neighbours found =
      search_in_order({stored, queries, request.k, request.among_themselves}, context);
  Neighbours result = request.blank_result();
  for (std::size_t query = 0; query < found.index.n_cols; ++query) {
    const std::size_t column = request.among_themselves ? order[query] : query;
    for (std::size_t rank = 0; rank < request.k; ++rank) {
      result.index.at(rank, column) = order[found.index.at(rank, query)];
      result.squared_distance.at(rank, column) = found.squared_distance.at(rank, query);
    }
  }
  return result;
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
  return search_exactly(request, Ties::shuffled, context);
}

/// Copies would fill each other's shortlists with whichever of them met first, and so fall into
/// islands. One of them is searched for all.
Neighbours search_distinct(const search::Request& request, bool asked_for, const Context& context) {
  const search::Copies copies(request.stored, context);
  if (copies.distinct().size() == request.stored.instances()) {
    return search_approximately(request, asked_for, context);
  }
  const Features distinct = request.stored.select(copies.distinct());
  const std::size_t k = std::min(request.k, distinct.instances() - 1);
  return copies.expand(search_approximately({distinct, distinct, k, true}, asked_for, context),
                       request);
}

}  // namespace

std::vector<Index> tie_order(std::size_t count, Ties ties) {
  // Not the context's seed: a saved model must pick alike in every session.
  std::mt19937_64 random(count);
  return ties == Ties::shuffled ? shuffled(first_numbers(count), random) : first_numbers(count);
}

std::shared_ptr<const Neighbours> nearest_neighbours(const Features& features, std::size_t k,
                                                     Search search, const Context& context,
                                                     Ties ties) {
  constexpr std::size_t always_exact = 20000;
  if (search == Search::automatic && features.instances() <= always_exact) {
    search = Search::exact;
  }
  k = std::min(k, std::max<std::size_t>(features.instances(), 1) - 1);
  Fingerprint key =
      Fingerprint("neighbours").add(features.fingerprint()).add(k).add(static_cast<int>(ties));
  if (search != Search::exact) {
    key.add(static_cast<int>(search)).add(context.seed());
  }
  return context.cached<Neighbours>(key, [&](const Context& inner) {
    search::require_finite(features);
    const search::Request request{features, features, k, true};
    return search == Search::exact ? search_exactly(request, ties, inner)
                                   : search_distinct(request, search == Search::approximate, inner);
  });
}

Neighbours nearest_neighbours(const Features& stored, const Features& queries, std::size_t k,
                              const Context& context, Ties ties) {
  search::require_same_dimensions("nearest_neighbours", stored, queries);
  search::require_finite(stored);
  search::require_finite(queries);
  return search_exactly({stored, queries, std::min(k, stored.instances()), false}, ties, context);
}

}  // namespace hgl
