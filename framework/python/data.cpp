// Tables from Python's arrays, and data sets from tables and files.
#include "data/load.hpp"
#include "data/splits.hpp"
#include "data/table/columns.hpp"
#include "data/table/table.hpp"
#include "data/targets/label_values.hpp"
#include "python/call.hpp"
#include "support/system/memory.hpp"
#include "support/system/timing.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::python {
namespace {

using Names = std::optional<std::vector<std::string>>;

Table named_table(Features cells, const std::string& source, const Names& names) {
  Table table = numbered_table(std::move(cells), source);
  if (names) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      table.columns[column].name = names->at(column);
    }
    table.unnamed = false;
  }
  return table;
}

/// `fill` writes straight into the table, so that any layout and type is copied only once.
Table dense_table(const std::string& source, std::size_t rows, std::size_t columns,
                  const Names& names, const nb::callable& fill) {
  check_shape(rows, columns, {source});
  require_memory(8.0 * rows * columns, "holding " + source);
  const Features cells(arma::mat(columns, rows, arma::fill::none));
  fill(array_over(const_cast<double*>(cells.dense().memptr()), {rows, columns}, cells));
  return named_table(cells, source, names);
}

Table sparse_table(const std::string& source, nb::handle csr, const Names& names) {
  const auto [rows, columns] = nb::cast<std::pair<std::size_t, std::size_t>>(csr.attr("shape"));
  check_shape(rows, columns, {source});
  return named_table(Features(from_csr(csr)), source, names);
}

/// Each column is numbers or texts, and any categories that it declares.
Table mixed_table(const std::string& source, const std::vector<std::pair<nb::object, Names>>& given,
                  const Names& names) {
  std::vector<MemoryColumn> columns;
  for (const auto& [cells, categories] : given) {
    MemoryColumn column{
        names ? names->at(columns.size()) : std::to_string(columns.size()), {}, categories};
    if (nb::isinstance<nb::list>(cells)) {
      column.cells = nb::cast<std::vector<std::string>>(cells);
    } else {
      const auto numbers = nb::cast<Vector<double>>(cells);
      column.cells = std::vector(numbers.data(), numbers.data() + numbers.size());
    }
    columns.push_back(std::move(column));
  }
  const nb::gil_scoped_release released;
  return memory_table(source, std::move(columns));
}

void check_row_count(const Dataset& dataset, std::size_t count, const std::string& what) {
  if (count != dataset.rows()) {
    throw InputError("the data has " + std::to_string(dataset.rows()) + " rows, but " + what +
                     " has " + std::to_string(count));
  }
}

void bind_setters(nb::class_<Dataset>& type) {
  type.def("set_targets", [](Dataset& dataset, const Matrix& truth, std::vector<std::string> names,
                             bool multiclass, bool continuous) {
    check_row_count(dataset, truth.shape(0), "y");
    dataset.task.labels = to_matrix(truth);
    dataset.task.label_names = std::move(names);
    dataset.task.multiclass = multiclass;
    dataset.task.continuous = continuous;
  });
  type.def("set_groups", [](Dataset& dataset, const Vector<Index>& groups) {
    check_row_count(dataset, groups.size(), "groups");
    dataset.task.groups.assign(groups.data(), groups.data() + groups.size());
  });
  type.def("set_ids", [](Dataset& dataset, std::vector<std::string> ids) {
    check_row_count(dataset, ids.size(), "the index");
    dataset.ids = std::move(ids);
  });
  type.def("set_train_rows", [](Dataset& dataset, std::vector<std::vector<Index>> lists) {
    dataset.split = {SplitRule::Type::listed, std::move(lists)};
  });
  type.def("set_hyperedges", [](Dataset& dataset, const std::string& name, nb::handle members,
                                nb::handle weights) {
    dataset.task.hyperedges[name] = std::make_shared<const EdgeSet>(to_edges(members, weights));
  });
  type.def("set_graph", [](Dataset& dataset, const std::string& name, nb::handle weights,
                           nb::handle is_directed) {
    dataset.task.graphs[name] = std::make_shared<const EdgeSet>(to_edges(weights, is_directed));
  });
  type.def("attach", [](Dataset& dataset, const std::string& name, nb::handle matrix,
                        nb::handle weights) {
    dataset.task.attached[name] = std::make_shared<const EdgeSet>(to_edges(matrix, weights));
  });
  type.def("set_label_hyperedges",
           [](Dataset& dataset, const std::string& name, nb::handle members, nb::handle weights) {
             dataset.task.label_hyperedges[name] =
                 std::make_shared<const EdgeSet>(to_edges(members, weights));
           });
  type.def("set_label_graph", [](Dataset& dataset, const std::string& name, nb::handle weights,
                                 nb::handle is_directed) {
    dataset.task.label_graphs[name] =
        std::make_shared<const EdgeSet>(to_edges(weights, is_directed));
  });
}

