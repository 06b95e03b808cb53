// What every reader of edges produces, before its nodes are matched with rows.
#pragma once

#include <hgl/context.hpp>
#include <hgl/edge_set.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "data/table.hpp"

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

  void add_hyperedge(std::span<const Index> members, double weight, std::size_t line,
                     std::span<const double> member_weights = {});
};

/// `text` is the weight as it was typed.
double checked_weight(std::optional<double> weight, std::string_view text, const Location& where);

/// Memberships in any order, gathered into hyperedges.
class Memberships {
 public:
  void add(Index hyperedge, Index node, double weight) {
    entries_.push_back({hyperedge, node, weight});
  }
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
  };
  std::vector<Entry> entries_;
};

}  // namespace hgl
