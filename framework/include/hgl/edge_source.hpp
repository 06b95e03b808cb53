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

/// The hyperedges that new instances belong to: hyperedge e has its stored members in `stored`, and
/// its new ones in `fresh`. Those of build() come first, in order; more may follow.
struct JoinedHyperedges {
  EdgeSet stored;
  EdgeSet fresh;
};

/// The framework adds the parameters `weight`, `views` and `shared`, and applies them itself.
class HGL_API EdgeSource : public Component {
 public:
  static constexpr Kind kind = Kind::edges;

  virtual Axis axis() const { return Axis::instances; }
  /// Whether each view gets instance edges of its own. If not, build() is called once, with view 0.
  virtual bool per_view() const { return false; }
  /// Whether build() reads the values in task.labels. If not, folds share its result.
  virtual bool uses_labels() const { return true; }
  /// On the label axis, the task holds the completed labels of partly labelled instances.
  virtual EdgeSet build(const Task& task, std::size_t view, const Context& context) const = 0;

  /// Whether an instance source can join new instances to stored ones, as a saved model must.
  virtual bool can_connect() const { return false; }
  /// What connect() needs besides the stored task, such as a kernel width.
  virtual State remember(const Task& task, std::size_t view, const Context& context) const;
  /// Edges from instances of `fresh` (Edge::a) to instances of `stored` (Edge::b). The stored task
  /// has views and labels; given edges are kept only through remember().
  virtual std::vector<Edge> connect(const State& state, const Task& stored, const Task& fresh,
                                    std::size_t view, const Context& context) const;
  /// For a source of hyperedges, in place of connect(): it forms no pairs, and lets a model keep
  /// learned weights. The weights and the expansion are those of `stored`.
  virtual std::optional<JoinedHyperedges> join(const State& /*state*/, const Task& /*stored*/,
                                               const Task& /*fresh*/, std::size_t /*view*/,
                                               const Context& /*context*/) const {
    return std::nullopt;
  }
};

/// The `expansion` parameter of a source of hyperedges, and its value.
HGL_API Parameter expansion_parameter();
HGL_API Expansion expansion_of(const Settings& settings);

/// weight × the Laplacian of the union of some edge sets, all on one axis.
struct Term {
  std::string name;
  double weight = 1;
  Normalization laplacian = Normalization::normalized;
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

  virtual std::vector<Term> terms() const = 0;
};

}  // namespace hgl
