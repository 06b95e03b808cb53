// Any source of edges between rows, run on something else.
//
// `on_labels` runs it with the labels as its rows, so that it reads the data set's `label_views`,
// `label_graphs` or `label_hyperedges`. The edges of several views add up.
// `on_profiles` runs it on one view, in which a row lists its known positives.
//
//     edges: [{type: on_labels, edges: {type: knn, k: 5}}, {type: on_labels, edges: graph}]
//     edges: [{type: on_profiles, edges: {type: knn, distance: cosine}}]
#include <hgl/plugin.hpp>
#include <hgl/toolkit/pairs.hpp>

namespace hgl::edges {
namespace {

std::shared_ptr<const EdgeSource> source_between_rows(const Settings& settings) {
  auto source = settings.component<EdgeSource>("edges");
  if (source->axis() != Axis::instances) {
    settings.reject("edges", source->type() + " does not join rows");
  }
  return source;
}

class OnLabels : public EdgeSource {
 public:
  static Declaration declare() {
    Parameter transform = Parameter::components("transform", Kind::transform,
                                                "Applied to each label view of features.");
    transform.fallback = Value::list({"autoscale"});
    return {
        "on_labels",
        "Another source's edges between the labels, from their own views and edges.",
        {Parameter::component("edges", Kind::edges, "knn", "A source of edges between rows."),
         transform,
         Parameter::flag("optional", false, "Whether labels with no description are no error.")},
        {.takes_values = true}};
  }

  explicit OnLabels(const Settings& settings)
      : source_(source_between_rows(settings)),
        transforms_(settings.components<Transform>("transform")),
        is_optional_(settings.flag("optional")) {}

  Axis axis() const override { return Axis::labels; }
  bool uses_labels() const override {
    return source_->uses_labels() || std::ranges::any_of(transforms_, &Transform::uses_labels);
  }
  Traits traits() const override {
    Traits own = EdgeSource::traits();
    own.uses_edges = false;  // New rows bring no edges between labels.
    return own;
  }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& context) const override {
    if (!is_optional_ && !source_->uses_labels() &&
        (source_->per_view() ? task.label_views.empty() : !describes_labels(task))) {
      throw InputError(description().location(),
                       "on_labels needs what is known of the labels; name a file under "
                       "`label_views`, `label_graphs` or `label_hyperedges` in the data set file, "
                       "whichever its `edges` read");
    }
    return edges_of_all_views(*source_, label_task(task, transforms_, context), context);
  }

 private:
  std::shared_ptr<const EdgeSource> source_;
  std::vector<std::shared_ptr<const Transform>> transforms_;
  bool is_optional_;
};

class OnProfiles : public EdgeSource {
 public:
  static Declaration declare() {
    return {"on_profiles",
            "Another source's edges between rows, from the positives that they are known to have.",
            {Parameter::component("edges", Kind::edges,
                                  Value::map({{"type", "knn"}, {"distance", "cosine"}}),
                                  "A source that makes its edges from a view.")},
            {.takes_values = true}};
  }

  explicit OnProfiles(const Settings& settings) : source_(source_between_rows(settings)) {
    if (!source_->per_view()) {
      settings.reject("edges", source_->type() + " does not make its edges from a view");
    }
  }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& context) const override {
    const arma::sp_mat positives(profiles_of(task));
    std::vector<Index> rows = first_numbers(task.instances());
    std::erase_if(
        rows, [&](Index row) { return positives.col_ptrs[row] == positives.col_ptrs[row + 1]; });
    const Task profiles{.views = {{"profiles", Features(positives).select(rows)}},
                        .labels = columns_of(task.labels, rows),
                        .continuous = task.continuous};
    const EdgeSet edges = rows.size() > 1 ? source_->build(profiles, 0, context) : EdgeSet();
    EdgeSet renumbered(edges.expansion());
    renumbered.add(edges, [&](Index place) { return rows[place]; });
    return renumbered;
  }

 private:
  std::shared_ptr<const EdgeSource> source_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("other_axis", hgl::edges::OnLabels, hgl::edges::OnProfiles)
