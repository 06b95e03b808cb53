#include <fmt/format.h>

#include <hgl/toolkit/components.hpp>

#include "graph/laplacian/csr_builder.hpp"
#include "task/member_weights.hpp"

namespace hgl {
namespace {

/// Completes the parts, given Bᵀ.
std::shared_ptr<const Laplacian::Parts> with_memberships(std::shared_ptr<Laplacian::Parts> parts) {
  parts->hyperedges = boost::num_vertices(parts->members);
  parts->memberships = build_csr(parts->diagonal.n_elem, [&](auto emit) {
    for_each_entry(parts->members, [&](std::size_t edge, std::size_t node, double value) {
      emit(node, edge, value);
    });
  });
  return parts;
}

CsrGraph scaled_adjacency(const std::vector<WeightedEdges>& parts, const arma::vec& scale,
                          double weight) {
  return build_csr(scale.n_elem, [&](auto emit) {
    for (const WeightedEdges& part : parts) {
      for (const Edge& edge : part.edges->edges()) {
        // In this order, tiny degrees cannot overflow.
        const double value = part.weight * edge.weight * scale[edge.a] * scale[edge.b] * weight;
        emit(edge.a, edge.b, value);
        emit(edge.b, edge.a, value);
      }
    }
  });
}

CsrGraph scaled_members(const std::vector<WeightedEdges>& parts, const arma::vec& scale,
                        double weight) {
  std::size_t hyperedges = 0;
  for (const WeightedEdges& part : parts) {
    hyperedges += part.edges->hyperedge_count();
  }
  return build_csr(hyperedges, [&](auto emit) {
    std::size_t row = 0;
    for (const WeightedEdges& part : parts) {
      const EdgeSet& edges = *part.edges;
      for (std::size_t e = 0; e < edges.hyperedge_count(); ++e, ++row) {
        const double divisor = edges.expansion() == Expansion::zhou ? hyperedge_size(edges, e) : 1;
        const double root =
            divisor > 0 ? std::sqrt(weight * part.weight * edges.weight(e) / divisor) : 0;
        for_each_member(edges, e, [&](Index node, double member_weight) {
          emit(row, node, root * member_weight * scale[node]);
        });
      }
    }
  });
}

std::shared_ptr<const Laplacian::Parts> parts_from(arma::vec diagonal, const arma::vec& scale,
                                                   const std::vector<WeightedEdges>& parts,
                                                   double weight) {
  auto built = std::make_shared<Laplacian::Parts>();
  built->diagonal = std::move(diagonal);
  built->adjacency = scaled_adjacency(parts, scale, weight);
  built->members = scaled_members(parts, scale, weight);
  return with_memberships(std::move(built));
}

arma::vec finite_degrees(std::size_t nodes, const std::vector<WeightedEdges>& parts,
                         double weight) {
  arma::vec degree = degrees(nodes, parts);
  if (!arma::vec(weight * degree).is_finite()) {
    throw InputError("the edge weights are too large to add up; scale them down");
  }
  return degree;
}

inline void prefetch_column(const arma::mat& x, std::size_t column) {
  prefetch(x.colptr(column), std::min<std::size_t>(x.n_rows * sizeof(double) + 56, 320));
}

/// Σ value × x[column], over one row of a sparse matrix.
inline double row_product(const CsrView& matrix, std::size_t row, const double* x) {
  double even = 0;
  double odd = 0;
  std::size_t at = matrix.starts[row];
  for (const std::size_t end = matrix.starts[row + 1]; at + 1 < end; at += 2) {
    even += matrix.values[at] * x[matrix.columns[at]];
    odd += matrix.values[at + 1] * x[matrix.columns[at + 1]];
  }
  return even + odd + (at < matrix.starts[row + 1] ? matrix.values[at] * x[matrix.columns[at]] : 0);
}

/// The product with a single vector, which the search for eigenpairs asks for all the time.
arma::mat apply_to_vector(const Laplacian::Parts& parts, const arma::mat& x,
                          const Context& context) {
  constexpr std::size_t block = 4096;
  const CsrView adjacency(parts.adjacency);
  const CsrView memberships(parts.memberships);
  const CsrView members(parts.members);
  std::vector<double> edge_sums(parts.hyperedges);
  context.parallel_blocks(parts.hyperedges, block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t edge = begin; edge < end; ++edge) {
      edge_sums[edge] = row_product(members, edge, x.memptr());
    }
  });
  arma::mat product(1, x.n_cols, arma::fill::none);
  context.parallel_blocks(x.n_cols, block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      product[node] = parts.diagonal[node] * x[node] - row_product(adjacency, node, x.memptr());
    }
    for (std::size_t node = begin; !edge_sums.empty() && node < end; ++node) {
      product[node] -= row_product(memberships, node, edge_sums.data());
    }
  });
  return product;
}

