#include <fmt/format.h>

#include <hgl/conjugate_gradients.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>
#include <hgl/toolkit/new_rows.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "component/guard.hpp"
#include "graph/new_rows/joins.hpp"
#include "graph/terms/term_parts.hpp"

namespace hgl {
namespace {

/// Replaces each row's labels × views block P by the X of  A X + X (B + diag(d)) = P,  where A is
/// the sparse `labels`, B is `views`, and d is the row's column of `diagonals`.
void solve_row_blocks(const Features& labels, const arma::mat& views, const arma::mat& diagonals,
                      arma::cube& blocks, const Context& context) {
  if (labels.instances() != blocks.n_rows || labels.dimensions() != blocks.n_rows ||
      views.n_rows != blocks.n_slices || views.n_cols != blocks.n_slices) {
    throw InputError("the parts of the model do not fit together");
  }
  const arma::sp_mat& terms = labels.sparse();
  const arma::vec of_label(terms.diag());
  // Each on its own, so that a row's scores do not depend on the rows that come with it.
  context.parallel_for(blocks.n_cols, [&](std::size_t row) {
    const arma::mat coupling = views + arma::diagmat(diagonals.col(row));
    arma::mat pull(blocks.n_rows, blocks.n_slices);
    arma::mat inverse(arma::size(pull));
    for (std::size_t view = 0; view < pull.n_cols; ++view) {
      std::copy_n(blocks.slice_colptr(view, row), pull.n_rows, pull.colptr(view));
      inverse.col(view) = of_label + coupling(view, view);
    }
    inverse.transform([](double diagonal) { return std::isnormal(diagonal) ? 1 / diagonal : 0; });
    const auto apply = [&](const arma::mat& flat) {
      const arma::mat x = arma::reshape(flat, arma::size(pull));
      arma::mat image = x * coupling;
      for (std::size_t view = 0; view < x.n_cols; ++view) {
        for (std::size_t label = 0; label < x.n_rows; ++label) {
          for (std::size_t at = terms.col_ptrs[label]; at < terms.col_ptrs[label + 1]; ++at) {
            image.at(label, view) += terms.values[at] * x.at(terms.row_indices[at], view);
          }
        }
      }
      image.reshape(arma::size(flat));
      return image;
    };
    // The pull on a far row may be so faint that its square would be 0.
    const double unit = std::max(arma::abs(pull).max(), std::numeric_limits<double>::min());
    arma::mat x;
    conjugate_gradients(
        apply, arma::reshape(pull, 1, pull.n_elem) / unit, x, {1e-12, 10 * pull.n_elem}, context,
        [&](const arma::mat& flat) -> arma::mat { return flat % inverse.as_col().t(); });
    x *= unit;
    for (std::size_t view = 0; view < pull.n_cols; ++view) {
      std::copy_n(x.colptr(view * pull.n_rows), pull.n_rows, blocks.slice_colptr(view, row));
    }
  });
}

}  // namespace

State remember_graph(const Assembly& assembly, const Task& task, const Context& context) {
  State graph;
  graph.put("rows", remember_rows(task));
  std::size_t number = 0;
  for (const BuiltTerm& built : assembly.terms) {
    if (built.term.axis != Axis::instances) {
      continue;
    }
    for (std::size_t view = 0; view < task.views.size(); ++view) {
      State part;
      part.put("degrees", arma::mat(degrees(built.nodes, built.unions[view])));
      for (const TermPart& given : parts_of(built.term, task, view)) {
        const EdgeSource& source = *built.term.sources[given.source].source;
        part.put(source_name(given.source), guarded(source.type(), [&] {
                   return source.remember(task, given.from, context);
                 }));
      }
      graph.put(part_name(number, view), std::move(part));
    }
    ++number;
  }
  return graph;
}

State remember_solution(const Regularizer& regularizer, const arma::cube& scores) {
  State state;
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    state.put(fmt::format("scores {}", view), scores.slice(view));
  }
  const Laplacian& labels = regularizer.labels;
  return state
      .put("labels", labels.nodes() > Regularizer::max_dense_labels ? Features(entries_of(labels))
                                                                    : Features(labels.to_dense()))
      .put("views", regularizer.views)
      .put("ridge", regularizer.ridge);
}

NewRows::NewRows(const std::vector<BoundTerm>& terms, const State& graph, const Task& fresh,
                 const Context& context) {
  const Task stored = recall_rows(graph.nested("rows"), fresh);
  joins_ = std::make_shared<std::vector<Joins>>(join_rows(terms, graph, stored, fresh, context));
  evidence_ = evidence_of(*joins_, stored);
}

