#include "analysis/matrix_market.hpp"

#include <fmt/format.h>

#include "graph/laplacian_parts.hpp"

namespace hgl {
namespace {

template <class Visit>
void for_each_in_row(const CsrGraph& matrix, std::size_t row, const Visit& visit) {
  const CsrView view(matrix);
  if (row < view.rows) {
    for (std::size_t at = view.starts[row]; at < view.starts[row + 1]; ++at) {
      visit(view.columns[at], view.values[at]);
    }
  }
}

std::string entry_line(std::size_t row, std::size_t column, double value) {
  return fmt::format("{} {} {}\n", row + 1, column + 1, value);
}

/// Calls visit(row, column, value) for the lower triangle of L, or of S, in order.
template <class Visit>
void for_each_lower(const Laplacian& laplacian, bool expand, const Visit& visit) {
  const Laplacian::Parts& parts = laplacian.parts();
  std::vector<double> sums(laplacian.nodes());
  std::vector<Index> touched;
  for (Index row = 0; row < laplacian.nodes(); ++row) {
    const auto add = [&](Index column, double value) {
      if (column <= row) {
        if (sums[column] == 0) {
          touched.push_back(column);
        }
        sums[column] += value;
      }
    };
    add(row, parts.diagonal[row]);
    for_each_in_row(parts.adjacency, row, [&](Index column, double value) { add(column, -value); });
    if (expand) {
      for_each_in_row(parts.memberships, row, [&](Index hyperedge, double mine) {
        for_each_in_row(parts.members, hyperedge,
                        [&](Index column, double theirs) { add(column, -mine * theirs); });
      });
    }
    std::sort(touched.begin(), touched.end());
    for (const Index column : touched) {
      if (const double value = std::exchange(sums[column], 0); value != 0) {
        visit(row, column, value);
      }
    }
    touched.clear();
  }
}

void write_symmetric(const Laplacian& laplacian, bool expand, OutputFile& file) {
  std::size_t entries = 0;
  for_each_lower(laplacian, expand, [&](Index, Index, double) { ++entries; });
  file.write(fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n",
                         laplacian.nodes(), entries));
  for_each_lower(laplacian, expand, [&](Index row, Index column, double value) {
    file.write(entry_line(row, column, value));
  });
}

}  // namespace

double expanded_entries(const Laplacian& laplacian) {
  const CsrView members(laplacian.parts().members);
  double squares = 0;
  for (std::size_t hyperedge = 0; hyperedge < laplacian.parts().hyperedges; ++hyperedge) {
    squares += std::pow(members.starts[hyperedge + 1] - members.starts[hyperedge], 2);
  }
  return std::min(squares, std::pow(laplacian.nodes(), 2)) / 2;
}

void write_laplacian(const Laplacian& laplacian, OutputFile& file) {
  write_symmetric(laplacian, true, file);
}

void write_sparse_part(const Laplacian& laplacian, OutputFile& file) {
  write_symmetric(laplacian, false, file);
}

void write_hyperedge_factor(const Laplacian& laplacian, OutputFile& file) {
  const Laplacian::Parts& parts = laplacian.parts();
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n",
                         laplacian.nodes(), parts.hyperedges, boost::num_edges(parts.memberships)));
  for (std::size_t row = 0; row < laplacian.nodes(); ++row) {
    for_each_in_row(parts.memberships, row, [&](Index hyperedge, double value) {
      file.write(entry_line(row, hyperedge, value));
    });
  }
}

}  // namespace hgl
