// Files of hyperedges, of simple edges and of row numbers.
#pragma once

#include <hgl/context.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "data/hif.hpp"

namespace hgl {

/// Edges over a file's own nodes, before those are matched with rows.
struct EdgeFile {
  EdgeSet edges = EdgeSet();
  /// Empty if the nodes are row numbers.
  std::vector<std::string> node_names = {};
  /// The rows that the numbers need, and where the highest of them stands.
  std::size_t rows = 0;
  Location where = {};
};

NamedHypergraph parse_hif(std::string_view text, const std::string& source, const Context& context);

/// HIF, or one hyperedge a line as `0 4 7` or, with a weight, `2.5: 0 4 7`.
EdgeFile parse_hyperedges(std::string_view text, const std::string& source, const Context& context);

/// Matrix Market, or a table of source, target and optional weight.
EdgeFile parse_graph(std::string_view text, const std::string& source, const Context& context);

/// Row numbers below `rows`, sorted and each once.
std::vector<Index> parse_row_numbers(std::string_view text, const std::string& source,
                                     std::size_t rows);

}  // namespace hgl
