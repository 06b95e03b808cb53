// The readers of edges, and what they produce before its nodes are matched with rows.
#pragma once

#include <hgl/context.hpp>
#include <hgl/edge_set.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "data/formats/readers.hpp"
#include "data/table/ids.hpp"

namespace hgl {

/// A file's nodes as they were typed, numbered in order of first mention.
class NodeNames {
 public:
  Index add(std::string_view name, std::size_t line = 0, std::size_t column = 0);
  const std::vector<std::string>& names() const { return names_; }
  Location first_mention(Index node, const std::string& source) const;

 private:
  Index& place_of(std::string_view name);

  std::vector<std::string> names_;
  std::vector<std::pair<Index, Index>> mentions_;
  /// Small numbers are most files' nodes, and need no hashing.
  std::vector<Index> by_number_;
  Dictionary words_;
  std::vector<Index> by_word_;
};

struct EdgeFile {
  /// What the format makes of its nodes, unless the data set file says otherwise.
  enum class Nodes {
    places,   ///< those of a matrix; `edges` is over rows already, and there are no names
    numbers,  ///< row numbers if they fit, and else ids
    names,    ///< ids if they fit, and else row numbers
    from_1,   ///< hMETIS
    genes,    ///< ids, of which many will be no row
  };

  std::string source;
  Nodes kind = Nodes::names;
  EdgeSet edges = EdgeSet();
  NodeNames nodes = {};
  /// The number of nodes, if the file states it.
  std::size_t stated_nodes = 0;
  /// The line of the first edge of a table whose header, if it has one, was not recognised.
  std::size_t doubtful_line = 0;
  /// Empty, or a name to show for each node.
  std::vector<std::string> titles = {};
  /// Empty, or the name of each hyperedge.
  std::vector<std::string> names = {};

  void add_hyperedge(std::span<const Index> members, double weight, std::size_t line,
                     std::span<const double> member_weights = {});
};

/// `text` is the weight as it was typed.
double checked_weight(std::optional<double> weight, std::string_view text, const Location& where);

/// Memberships in any order, gathered into hyperedges.
class Memberships {
 public:
  void add(Index hyperedge, Index node, double weight, Role role = Role::both) {
    entries_.push_back({hyperedge, node, weight, role});
  }
  /// Where some weight is negative, as in a stoichiometry, makes those members tails and the others
  /// heads, unless they have a role. Each then weighs its size.
  void read_signs(const std::string& source, const Context& context);
  /// Gives them new numbers: `hyperedges` and `nodes` have one for each old one.
  void renumber(const std::vector<Index>& hyperedges, const std::vector<Index>& nodes);
  /// Numbers the hyperedges that have members from 0, in their order, and returns their count.
  std::size_t close_gaps();
  std::size_t size() const { return entries_.size(); }
  void drop_weights();
  /// One hyperedge for each of `weights`.
  EdgeSet gather(const std::vector<double>& weights);

 private:
  struct Entry {
    Index hyperedge;
    Index node;
    double weight;
    Role role;
  };
  std::vector<Entry> entries_;
};

/// What is known of a file of edges before it is read. Its shape and content settle the rest.
struct EdgeReading {
  std::string source;
  bool are_hyperedges = true;
  /// The data set's ids, the name of their column, and its rows: 0 if the nodes will be the rows.
  const IdIndex& ids;
  std::string id_column = {};
  std::size_t rows = 0;
  /// Empty until it is settled.
  std::string format = {};
  /// Null, or the names or numbers of two columns and perhaps that of the weights.
  Value columns = {};
  CsvOptions csv = {};
  std::optional<bool> transpose = {};
  /// Whether the lines come from an array or JSON, which hold an edge once in each direction.
  bool is_converted = false;
  /// Whether the data set file says that the edges are directed, and whether their own file does.
  std::optional<bool> directed = {};
  bool says_directed = false;
};

/// A line for each list or pair in an array, unless the array holds weights and is a matrix.
std::optional<std::string> lines_of_array(const Matrix& array, EdgeReading& reading);
/// The same for JSON other than HIF, GraphML and NetworkX's edge lists. Other text stays as it is.
std::string lines_of_text(std::string text, EdgeReading& reading);
/// Sets `format`, and `columns` and the header if need be. Throws if two readings fit.
void settle_format(std::string_view text, EdgeReading& reading);

/// One hyperedge a line, as `0 4 7` or `ann,bob` or, with a weight, `2.5: 0 4 7`.
EdgeFile parse_hyperedge_lines(std::string_view text, const EdgeReading& reading);
/// On each line a hyperedge's name and its members, or a node and its neighbours.
EdgeFile parse_named_lists(std::string_view text, const EdgeReading& reading);
/// Gene sets: on each line a name, a description and the members, parted by tabs.
EdgeFile parse_gmt(std::string_view text, const std::string& source);
EdgeFile parse_hmetis(std::string_view text, const std::string& source, const Context& context);

/// A table of source and target, or of node and hyperedge, and perhaps a weight.
EdgeFile parse_pairs(std::string_view text, const EdgeReading& reading, const Context& context);
/// Whether a header names the columns of such a table, as `node,edge` does.
bool names_pairs(const std::vector<std::string_view>& header, bool are_hyperedges);

/// An adjacency or incidence matrix, bare or with names down its side and across its top.
EdgeFile edges_of_matrix(const Matrix& matrix, const EdgeReading& reading, const Context& context);
EdgeFile edges_of_table(const Table& table, EdgeReading reading, const Context& context);
/// A graph's entries as arcs if it is directed, and else as edges. Where they `may_be_mirrored` and
/// all come in both directions, each pair is one edge, unless the data set file says `directed`.
EdgeSet graph_of_entries(const std::vector<Edge>& entries, bool may_be_mirrored,
                         const EdgeReading& reading, const Context& context);

/// Row numbers below `rows`, sorted and each once.
std::vector<Index> parse_row_numbers(std::string_view text, const std::string& source,
                                     std::size_t rows);

}  // namespace hgl