void bind_getters(nb::class_<Dataset>& type) {
  type.def_ro("name", &Dataset::name)
      .def_ro("ids", &Dataset::ids)
      .def_prop_ro("label_names", [](const Dataset& dataset) { return dataset.task.label_names; })
      .def_prop_ro("multiclass", [](const Dataset& dataset) { return dataset.task.multiclass; })
      .def_prop_ro("continuous", [](const Dataset& dataset) { return dataset.task.continuous; })
      .def_prop_ro("rows", &Dataset::rows);
  type.def("feature_names", [](const Dataset& dataset, std::size_t view) {
    return dataset.sources.at(view).feature_names;
  });
  type.def("odd_cells", [](const Dataset& dataset) {
    nb::list cells;
    for (const OddCell& cell : dataset.odd_cells) {
      cells.append(nb::make_tuple(cell.row, to_text(cell.column), to_text(cell.cause)));
    }
    return cells;
  });
  type.def("task", [](const Dataset& dataset) { return dataset.task; });
  type.def("split", [](const Dataset& dataset, std::size_t repeat, std::uint64_t seed) {
    const Split split = choose_split(dataset, repeat, seed);
    return std::pair(to_array(split.train), to_array(split.test));
  });
}

void bind_tasks(nb::module_& module) {
  const auto each_set = [](const NamedEdgeSets& sets, const Task& task, auto convert) {
    nb::dict converted;
    for (const auto& [name, set] : sets) {
      converted[to_text(name)] = convert(*set, task.instances());
    }
    return converted;
  };
  nb::class_<Task>(module, "Task")
      .def_prop_ro("rows", &Task::instances)
      .def_ro("label_names", &Task::label_names)
      .def_ro("multiclass", &Task::multiclass)
      .def_ro("continuous", &Task::continuous)
      .def("labels", [](const Task& task) { return to_array(task.labels); })
      .def("groups", [](const Task& task) { return to_array(task.groups); })
      .def("joined",
           [](const Task& task) {
             return from_features(join_views(task.views, view_means(task.views)));
           })
      .def("views",
           [](const Task& task) {
             nb::list views;
             for (const View& view : task.views) {
               views.append(nb::make_tuple(to_text(view.name), from_features(view.features),
                                           to_array(view.missing)));
             }
             return views;
           })
      .def("hyperedges",
           [=](const Task& task) { return each_set(task.hyperedges, task, from_hyperedges); })
      .def("arcs", [=](const Task& task) { return each_set(task.graphs, task, from_arcs); })
      .def("graphs", [=](const Task& task) { return each_set(task.graphs, task, from_graph); });
}

/// The program's rules for a column of classes.
void bind_class_rules(nb::module_& module) {
  module.def("category_places", [](const std::vector<std::string>& names) {
    return categories_of(names, {"y", Column::Type::words}, Context()).places;
  });
  module.def("says_unknown", [](const std::string& name) { return says_unknown(name); });
  module.def("doubtful_class", [](const std::vector<std::string>& names) {
    const auto word = std::ranges::find_if(names, may_say_unknown);
    return word != names.end() ? *word : unknown_code(names);
  });
  module.def("are_measurements",
             [](const std::vector<std::string>& names, const std::vector<double>& rows) {
               std::map<double, double> numbers;
               for (std::size_t at = 0; at < names.size(); ++at) {
                 if (const std::optional<double> number = parse_number(names[at])) {
                   numbers[*number] = rows.at(at);
                 }
               }
               return numbers.size() == names.size() && !names.empty() && are_measurements(numbers);
             });
}

void make_options(LoadOptions* made, const std::map<std::string, const Table*>& tables,
                  const std::string& data_dir, const std::optional<nb::callable>& fill_in) {
  auto* options = new (made) LoadOptions{.data_dir = data_dir, .labels_optional = true};
  for (const auto& [name, table] : tables) {
    options->tables[name] = std::make_shared<const Table>(*table);
  }
  if (fill_in) {
    options->fill_in = [callback = Callback(*fill_in)](Dataset& dataset) {
      callback.with([&](const nb::callable& function) {
        function(nb::cast(&dataset, nb::rv_policy::reference));
      });
    };
  }
}

}  // namespace

void bind_data(nb::module_& module) {
  const nb::class_<Table> table_type(module, "Table");
  module.def("dense_table", dense_table, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg());
  module.def("sparse_table", sparse_table, nb::arg(), nb::arg(), nb::arg().none());
  module.def("mixed_table", mixed_table, nb::arg(), nb::arg(), nb::arg().none());
  bind_class_rules(module);

  nb::class_<LoadOptions>(module, "LoadOptions")
      .def("__init__", make_options, nb::arg(), nb::arg(), nb::arg().none());

  bind_tasks(module);
  nb::class_<Dataset> dataset(module, "Dataset");
  bind_setters(dataset);
  bind_getters(dataset);
  module.def("read_description", [](const std::string& file, const std::string& data_dir) {
    return read_yaml(find_file(file, {}, data_dir));
  });
  module.def("find_file",
             [](const Value& description, const std::string& name, const std::string& data_dir) {
               return find_file(name, description.location(), data_dir).string();
             });
  module.def(
      "load_dataset",
      [](const Call& call, const Value& description, const LoadOptions& options) {
        const StageTimer timer(call.context(), "read");
        return load_dataset(description, options, call.context());
      },
      WithoutGil());
}

}  // namespace hgl::python
