// Terms as a graph between instances, for components that pass values along edges and pose no
// Problem. Where the views have graphs of their own, each result is the mean over them.
#pragma once

#include <hgl/assembly.hpp>
#include <hgl/method.hpp>
#include <hgl/toolkit/new_rows.hpp>

namespace hgl {

/// All matrices have one column an instance. The task must outlive it.
class HGL_API RowGraph {
 public:
  /// The parameter `terms`, which is the graph of nearest neighbours if left out.
  static Parameter terms_parameter();
  /// The terms of a Parameter::term_map(), refusing any that is not a quadratic term on instances.
  static std::vector<BoundTerm> bind(const Settings& settings, const std::string& name);

  RowGraph(const std::vector<BoundTerm>& terms, const Task& task, const Context& context);

  bool has_edges() const { return has_edges_; }
  bool has_negative_edges() const;
  /// The same with every edge positive; see toolkit/signs.hpp.
  RowGraph without_signs() const;
  /// x L.
  arma::mat apply(const arma::mat& x, const Context& context) const;
  /// The weight of each instance's edges to others, as the Laplacian scales them.
  arma::rowvec degrees(const Context& context) const;
  /// The weighted mean of each instance's neighbours, itself left out; 0 if it has none. Over a
  /// negative edge, a value arrives with its sign turned.
  arma::mat neighbour_means(const arma::mat& x, const Context& context) const;
  /// pull × x (L + pull I)⁻¹, to three digits. The lower the pull, the further values spread.
  arma::mat smooth(arma::mat x, double pull, const Context& context) const;

  /// What NewRowGraph needs.
  State remember(const Context& context) const;

 private:
  arma::mat neighbour_sums(const arma::mat& x, const Context& context) const;

  const Task& task_;
  Assembly assembly_;
  std::vector<Laplacian> laplacians_;
  bool has_edges_ = false;
};

/// The edges from new instances to those of a RowGraph.
class HGL_API NewRowGraph {
 public:
  NewRowGraph(const std::vector<BoundTerm>& terms, const State& remembered, const Task& fresh,
              const Context& context);

  bool has_negative_edges() const;
  NewRowGraph without_signs() const;
  /// The weight of each new instance's edges to stored ones.
  arma::rowvec degrees(const Context& context) const;
  /// The weighted mean of each new instance's stored neighbours; 0 if it has none.
  arma::mat neighbour_means(const arma::mat& stored, const Context& context) const;
  /// What smooth() would give the new instances for their values x, with its result held fixed.
  arma::mat smooth(const arma::mat& stored, const arma::mat& x, double pull,
                   const Context& context) const;
  /// Where all views share the graph, it is named after the terms.
  std::vector<Evidence> evidence() const;

 private:
  NewRows rows_;
  /// Empty unless a term has a form that NewRows cannot extend. Then, for each graph, the Laplacian
  /// of the stored and the new instances together.
  std::vector<Laplacian> whole_;
  std::size_t stored_count_;
  std::size_t fresh_count_;
  std::size_t views_;
  /// Empty if each view has a graph of its own.
  std::string shared_name_;
};

}  // namespace hgl
