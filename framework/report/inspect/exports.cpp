
#include <algorithm>
#include <hgl/eigenpairs.hpp>
#include <hgl/exchange.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>
#include <set>

#include "data/formats/hif.hpp"
#include "report/inspect/reports.hpp"
#include "report/output.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

template <class Visit>
void for_each_in_column(const arma::sp_mat& matrix, std::size_t column, const Visit& visit) {
  for (arma::uword at = matrix.col_ptrs[column]; at < matrix.col_ptrs[column + 1]; ++at) {
    visit(matrix.row_indices[at], matrix.values[at]);
  }
}

/// Writes S − B Bᵀ a row at a time, so that the product is never held.
void write_symmetric(const arma::sp_mat& sparse, const arma::sp_mat& factor, OutputFile& file) {
  sparse.sync();
  factor.sync();
  const arma::sp_mat memberships = factor.t();
  const auto for_each_lower = [&](const MatrixEntries::Visit& visit) {
    std::vector<double> sums(sparse.n_rows);
    std::vector<Index> touched;
    for (Index row = 0; row < sparse.n_rows; ++row) {
      const auto add = [&](Index column, double value) {
        if (column <= row) {
          if (sums[column] == 0) {
            touched.push_back(column);
          }
          sums[column] += value;
        }
      };
      for_each_in_column(sparse, row, add);
      for_each_in_column(memberships, row, [&](Index hyperedge, double mine) {
        for_each_in_column(factor, hyperedge,
                           [&](Index column, double theirs) { add(column, -mine * theirs); });
      });
      std::sort(touched.begin(), touched.end());
      for (const Index column : touched) {
        if (const double value = std::exchange(sums[column], 0); value != 0) {
          visit(row, column, value);
        }
      }
      touched.clear();
    }
  };
  write_matrix_market({sparse.n_rows, sparse.n_rows, for_each_lower, true},
                      [&](std::string_view text) { file.write(text); });
}

/// The most entries that B Bᵀ adds to the lower triangle.
double expanded_entries(const LaplacianMatrices& laplacian) {
  const arma::sp_mat& factor = laplacian.factor;
  factor.sync();
  double squares = 0;
  for (std::size_t hyperedge = 0; hyperedge < factor.n_cols; ++hyperedge) {
    squares += std::pow(factor.col_ptrs[hyperedge + 1] - factor.col_ptrs[hyperedge], 2);
  }
  return std::min(squares, std::pow(factor.n_rows, 2)) / 2;
}

void write_hyperedge_factor(const LaplacianMatrices& laplacian, OutputFile& file) {
  const arma::sp_mat memberships = laplacian.factor.t();
  const auto for_each = [&](const MatrixEntries::Visit& visit) {
    for (std::size_t node = 0; node < memberships.n_cols; ++node) {
      for_each_in_column(memberships, node,
                         [&](Index hyperedge, double value) { visit(node, hyperedge, value); });
    }
  };
  write_matrix_market({memberships.n_cols, memberships.n_rows, for_each},
                      [&](std::string_view text) { file.write(text); });
}

/// `name`, or `name-2` and so on if it is taken.
std::string unique_name(const std::string& name, std::set<std::string>& taken) {
  std::string unique = name;
  for (std::size_t copy = 2; !taken.insert(unique).second; ++copy) {
    unique = name + "-" + std::to_string(copy);
  }
  return unique;
}

/// Output files with safe, distinct names.
struct ExportFiles {
  Outputs& outputs;
  std::vector<std::string> names = {};
  std::map<std::string, std::set<std::string>> stems = {};

  /// The stem may hold a user's text.
  OutputFile& add(const std::string& stem, const std::string& extension) {
    std::string safe = lowercase(stem.substr(0, 120));
    std::ranges::replace_if(
        safe, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_'; }, '-');
    return outputs.add(names.emplace_back(unique_name(safe, stems[extension]) + extension));
  }
};

class HypergraphBuilder {
 public:
  explicit HypergraphBuilder(const Dataset& dataset) {
    std::set<std::string> taken;
    for (std::size_t row = 0; row < dataset.rows(); ++row) {
      graph_.node_names.push_back(unique_name(dataset.id(row), taken));
    }
  }

  void add(const std::string& name, std::vector<EdgeSet::Member> members, double weight) {
    graph_.edge_names.push_back(name);
    graph_.hyperedges.add_members(std::move(members), weight);
  }

  /// Names the edges "prefix/0", "prefix/1" and so on. A simple edge becomes a hyperedge of two.
  void add(const std::string& prefix, const std::vector<WeightedEdges>& parts) {
    const std::string stem = unique_name(prefix, prefixes_) + "/";
    std::size_t number = 0;
    for (const WeightedEdges& part : parts) {
      for (std::size_t at = 0; at < part.edges->edges().size(); ++at) {
        const auto [a, b, weight] = part.edges->edges()[at];
        const bool is_arc = part.edges->is_arc(at);
        add(stem + std::to_string(number++),
            {{a, 1, is_arc ? Role::tail : Role::both}, {b, 1, is_arc ? Role::head : Role::both}},
            part.weight * weight);
      }
      for (std::size_t at = 0; at < part.edges->hyperedge_count(); ++at) {
        add(stem + std::to_string(number++), part.edges->members_of(at),
            part.weight * part.edges->weight(at));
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
  for (std::size_t label = 0; label < dataset.task.label_names.size(); ++label) {
    std::vector<EdgeSet::Member> members;
    for (Index row = 0; row < dataset.rows(); ++row) {
      if (dataset.task.labels(label, row) > 0) {
        members.push_back({row});
      }
    }
    builder.add("labels/" + dataset.task.label_names[label], members, 1);
  }
  for (const auto& [name, set] : dataset.task.hyperedges) {
    builder.add("hyperedges/" + name, {{set}});
  }
  for (const auto& [name, set] : dataset.task.graphs) {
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
        matrices_of(laplacian_of(term, graph.built->nodes, *graph.parts, 1, context));
    const std::string stem = "laplacian-" + graph.title();
    if (expanded_entries(laplacian) <= options.max_expanded_entries) {
      write_symmetric(laplacian.sparse, laplacian.factor, files.add(stem, ".mtx"));
      continue;
    }
    write_symmetric(laplacian.sparse, arma::sp_mat(laplacian.sparse.n_rows, 0),
                    files.add(stem, ".s.mtx"));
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
  write_coordinates(pairs->vectors.t(), components.of_node, dataset,
                    files.add("embedding", ".csv"));
}

}  // namespace

std::vector<std::string> write_inspection(const Inspection& inspection, const Dataset& dataset,
                                          Outputs& outputs, const ExportOptions& options,
                                          const Context& context) {
  ExportFiles files{outputs};
  files.add("inspect", ".json").write(inspection_json(inspection));
  export_data_hypergraph(dataset, files);
  if (inspection.model) {
    export_terms(*inspection.model, dataset, options, files, context);
    if (options.dimensions > 0) {
      export_embedding(*inspection.model, dataset, options.dimensions, files, context);
    }
  }
  outputs.commit();
  return files.names;
}

}  // namespace hgl