/// out += sign × Σ value × x.col(column), over one row of a sparse matrix.
inline void add_row_product(const CsrView& matrix, std::size_t row, const arma::mat& x, double sign,
                            double* __restrict out) {
  const std::size_t width = x.n_rows;
  for (std::size_t at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
    prefetch_column(x, matrix.columns[std::min(at + 12, matrix.starts[matrix.rows] - 1)]);
    const double value = sign * matrix.values[at];
    const double* in = x.colptr(matrix.columns[at]);
    for (std::size_t i = 0; i < width; ++i) {
      out[i] += value * in[i];
    }
  }
}

arma::mat apply_to_rows(const Laplacian::Parts& parts, const arma::mat& x, const Context& context) {
  const CsrView adjacency(parts.adjacency);
  const CsrView memberships(parts.memberships);
  const CsrView members(parts.members);
  const std::size_t block = 1 + 16384 / (x.n_rows + 1);

  arma::mat edge_sums(x.n_rows, parts.hyperedges, arma::fill::zeros);
  context.parallel_blocks(parts.hyperedges, block, [&](std::size_t begin, std::size_t end) {
    vectorized([&] {
      for (std::size_t edge = begin; edge < end; ++edge) {
        add_row_product(members, edge, x, 1, edge_sums.colptr(edge));
      }
    });
  });
  arma::mat product(x.n_rows, x.n_cols, arma::fill::none);
  prefer_huge_pages(product.memptr(), product.n_elem * sizeof(double));
  context.parallel_blocks(x.n_cols, block, [&](std::size_t begin, std::size_t end) {
    vectorized([&] {
      for (std::size_t node = begin; node < end; ++node) {
        double* out = product.colptr(node);
        const double own = parts.diagonal[node];
        std::transform(x.colptr(node), x.colptr(node) + x.n_rows, out,
                       [own](double value) { return own * value; });
        add_row_product(adjacency, node, x, -1, out);
        add_row_product(memberships, node, edge_sums, -1, out);
      }
    });
  });
  return product;
}

}  // namespace

arma::vec degrees(std::size_t nodes, const std::vector<WeightedEdges>& parts) {
  arma::vec degree(nodes, arma::fill::zeros);
  for (const auto& [edges, weight] : parts) {
    for (const Edge& edge : edges->edges()) {
      degree(edge.a) += weight * std::abs(edge.weight);
      degree(edge.b) += weight * std::abs(edge.weight);
    }
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      const double share = weight * edges->weight(e) * degree_share(*edges, e);
      for_each_member(*edges, e, [&](Index node, double member_weight) {
        degree(node) += share * member_weight;
      });
    }
  }
  return degree;
}