bool NewRows::has_negative_edges() const {
  return std::ranges::any_of(*joins_, [](const Joins& joins) {
    return std::ranges::any_of(joins.links, [](const Edge& link) { return link.weight < 0; });
  });
}

NewRows NewRows::without_signs() const {
  std::vector<Joins> joins = *joins_;
  for (Joins& of_view : joins) {
    for (Edge& link : of_view.links) {
      link.weight = std::abs(link.weight);
    }
  }
  NewRows rows = *this;
  rows.joins_ = std::make_shared<std::vector<Joins>>(std::move(joins));
  return rows;
}

arma::mat NewRows::pull(std::size_t view, const arma::mat& stored) const {
  const Joins& joins = joins_->at(view);
  arma::mat pulled(stored.n_rows, joins.diagonal.n_elem, arma::fill::zeros);
  for (const Edge& link : joins.links) {
    pulled.col(link.a) += link.weight * stored.col(link.b);
  }
  for (const Hub& hub : joins.hubs) {
    if (hub.penalty) {
      continue;
    }
    arma::vec sum(stored.n_rows, arma::fill::zeros);
    for (const auto& [row, factor] : hub.stored) {
      sum += factor * stored.col(row);
    }
    for (const auto& [row, factor] : hub.fresh) {
      pulled.col(row) += factor * sum;
    }
  }
  return pulled;
}

const arma::vec& NewRows::diagonal(std::size_t view) const { return joins_->at(view).diagonal; }

arma::cube NewRows::solve(const State& solution, const arma::mat& targets, double weight,
                          const Context& context) const {
  const std::vector<Joins>& joins = *joins_;
  arma::cube scores(targets.n_rows, targets.n_cols, joins.size());
  bool has_penalty = false;
  for (std::size_t view = 0; view < joins.size(); ++view) {
    scores.slice(view) =
        weight * targets + pull(view, solution.matrix(fmt::format("scores {}", view)));
    for (const Hub& hub : joins[view].hubs) {
      has_penalty = has_penalty || hub.penalty;
    }
  }
  if (has_penalty) {
    solve_with_penalties(joins, solution, weight, scores, context);
    return scores;
  }
  if (const Features& labels = solution.features("labels"); labels.is_sparse()) {
    arma::mat diagonals(joins.size(), scores.n_cols);
    for (std::size_t view = 0; view < joins.size(); ++view) {
      diagonals.row(view) = joins[view].diagonal.t() + (weight + solution.number("ridge"));
    }
    solve_row_blocks(labels, solution.matrix("views"), diagonals, scores, context);
    return scores;
  }
  // A row's labels × views block X solves A X + X B = pull, which the eigenvectors of A and B
  // make diagonal.
  arma::vec label_values;
  arma::mat label_vectors;
  arma::eig_sym(label_values, label_vectors, solution.matrix("labels"));
  label_values += weight + solution.number("ridge");
  const auto rotate = [&](const arma::mat& rotation) {
    for (std::size_t view = 0; view < scores.n_slices; ++view) {
      scores.slice(view) = multiply(rotation, scores.slice(view), context);
    }
  };
  rotate(label_vectors.t());
  context.parallel_blocks(scores.n_cols, 256, [&](std::size_t begin, std::size_t end) {
    arma::mat block(scores.n_rows, scores.n_slices);
    arma::vec view_values;
    arma::mat view_vectors;
    for (std::size_t row = begin; row < end; ++row) {
      arma::mat coupling = solution.matrix("views");
      for (std::size_t view = 0; view < joins.size(); ++view) {
        coupling(view, view) += joins[view].diagonal[row];
      }
      arma::eig_sym(view_values, view_vectors, coupling);
      for (std::size_t view = 0; view < block.n_cols; ++view) {
        std::copy_n(scores.slice_colptr(view, row), block.n_rows, block.colptr(view));
      }
      block *= view_vectors;
      const double negligible = 1e-13 * (label_values.max() + view_values.max());
      for (std::size_t view = 0; view < block.n_cols; ++view) {
        for (std::size_t label = 0; label < block.n_rows; ++label) {
          const double value = label_values[label] + view_values[view];
          block(label, view) = value > negligible ? block(label, view) / value : 0;
        }
      }
      block *= view_vectors.t();
      for (std::size_t view = 0; view < block.n_cols; ++view) {
        std::copy_n(block.colptr(view), block.n_rows, scores.slice_colptr(view, row));
      }
    }
  });
  rotate(label_vectors);
  return scores;
}

}  // namespace hgl
