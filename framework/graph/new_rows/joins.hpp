// The edges from new rows to stored ones, as NewRows keeps them.
#pragma once

#include <hgl/toolkit/new_rows.hpp>

namespace hgl {

/// A hyperedge that new rows have joined. In a quadratic term, a new and a stored member are linked
/// by the product of their factors. Under a penalty, a factor multiplies its member's score.
struct Hub {
  struct Member {
    Index row;
    double factor;
  };

  std::vector<Member> stored;
  std::vector<Member> fresh;
  /// Null in a quadratic term.
  std::shared_ptr<const Penalty> penalty = {};
  /// What multiplies the penalty.
  double weight = 1;
};

/// Those of one view.
struct NewRows::Joins {
  /// The simple edges of quadratic terms.
  std::vector<Edge> links;
  std::vector<Hub> hubs;
  /// For each new row, the quadratic terms' diagonal.
  arma::vec diagonal;
};

/// A new row's place in a hub.
struct Membership {
  std::size_t hub;
  double factor;
};

/// For each new row, its places in the hubs of a view.
std::vector<std::vector<Membership>> memberships_of(const NewRows::Joins& joins);

/// What joins new rows to stored ones in each view, from remember_graph()'s state.
std::vector<NewRows::Joins> join_rows(const std::vector<BoundTerm>& terms, const State& graph,
                                      const Task& stored, const Task& fresh,
                                      const Context& context);

/// The labelled stored rows that each new row is joined to, strongest first.
std::vector<Evidence> evidence_of(const std::vector<NewRows::Joins>& joins, const Task& stored);

/// Replaces the pull on each cell by the scores that minimise J, in a model with penalties. The
/// loss has this weight.
void solve_with_penalties(const std::vector<NewRows::Joins>& joins, const State& solution,
                          double weight, arma::cube& pull, const Context& context);

/// Where remember_graph() keeps an instance term's degrees in a view, and its sources' states.
std::string part_name(std::size_t term, std::size_t view);
std::string source_name(std::size_t source);

}  // namespace hgl
