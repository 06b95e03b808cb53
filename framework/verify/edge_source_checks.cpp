#include <fmt/format.h>

#include <hgl/toolkit/new_rows.hpp>

#include "verify/checker.hpp"

namespace hgl::verify {

void check_edge_source(Checker& checker) {
  const auto made = checker.create<EdgeSource>();
  const EdgeSource& source = *made;
  // The framework checks whatever passes through a term.
  const std::vector<BoundTerm> terms{
      {"sample", 1, Normalization::unnormalized, source.axis(), {{made}}}};
  const std::array nodes_by_axis{sample_rows, sample_labels, std::size_t{2}};
  const std::size_t nodes = nodes_by_axis.at(static_cast<std::size_t>(source.axis()));
  checker.check("valid nodes and weights",
                [&](const Task& task) { assemble(terms, task, 1, Context()); });
  checker.check("symmetric weights", [&](const Task& task) {
    const EdgeSet edges = source.build(task, 0, Context());
    if (edges.is_directed()) {
      return;
    }
    arma::mat listed(nodes, nodes, arma::fill::zeros);
    for (const Edge& edge : edges.edges()) {
      listed(edge.a, edge.b) += edge.weight;
    }
    for (const Edge& edge : edges.edges()) {
      const double back = listed(edge.b, edge.a);
      expect(
          back == 0 || back == listed(edge.a, edge.b),
          "a pair has a different weight each way; the two add up, unless they are added as arcs");
    }
  });
  checker.check("positive semi-definite Laplacian", [&](const Task& task) {
    const auto edges = std::make_shared<EdgeSet>(source.build(task, 0, Context()));
    expect(edges->has_sound_weights(), "a weight is not finite, or a hyperedge's is negative");
    const arma::mat laplacian = Laplacian(nodes, {{edges}}, Normalization::unnormalized).to_dense();
    const arma::vec values = arma::eig_sym(laplacian);
    expect(values.min() >= -1e-10 * std::max(1.0, values.max()),
           fmt::format("the Laplacian has the eigenvalue {:.3g}", values.min()));
  });
  const auto built = [&](const Task& task, const Context& context) {
    Task holder;
    for (std::size_t view = 0; view < (source.per_view() ? task.views.size() : 1); ++view) {
      holder.graphs[std::to_string(view)] =
          std::make_shared<EdgeSet>(source.build(task, view, context));
    }
    return holder.fingerprint();
  };
  checker.check_repeats(built);
  if (!source.uses_labels()) {
    checker.check("ignores the labels, as it declares", [&](const Task& task) {
      expect(built(task, Context()) == built(task.without_labels(), Context()),
             "the edges change with the labels, which would leak them between folds");
    });
  }
  if (source.axis() == Axis::instances) {
    checker.check("connects new rows", [&](const Task& task) {
      const State graph = remember_graph(assemble(terms, task, 1, Context()), task, Context());
      must_work([&] { return NewRows(terms, graph, sample_task(0).without_labels(), Context()); });
    });
  }
}

}  // namespace hgl::verify
