// The Hypergraph Interchange Format.
#pragma once

#include <hgl/context.hpp>
#include <hgl/edge_set.hpp>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace hgl {

/// A hypergraph over its own nodes, which are numbered in order of first mention, `nodes` first.
struct NamedHypergraph {
  std::vector<std::string> node_names;
  /// One a hyperedge.
  std::vector<std::string> edge_names;
  EdgeSet hyperedges;
};

/// Refuses all that the format's schema refuses. A directed file is read as undirected, with a
/// note.
NamedHypergraph read_hif(const Path& file, const Context& context);

/// Writes every node, isolated ones too, and each hyperedge with its weight.
void write_hif(const NamedHypergraph& hypergraph, OutputFile& file);

}  // namespace hgl
