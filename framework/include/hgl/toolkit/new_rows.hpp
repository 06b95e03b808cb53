// Scoring new rows: each gets the scores that minimise J with the stored rows' scores and degrees
// held fixed.
#pragma once

#include <hgl/assembly.hpp>
#include <hgl/method.hpp>

namespace hgl {

/// The stored rows, their degrees, and what each edge source needs to connect new rows.
HGL_API State remember_graph(const Assembly& assembly, const Task& task, const Context& context);

/// A solved problem's scores, with its label and view matrices and its ridge.
HGL_API State remember_solution(const Regularizer& regularizer, const arma::cube& scores);

/// The edges from new rows to stored rows.
class HGL_API NewRows {
 public:
  NewRows(const std::vector<BoundTerm>& terms, const State& graph, const Task& fresh,
          const Context& context);

  /// labels × new rows × views. The loss pulls each cell to its target with this weight.
  arma::cube solve(const State& solution, const arma::mat& targets, double weight,
                   const Context& context) const;

  bool has_negative_edges() const;
  /// The same with every edge positive; see toolkit/signs.hpp.
  NewRows without_signs() const;

  /// For each new row, Σ link weight × the stored row's column.
  arma::mat pull(std::size_t view, const arma::mat& stored) const;
  /// For each new row, its diagonal entry in the Laplacian.
  const arma::vec& diagonal(std::size_t view) const;
  /// The labelled stored rows that each new row is joined to, strongest first.
  const std::vector<Evidence>& evidence() const { return evidence_; }

  /// The edges of one view; defined inside the framework only.
  struct Joins;

 private:
  std::shared_ptr<const std::vector<Joins>> joins_;
  std::vector<Evidence> evidence_;
};

}  // namespace hgl
