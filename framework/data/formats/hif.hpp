// The Hypergraph Interchange Format, and the older JSON of xgi-data.
#pragma once

#include <functional>
#include <hgl/context.hpp>
#include <hgl/edge_set.hpp>
#include <hgl/value.hpp>
#include <string>
#include <vector>

#include "support/system/files.hpp"

namespace hgl {

struct Table;

struct NodeAttribute {
  Index node = 0;
  std::string name;
  /// One value, or the items of a list.
  std::vector<std::string> values = {};
  bool is_list = false;
};

/// A hypergraph over its own nodes, which are numbered in order of first mention, `nodes` first.
struct NamedHypergraph {
  std::vector<std::string> node_names;
  /// One a hyperedge.
  std::vector<std::string> edge_names;
  EdgeSet hyperedges;
  /// These two are read, but not written. The line that first mentions each node:
  std::vector<Index> node_lines = {};
  std::vector<NodeAttribute> attributes = {};
};

/// Refuses all that HIF's schema refuses. Only a hyperedge of two may have a negative weight.
/// With `reads_signs`, a member of negative weight is a tail; else all members then weigh 1.
NamedHypergraph parse_hif(std::string_view text, const std::string& source, const Context& context,
                          bool has_member_weights = true, bool reads_signs = false);
NamedHypergraph read_hif(const Path& file, const Context& context);

/// Writes every node, isolated ones too, and each hyperedge with its weight and its members'.
/// In a directed file, a member that is both tail and head is listed as each.
void write_hif(const NamedHypergraph& hypergraph, OutputFile& file);

/// A row a node: its name, and then its attributes. Nodes named 0, 1, 2… come in that order.
/// Lists of numbers of one length are vectors, unless `keeps_text` says that they may be codes.
/// A node that lacks the list called `labels` has unknown labels.
Table node_table(const NamedHypergraph& hypergraph, const std::string& source,
                 const std::function<bool(const std::string&)>& keeps_text = {},
                 const Value& labels = {});

/// Empty, or for each node its attribute `label`, `name` or `FullName`, or "" if it has none.
std::vector<std::string> node_titles(const NamedHypergraph& hypergraph);

}  // namespace hgl
