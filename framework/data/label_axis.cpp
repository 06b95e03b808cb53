// Reads what is known of the labels as a data set of its own, whose rows they are.
#include <hgl/sampling.hpp>

#include "data/loader.hpp"
#include "data/sources/given_edges.hpp"

namespace hgl {

void describe_labels(Loader& loader) {
  Task& task = loader.dataset.task;
  Value description = loader.plan.label_axis;
  if (description.is_null() || task.label_names.empty()) {
    return;
  }
  const std::string source = "the labels";
  Table names = memory_table(
      source, {{"label", first_numbers<double>(task.label_names.size()), task.label_names}});
  names.id_column = 0;
  LoadOptions options{.data_dir = loader.options.data_dir, .tables = loader.options.tables};
  options.tables[source] = std::make_shared<const Table>(std::move(names));
  description.set("data", source);

  Loader labels(description, options, loader.context);
  read_targets(labels);
  add_given_edges(labels.plan, true, labels.context, labels.dataset);
  Task& read = labels.dataset.task;
  task.label_hyperedges.merge(read.hyperedges);
  task.label_graphs.merge(read.graphs);
  if (!labels.plan.views.empty()) {
    add_views(labels);
    task.label_views = std::move(read.views);
  }
}

}  // namespace hgl
