// One reader for each format of hyperedges, of simple edges and of row numbers.
#pragma once

#include <hgl/value.hpp>

#include "data/formats/edge_file.hpp"
#include "data/formats/readers.hpp"

namespace hgl {

/// One hyperedge a line, as `0 4 7` or `ann,bob` or, with a weight, `2.5: 0 4 7`.
EdgeFile parse_hyperedge_lines(std::string_view text, const std::string& source);
/// Gene sets: on each line a name, a description and the members, parted by tabs.
EdgeFile parse_gmt(std::string_view text, const std::string& source);
EdgeFile parse_hmetis(std::string_view text, const std::string& source, const Context& context);

struct EdgeTableOptions {
  /// Null, or the names or numbers of two columns and perhaps that of the weights.
  Value columns = {};
  std::optional<bool> header = {};
};

/// A table of source, target and optional weight.
EdgeFile parse_edge_table(std::string_view text, const std::string& source,
                          const EdgeTableOptions& options = {});
/// A table of node, hyperedge and optional weight of that member.
EdgeFile parse_membership_table(std::string_view text, const std::string& source,
                                const EdgeTableOptions& options = {});
/// Whether the first line is a header such as `node,edge`.
bool looks_like_membership_table(std::string_view text);

EdgeFile graph_of_matrix(const Matrix& matrix, const std::string& source, const Context& context);
/// A row a node and a column a hyperedge, or the other way if `transpose`.
EdgeFile hyperedges_of_matrix(const Matrix& matrix, bool transpose, const std::string& source);

/// Row numbers below `rows`, sorted and each once.
std::vector<Index> parse_row_numbers(std::string_view text, const std::string& source,
                                     std::size_t rows);

}  // namespace hgl
