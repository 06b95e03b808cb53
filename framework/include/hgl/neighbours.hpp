// Nearest neighbours by Euclidean distance. No search forms an n × n matrix.
#pragma once

#include <armadillo>
#include <hgl/features.hpp>
#include <hgl/state.hpp>
#include <memory>
#include <vector>

namespace hgl {

enum class Search {
  exact,
  /// Repeatable for a seed at any thread count; notes its sampled recall in the context.
  approximate,
  /// Exact up to 20,000 instances at least, and beyond while that is about as quick.
  automatic,
};

/// Which of several equally near instances are picked.
enum class Ties {
  /// By a fixed shuffle of their numbers, since tables are often sorted by class.
  shuffled,
  /// The lowest numbers.
  in_order,
};

/// The numbers below `count`, in the order in which they win ties.
HGL_API std::vector<Index> tie_order(std::size_t count, Ties ties = Ties::shuffled);

/// The rule that a model was fitted with: in order, unless its state has the part "shuffled ties".
inline Ties stored_ties(const State& state) {
  return state.has("shuffled ties") ? Ties::shuffled : Ties::in_order;
}

/// Column i lists the picks of instance i, nearest first.
struct Neighbours {
  arma::Mat<Index> index;
  /// Summed from the differences in double precision: 0 between copies, the same from either end.
  arma::mat squared_distance;

  std::size_t bytes() const { return index.n_elem * (sizeof(Index) + sizeof(double)); }
};

/// Each instance's k nearest others, with k capped at their number. The result is cached.
HGL_API std::shared_ptr<const Neighbours> nearest_neighbours(const Features& features,
                                                             std::size_t k, Search search,
                                                             const Context& context,
                                                             Ties ties = Ties::shuffled);

/// Each query's k nearest stored instances, exactly, with k capped at their number.
HGL_API Neighbours nearest_neighbours(const Features& stored, const Features& queries,
                                      std::size_t k, const Context& context,
                                      Ties ties = Ties::shuffled);

/// Between instance i of a and instance j of b. Either may be sparse.
HGL_API double squared_distance(const Features& a, std::size_t i, const Features& b, std::size_t j);

/// All pairs, as a.instances() × b.instances(), by matrix products: quick, and exact to rounding.
HGL_API arma::mat squared_distances(const Features& a, const Features& b, const Context& context);

}  // namespace hgl
