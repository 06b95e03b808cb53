// The `hierarchical` attribute that Clus adds to ARFF.
#pragma once

#include "data/table/table.hpp"

namespace hgl {

class LabelHierarchy {
 public:
  /// From paths such as `1,1/1,1/2`, or from pairs of parent and child such as `root/a,a/b,root/b`.
  LabelHierarchy(std::string_view declaration, const Location& where);

  const std::vector<std::string>& names() const { return names_.words(); }
  /// The labels of a cell such as `1/1@2`, with all their ancestors, each once.
  const std::vector<Index>& labels_of(std::string_view cell, const Location& where);

 private:
  Index add(std::string_view name, const Location& where);
  void add_path(std::string_view path, const Location& where);
  void add_pair(std::string_view pair, const Location& where);

  Dictionary names_;
  std::vector<std::vector<Index>> parents_;
  std::vector<bool> is_found_;
  std::vector<Index> found_;
};

}  // namespace hgl
