// A folder of small files, and short ways to load them and to look at the result.
#pragma once

#include <string>
#include <vector>

#include "data/load.hpp"
#include "support/catch.hpp"
#include "support/places.hpp"

namespace hgl::test {

using Names = std::vector<std::string>;
using Rows = std::vector<Index>;

class Files : public Scratch {
 public:
  /// `keys` is the inside of a YAML map: "data: t.csv, class: kind".
  Dataset load(const std::string& keys, const LoadOptions& options = {});
  /// Writes one table and loads it as `data`.
  Dataset table(const std::string& name, const std::string& content, const std::string& keys);
  /// The notes and the warnings of the last load, a line each.
  std::string notes() const;
  std::string warnings() const;

 private:
  Context context_;
};

/// Numbers as "1 0; 0.5 2", an instance at a time.
std::string shown(const arma::mat& columns);
std::string shown(const View& view);
/// Edges as "0-1:2.5", then hyperedges as "{0 1 2}:1".
std::string shown(const EdgeSet& edges);

std::string gzipped(const std::string& bytes);

/// The bytes of a .npy file.
std::string npy_bytes(const std::string& type, const std::string& shape, const std::string& numbers,
                      bool fortran_order = false);

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

}  // namespace hgl::test
