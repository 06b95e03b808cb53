#include "graph/problem/label_matrix.hpp"

#include "graph/laplacian/csr_builder.hpp"
#include "support/system/memory.hpp"

namespace hgl {

std::size_t label_count(const Regularizer& regularizer) {
  return regularizer.sparse_labels ? regularizer.sparse_labels->nodes() : regularizer.labels.n_rows;
}

arma::vec label_diagonal(const Regularizer& regularizer) {
  return regularizer.sparse_labels ? regularizer.sparse_labels->diagonal()
                                   : arma::vec(regularizer.labels.diag());
}

arma::sp_mat label_entries(const Regularizer& regularizer) {
  if (!regularizer.sparse_labels) {
    return arma::sp_mat(regularizer.labels);
  }
  const Laplacian::Parts& parts = regularizer.sparse_labels->parts();
  const std::size_t labels = parts.diagonal.n_elem;
  const CsrView members(parts.members);
  std::size_t count = labels + boost::num_edges(parts.adjacency);
  for (std::size_t edge = 0; edge < members.rows; ++edge) {
    const std::size_t size = members.starts[edge + 1] - members.starts[edge];
    count += size * size;
  }
  require_memory(64.0 * static_cast<double>(count), "listing the pairs of joined labels");
  arma::umat places(2, count);
  arma::vec values(count);
  std::size_t next = 0;
  const auto add = [&](std::size_t row, std::size_t column, double value) {
    places.at(0, next) = row;
    places.at(1, next) = column;
    values[next++] = value;
  };
  for (std::size_t label = 0; label < labels; ++label) {
    add(label, label, parts.diagonal[label]);
  }
  for_each_entry(parts.adjacency,
                 [&](std::size_t a, std::size_t b, double value) { add(b, a, -value); });
  for_each_entry(parts.members, [&](std::size_t edge, std::size_t label, double value) {
    for (std::size_t at = members.starts[edge]; at < members.starts[edge + 1]; ++at) {
      add(members.columns[at], label, -value * members.values[at]);
    }
  });
  return {true, places, values, labels, labels};
}

}  // namespace hgl
