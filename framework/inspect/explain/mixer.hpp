// Rows made of the columns and edges of two others. What a model makes of them tells what it needs.
#pragma once

#include "data/dataset.hpp"

namespace hgl {

/// Something that can be taken from another row, whole.
struct Input {
  enum class Kind { column, presence, edges, known_labels };

  std::string name;
  Kind kind = Kind::column;
  Index view = 0;
  /// A column's dimensions in its view.
  Index first = 0;
  Index width = 0;
};

/// The data's columns, whether a row has each view that some lack, its edge sets, and any labels
/// that a row shows.
std::vector<Input> inputs_of(const Dataset& dataset, bool with_known_labels);

struct Hybrid {
  Index own = 0;
  Index other = 0;
  /// The inputs that come from `other`.
  std::vector<Index> taken = {};
};

class Mixer {
 public:
  /// `rows` are new to the model, and bring their edges to the fitted ones.
  Mixer(Task rows, const std::vector<Input>& inputs);

  /// Adds a row with these features, and no edges or labels. Returns its number.
  Index add_row(const std::vector<arma::vec>& features);
  /// The inputs in which two rows differ. If just one has a view, that is the only difference
  /// there.
  std::vector<Index> differences(Index a, Index b) const;
  Task mix(std::span<const Hybrid> hybrids) const;
  /// How many hybrids make a batch of a size that is quick and small.
  std::size_t batch() const;

 private:
  /// For each row, its places in the sets of one name.
  struct Edges {
    /// The node is a fitted hyperedge.
    std::vector<std::vector<EdgeSet::Member>> joined;
    /// In the attached set.
    std::vector<std::vector<Index>> links;
    std::vector<std::vector<Index>> hyperedges;
  };

  View mix_view(Index view, std::span<const Hybrid> hybrids) const;
  void mix_edges(const std::string& name, const std::vector<Index>& sources, Task& mixed) const;

  Task rows_;
  /// Those that came with edges.
  std::size_t count_;
  const std::vector<Input>& inputs_;
  /// For each view, the input of each dimension.
  std::vector<std::vector<Index>> input_of_;
  std::map<std::string, Edges> edges_;
};

}  // namespace hgl
