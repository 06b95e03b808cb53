#include "inspect/inspection.hpp"

#include <fmt/format.h>

#include <hgl/eigenpairs.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/memory.hpp>
#include <set>

#include "data/hif.hpp"
#include "inspect/matrix_market.hpp"
#include "inspect/reports.hpp"
#include "report/output.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// `name`, or `name-2` and so on if it is taken.
std::string unique_name(const std::string& name, std::set<std::string>& taken) {
  std::string unique = name;
  for (std::size_t copy = 2; !taken.insert(unique).second; ++copy) {
    unique = name + "-" + std::to_string(copy);
  }
  return unique;
}

/// Output files with safe, distinct names.
class ExportFiles {
 public:
  explicit ExportFiles(Path folder) : folder_(std::move(folder)) {}

  /// The stem may hold a user's text.
  OutputFile& add(const std::string& stem, const std::string& extension) {
    std::string safe = lowercase(stem.substr(0, 120));
    std::replace_if(
        safe.begin(), safe.end(),
        [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_'; }, '-');

    names_.push_back(unique_name(safe, stems_[extension]) + extension);
    return files_.add(folder_ / names_.back());
  }

  std::vector<std::string> commit() {
    files_.commit();
    return names_;
  }

 private:
  Path folder_;
  OutputSet files_;
  std::vector<std::string> names_;
  std::map<std::string, std::set<std::string>> stems_;
};

class HypergraphBuilder {
 public:
  explicit HypergraphBuilder(const Dataset& dataset) {
    std::set<std::string> taken;
    for (std::size_t row = 0; row < dataset.rows(); ++row) {
      graph_.node_names.push_back(unique_name(dataset.id(row), taken));
    }
  }

  void add(const std::string& name, std::span<const Index> members, double weight,
           std::span<const double> member_weights = {}) {
    graph_.edge_names.push_back(name);
    graph_.hyperedges.add_weighted_hyperedge(members, member_weights, weight);
  }

  /// Names the edges "prefix/0", "prefix/1" and so on. A simple edge becomes a hyperedge of two.
  void add(const std::string& prefix, const std::vector<WeightedEdges>& parts) {
    const std::string stem = unique_name(prefix, prefixes_) + "/";
    std::size_t number = 0;
    for (const WeightedEdges& part : parts) {
      for (const Edge& edge : part.edges->edges()) {
        add(stem + std::to_string(number++), std::array{edge.a, edge.b}, part.weight * edge.weight);
      }
      for (std::size_t at = 0; at < part.edges->hyperedge_count(); ++at) {
        add(stem + std::to_string(number++), part.edges->members(at),
            part.weight * part.edges->weight(at), part.edges->member_weights(at));
      }
    }
  }

  const NamedHypergraph& graph() const { return graph_; }

 private:
  NamedHypergraph graph_;
  std::set<std::string> prefixes_;
};

void export_data_hypergraph(const Dataset& dataset, ExportFiles& files) {
  HypergraphBuilder builder(dataset);
  for (std::size_t label = 0; label < dataset.label_names.size(); ++label) {
    std::vector<Index> members;
    for (Index row = 0; row < dataset.rows(); ++row) {
      if (dataset.truth(label, row) > 0) {
        members.push_back(row);
      }
    }
    builder.add("labels/" + dataset.label_names[label], members, 1);
  }
  for (const auto& [name, set] : dataset.hyperedges) {
    builder.add("hyperedges/" + name, {{set}});
  }
  for (const auto& [name, set] : dataset.graphs) {
    builder.add("graphs/" + name, {{set}});
  }
  write_hif(builder.graph(), files.add("data", ".hif.json"));
}

void export_terms(const GraphModel& model, const Dataset& dataset, const ExportOptions& options,
                  ExportFiles& files, const Context& context) {
  HypergraphBuilder builder(dataset);
  for (const TermGraph& graph : term_graphs(model)) {
    context.check_cancelled();
    const BoundTerm& term = graph.built->term;
    if (term.axis == Axis::instances) {
      builder.add(graph.title(), *graph.parts);
    }
    const LaplacianMatrices laplacian =
        matrices_of(Laplacian(graph.built->nodes, *graph.parts, term.laplacian));
    const std::string stem = "laplacian-" + graph.title();
    if (expanded_entries(laplacian) <= options.most_expanded_entries) {
      write_laplacian(laplacian, files.add(stem, ".mtx"));
      continue;
    }
    write_sparse_part(laplacian, files.add(stem, ".s.mtx"));
    write_hyperedge_factor(laplacian, files.add(stem, ".b.mtx"));
    context.note("the hyperedges of " + in_quotes(graph.title()) +
                 " are too large to expand, so its Laplacian is written as S and B of S - B B'");
  }
  write_hif(builder.graph(), files.add("terms", ".hif.json"));
}

void export_embedding(const GraphModel& model, const Dataset& dataset, std::size_t dimensions,
                      ExportFiles& files, const Context& context) {
  std::vector<WeightedEdges> all;
  for (const BuiltTerm& built : model.assembly.terms) {
    if (built.term.axis == Axis::instances) {
      for (const std::vector<WeightedEdges>& parts : built.unions) {
        for (const WeightedEdges& part : parts) {
          all.push_back({part.edges, part.weight * built.term.weight});
        }
      }
    }
  }
  const std::optional<Eigenpairs> pairs =
      smallest_eigenpairs(dataset.rows(), all, Normalization::normalized, dimensions, context);
  if (!pairs) {
    context.warn("the spectral embedding did not converge, and is not written");
    return;
  }
  const Components components =
      connected_components({Laplacian(dataset.rows(), all, Normalization::normalized)});
  if (components.count > 1) {
    context.note("the graph has " + counted(components.count, "component") +
                 ", and an eigenvector is 0 on all but one, so embedding.csv leaves rows at the "
                 "origin; `hgl embed` gives every component its own coordinates");
  }
  OutputFile& file = files.add("embedding", ".csv");
  file.write("id,component");
  for (std::size_t axis = 1; axis <= pairs->vectors.n_cols; ++axis) {
    file.write(fmt::format(",x{}", axis));
  }
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    file.write(fmt::format("\n{},{}", csv_cell(dataset.id(row)), components.of_node[row]));
    for (std::size_t axis = 0; axis < pairs->vectors.n_cols; ++axis) {
      file.write(fmt::format(",{}", pairs->vectors(row, axis)));
    }
  }
  file.write("\n");
}

}  // namespace

Inspection inspect(const Dataset& dataset, const Split& split, const std::optional<Spec>& spec,
                   const Context& context) {
  Inspection inspection{summarise_data(dataset, split)};
  if (spec && has_terms(*spec)) {
    inspection.model = build_graph_model(*spec, dataset, split, Tune::no, context);
    inspection.terms = summarise_terms(*inspection.model, dataset, context);
    const GraphModel& model = *inspection.model;
    inspection.terms->bytes +=
        tuning_memory(*spec, model.task, model.method->memory_needed(model.task), context);
  } else if (spec) {
    context.note("the spec's method has no terms, so only the data are described");
  }
  return inspection;
}

std::vector<std::string> write_inspection(const Inspection& inspection, const Dataset& dataset,
                                          const Path& folder, const ExportOptions& options,
                                          const Context& context) {
  ExportFiles files(folder);
  files.add("inspect", ".json").write(inspection_json(inspection));
  export_data_hypergraph(dataset, files);
  if (inspection.model) {
    export_terms(*inspection.model, dataset, options, files, context);
    if (options.dimensions > 0) {
      export_embedding(*inspection.model, dataset, options.dimensions, files, context);
    }
  }
  return files.commit();
}

}  // namespace hgl
