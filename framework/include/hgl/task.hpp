// What a method may see. Hidden labels are not in it, so no component can leak them.
#pragma once

#include <armadillo>
#include <hgl/edge_set.hpp>
#include <hgl/features.hpp>
#include <hgl/targets.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace hgl {

/// One description of the instances.
struct HGL_API View {
  std::string name;
  /// A column for every instance, all zero for those that lack the view.
  Features features;
  /// The instances that lack the view, in rising order.
  std::vector<Index> missing = {};
  /// Its share in a mean over views, and in squared distances once views are joined.
  double weight = 1;
  /// Whether feature j of an instance is its similarity to fitted instance j.
  bool is_similarity = false;

  bool has(std::size_t instance) const;
  std::vector<Index> present() const;
};

using NamedEdgeSets = std::map<std::string, std::shared_ptr<const EdgeSet>>;

struct HGL_API Task {
  /// At least one; for data with no features, one with no dimensions.
  std::vector<View> views;
  /// labels × instances: +1, −1, or 0 where unknown. Read it through targets() to take values too.
  arma::mat labels;
  std::vector<std::string> label_names = {};
  /// Whether each instance has exactly one label.
  bool multiclass = false;
  /// Edges that came with the data. In a task of new rows for a model, hyperedge e of a set lists
  /// the new rows that belong to hyperedge e of the fitted task's set.
  NamedEdgeSets hyperedges = {};
  NamedEdgeSets graphs = {};
  /// Empty, or a number for each instance. Instances of one group are only ever held out together.
  std::vector<Index> groups = {};
  /// In a task of m new rows for a model, the other edges that they bring, by the name of the
  /// fitted set: node j < m is new row j, and node m + i is fitted row i.
  NamedEdgeSets attached = {};
  /// Whether `labels` holds real values, with NaN where unknown.
  bool continuous = false;
  /// What is known of the labels themselves, with a column or a node for each.
  std::vector<View> label_views = {};
  NamedEdgeSets label_hyperedges = {};
  NamedEdgeSets label_graphs = {};
  /// Set by the framework once a stage has seen the labels, for with_labels().
  struct Origin;
  std::shared_ptr<const Origin> origin = {};

  std::size_t instances() const { return labels.n_cols; }
  TargetKind kind() const;
  Targets targets() const { return {labels, kind()}; }
  std::vector<Index> labelled() const { return targets().labelled(); }
  /// The task as it would be with other labels: stages that saw the present ones are run again.
  Task with_labels(arma::mat others, const Context& context) const;
  Task without_labels() const;
  /// With the labels as its instances, and the instances as its labels.
  Task transposed() const;
  /// The number of the view with this name; if there is none, an InputError at `where`.
  std::size_t view_index(const std::string& name, const Location& where = {}) const;
  std::size_t label_index(const std::string& name, const Location& where = {}) const;
  Fingerprint fingerprint() const;
  /// The task of some instances, given in rising order.
  Task select(std::span<const Index> rows) const;
};

/// Each view's mean over the instances that have it, stacked.
HGL_API arma::vec view_means(const std::vector<View>& views);

/// The views side by side, each scaled by the root of its weight. A missing view takes its part of
/// `fill`, normally view_means() of the rows that were fitted. Sparse if that is much smaller.
HGL_API Features join_views(const std::vector<View>& views, const arma::vec& fill);

}  // namespace hgl
