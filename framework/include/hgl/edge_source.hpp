// Components that make edges, and the instantiations that combine them into terms.
#pragma once

#include <hgl/component.hpp>
#include <hgl/laplacian.hpp>
#include <hgl/state.hpp>
#include <hgl/task.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hgl {

/// What joins new instances to stored ones. Hyperedge e has its stored members in `stored`, which
/// also has the weights and the expansion, and its new ones in `fresh`. Those of build() come
/// first, in order, so that they keep their learned weights; more may follow.
struct HGL_API JoinedHyperedges {
  EdgeSet stored;
  EdgeSet fresh;
  /// Simple edges, from a new instance (Edge::a) to a stored one (Edge::b).
  std::vector<Edge> links = {};

  /// Adds edges whose nodes are the stored instances, with `count` new ones put in at `first`.
  void add(const EdgeSet& edges, std::size_t first, std::size_t count);
};

/// The framework adds the parameters `weight`, `views` and `shared`, and applies them itself.
class HGL_API EdgeSource : public Component {
 public:
  static constexpr Kind kind = Kind::edges;

  virtual Axis axis() const { return Axis::instances; }
  /// Whether each view gets instance edges of its own. If not, build() is called once, with view 0.
  virtual bool per_view() const { return false; }
  /// On the label axis, the task holds the completed labels of partly labelled instances.
  virtual EdgeSet build(const Task& task, std::size_t view, const Context& context) const = 0;

  /// Whether it defines connect() or join(). If not, a saved model builds the edges again, on the
  /// stored and the new instances together: that is slower, and new rows can displace each other.
  virtual bool can_connect() const { return false; }
  /// What join() needs besides the stored task's views and labels, such as a kernel width.
  virtual State remember(const Task& task, std::size_t view, const Context& context) const;
  /// The edges between new and stored instances, which is all that the framework asks for.
  virtual std::optional<JoinedHyperedges> join(const State& state, const Task& stored,
                                               const Task& fresh, std::size_t view,
                                               const Context& context) const;
  /// JoinedHyperedges::links alone, for a source of simple edges.
  virtual std::vector<Edge> connect(const State& state, const Task& stored, const Task& fresh,
                                    std::size_t view, const Context& context) const;
};

/// The `expansion` parameter of a source of hyperedges, and its value.
HGL_API Parameter expansion_parameter();
HGL_API Expansion expansion_of(const Settings& settings);

/// Makes a term's operator from its edges.
class HGL_API LaplacianForm : public Component {
 public:
  static constexpr Kind kind = Kind::laplacian;

  bool uses_labels() const final { return false; }
  /// weight × the operator of the union, which must be symmetric and positive semi-definite.
  virtual Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                          const Context& context) const = 0;
  /// Set if it is just one of the two that hgl can extend to a new row, and join with a penalty or
  /// with learned hyperedge weights. A model with any other scores new rows by fitting again.
  virtual std::optional<Normalization> normalization() const { return std::nullopt; }
};

/// The description of a LaplacianForm, for which a Normalization can stand.
struct LaplacianChoice : Value {
  LaplacianChoice(Value description) : Value(std::move(description)) {}
  LaplacianChoice(Normalization normalization)
      : Value(normalization == Normalization::normalized ? "normalized" : "unnormalized") {}
};

/// weight × the Laplacian of the union of some edge sets, all on one axis.
struct Term {
  std::string name;
  double weight = 1;
  LaplacianChoice laplacian = Normalization::normalized;
  /// Descriptions of edge sources, such as Value::map({{"type", "knn"}, {"k", 5}}).
  std::vector<Value> edges;
  /// The description of a penalty that takes the place of the quadratic form; null for none.
  Value penalty = {};
};

/// A method given as a list of terms. The framework adds and applies the parameters that all such
/// methods share: `gamma`, `loss`, `solver`, `ridge`, `prior`, further `terms` and others.
class HGL_API Instantiation : public Component {
 public:
  static constexpr Kind kind = Kind::instantiation;

  bool uses_labels() const final { return false; }
  virtual std::vector<Term> terms() const = 0;
};

}  // namespace hgl