Laplacian::Laplacian(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

Laplacian::Laplacian(std::size_t nodes) : Laplacian(nodes, {}, Normalization::unnormalized) {}

Laplacian::Laplacian(std::size_t nodes, const std::vector<WeightedEdges>& parts,
                     Normalization normalization, double weight) {
  arma::vec diagonal = finite_degrees(nodes, parts, weight);
  arma::vec scale(nodes, arma::fill::ones);
  for (std::size_t node = 0; node < nodes; ++node) {
    if (normalization == Normalization::normalized && diagonal[node] > 0) {
      scale[node] = 1 / std::sqrt(diagonal[node]);
      diagonal[node] = 1;
    }
  }
  parts_ = parts_from(weight * diagonal, scale, parts, weight);
}

Laplacian::Laplacian(const arma::vec& scale, const std::vector<WeightedEdges>& parts, double weight)
    : parts_(parts_from(weight * (finite_degrees(scale.n_elem, parts, weight) % scale % scale),
                        scale, parts, weight)) {}

Laplacian::Laplacian(const arma::sp_mat& matrix) {
  auto built = std::make_shared<Parts>();
  built->diagonal = arma::vec(matrix.diag());
  built->adjacency = build_csr(matrix.n_cols, [&](auto emit) {
    for (auto entry = matrix.begin(); entry != matrix.end(); ++entry) {
      emit(entry.col(), entry.row(), entry.row() == entry.col() ? 0 : -*entry);
    }
  });
  parts_ = with_memberships(std::move(built));
}

Laplacian::Laplacian(std::shared_ptr<const Operator> other, std::vector<WeightedEdges> edges,
                     double weight) {
  auto built = std::make_shared<Parts>(Laplacian(other->nodes()).parts());
  built->others.push_back({std::move(other), std::move(edges), weight});
  parts_ = std::move(built);
}

Laplacian Laplacian::operator+(const Laplacian& other) const {
  if (nodes() != other.nodes()) {
    throw std::logic_error(
        fmt::format("Laplacian::operator+: {} nodes and {} nodes", nodes(), other.nodes()));
  }
  const auto is_zero = [](const Parts& parts) {
    return parts.diagonal.is_zero() && boost::num_edges(parts.adjacency) == 0 &&
           parts.hyperedges == 0 && parts.others.empty();
  };
  if (is_zero(*parts_) || is_zero(*other.parts_)) {
    return is_zero(*parts_) ? other : *this;
  }
  auto sum = std::make_shared<Parts>();
  sum->diagonal = parts_->diagonal + other.parts_->diagonal;
  sum->others = parts_->others;
  std::ranges::copy(other.parts_->others, std::back_inserter(sum->others));
  if (boost::num_edges(other.parts_->adjacency) == 0) {
    sum->adjacency = parts_->adjacency;
  } else {
    sum->adjacency = build_csr(nodes(), [&](auto emit) {
      for_each_entry(parts_->adjacency, emit);
      for_each_entry(other.parts_->adjacency, emit);
    });
  }
  sum->members = build_csr(parts_->hyperedges + other.parts_->hyperedges, [&](auto emit) {
    for_each_entry(parts_->members, emit);
    for_each_entry(other.parts_->members, [&](std::size_t edge, std::size_t node, double value) {
      emit(parts_->hyperedges + edge, node, value);
    });
  });
  return Laplacian(with_memberships(std::move(sum)));
}

std::size_t Laplacian::nodes() const { return parts_->diagonal.n_elem; }

arma::mat Laplacian::apply(const arma::mat& x, const Context& context) const {
  if (x.n_cols != nodes()) {
    throw std::logic_error(
        fmt::format("Laplacian::apply: x has {} columns for {} nodes", x.n_cols, nodes()));
  }
  arma::mat product = (x.n_rows == 1 ? apply_to_vector : apply_to_rows)(*parts_, x, context);
  for (const Parts::Other& other : parts_->others) {
    product += other.weight * other.matrix->apply(x, context);
  }
  return product;
}

double quadratic_form(const Laplacian& laplacian, const arma::mat& x, const Context& context) {
  if (x.n_cols != laplacian.nodes()) {
    throw std::logic_error(
        fmt::format("quadratic_form: x has {} columns for {} nodes", x.n_cols, laplacian.nodes()));
  }
  const Laplacian::Parts& parts = laplacian.parts();
  if (!parts.others.empty()) {
    return arma::accu(x % laplacian.apply(x, context));
  }
  const CsrView adjacency(parts.adjacency);
  const CsrView members(parts.members);
  const std::size_t width = x.n_rows;
  const std::size_t block = 1 + 16384 / (width + 1);
  const double of_edges =
      sum_of_blocks(adjacency.rows, block, context, [&](std::size_t begin, std::size_t end) {
        // The arcs to lower nodes stand for both directions. Listing them first lets us fetch
        // ahead.
        std::vector<std::pair<Index, std::size_t>> arcs;
        double sum = 0;
        for (std::size_t node = begin; node < end; ++node) {
          sum += parts.diagonal[node] * inner_product(x.colptr(node), x.colptr(node), width);
          for (std::size_t at = adjacency.starts[node];
               at < adjacency.starts[node + 1] && adjacency.columns[at] < node; ++at) {
            arcs.emplace_back(node, at);
          }
        }
        for (std::size_t arc = 0; arc < arcs.size(); ++arc) {
          const std::size_t coming = arcs[std::min(arc + 12, arcs.size() - 1)].second;
          prefetch_column(x, adjacency.columns[coming]);
          const auto [node, at] = arcs[arc];
          sum -= 2 * adjacency.values[at] *
                 inner_product(x.colptr(node), x.colptr(adjacency.columns[at]), width);
        }
        return sum;
      });
  return of_edges -
         sum_of_blocks(members.rows, block, context, [&](std::size_t begin, std::size_t end) {
           std::vector<double> edge_sum;
           double sum = 0;
           for (std::size_t edge = begin; edge < end; ++edge) {
             edge_sum.assign(width, 0);
             add_row_product(members, edge, x, 1, edge_sum.data());
             sum += inner_product(edge_sum.data(), edge_sum.data(), width);
           }
           return sum;
         });
}

arma::vec Laplacian::diagonal() const {
  arma::vec diagonal = parts_->diagonal;
  for_each_entry(parts_->memberships, [&](std::size_t node, std::size_t, double value) {
    diagonal[node] = std::max(0.0, diagonal[node] - value * value);
  });
  for (const Parts::Other& other : parts_->others) {
    diagonal += other.weight * other.matrix->diagonal();
  }
  return diagonal;
}

arma::mat Laplacian::to_dense() const {
  arma::mat dense(nodes(), nodes(), arma::fill::zeros);
  dense.diag() = parts_->diagonal;
  for_each_entry(parts_->adjacency,
                 [&](std::size_t a, std::size_t b, double value) { dense.at(a, b) -= value; });
  const CsrView members(parts_->members);
  for_each_entry(parts_->members, [&](std::size_t edge, std::size_t node, double value) {
    for (std::size_t at = members.starts[edge]; at < members.starts[edge + 1]; ++at) {
      dense.at(members.columns[at], node) -= value * members.values[at];
    }
  });
  for (const Parts::Other& other : parts_->others) {
    dense += other.weight * other.matrix->to_dense();
  }
  return dense;
}

std::size_t Laplacian::bytes() const {
  const std::size_t entries =
      boost::num_edges(parts_->adjacency) + 2 * boost::num_edges(parts_->members);
  std::size_t total = entries * (sizeof(Index) + sizeof(double)) +
                      (3 * nodes() + parts_->hyperedges) * sizeof(double);
  for (const Parts::Other& other : parts_->others) {
    total += other.matrix->bytes();
  }
  return total;
}

}  // namespace hgl
