#include <fmt/format.h>

#include "verify/checker.hpp"

namespace hgl::verify {
namespace {

/// The task's edges, and a hyperedge whose members differ in weight. The last row has none.
std::vector<WeightedEdges> sample_union(const Task& task) {
  const auto weighted = std::make_shared<EdgeSet>();
  weighted->add_members({{0, 1}, {1, 3}, {4, 0.5}}, 2);
  return {{task.hyperedges.at("groups"), 1}, {task.graphs.at("links"), 0.5}, {weighted, 1}};
}

bool are_close(const arma::mat& a, const arma::mat& b) {
  return arma::approx_equal(a, b, "absdiff", 1e-8 * arma::abs(b).max());
}

void expect_sound(const Laplacian& laplacian, std::size_t nodes) {
  expect(laplacian.nodes() == nodes, "the operator has the wrong size");
  const arma::mat matrix = laplacian.apply(arma::eye(nodes, nodes), Context());
  expect(matrix.is_finite(), "the operator is not finite; a node may have no edges");
  expect(are_close(matrix.t(), matrix), "the operator is not symmetric");
  const arma::vec values = arma::eig_sym(arma::mat(arma::symmatu(matrix)));
  expect(values.min() >= -1e-10 * values.max(),
         fmt::format("the operator has the eigenvalue {:.3g}", values.min()));
}

}  // namespace

void check_laplacian(Checker& checker) {
  const auto form = checker.create<LaplacianForm>();
  const auto built = [&](const Task& task, double weight, const Context& context = Context()) {
    return form->build(task.instances(), sample_union(task), weight, context);
  };
  checker.check("symmetric and positive semi-definite",
                [&](const Task& task) { expect_sound(built(task, 1), sample_rows); });
  checker.check("takes direction and sign, or refuses them", [&](const Task& task) {
    for (const double weight : {2.0, -2.0}) {
      const auto more = std::make_shared<EdgeSet>();
      more->add_arc(2, 9, weight);
      more->add_members({{1, 1, Role::tail}, {3, 2, Role::head}, {8, 1, Role::head}});
      std::vector<WeightedEdges> parts = sample_union(task);
      parts.push_back({more});
      try {
        expect_sound(form->build(sample_rows, parts, 1, Context()), sample_rows);
      } catch (const InputError&) {
        continue;
      }
    }
  });
  checker.check("its diagonal and its matrix agree with its products", [&](const Task& task) {
    const Laplacian laplacian = built(task, 1);
    const arma::mat matrix = laplacian.to_dense();
    const arma::mat x = task.views.front().features.to_dense();
    expect(are_close(laplacian.diagonal(), matrix.diag()), "diagonal() is not the diagonal");
    expect(are_close(laplacian.apply(x, Context()), x * matrix), "apply(x) is not x M");
  });
  checker.check("grows with the term's weight", [&](const Task& task) {
    expect(are_close(built(task, 3).to_dense(), 3 * built(task, 1).to_dense()),
           "the weight 3 does not give three times the operator");
  });
  if (const std::optional<Normalization> usual = form->normalization()) {
    checker.check("is the usual Laplacian that it declares", [&](const Task& task) {
      expect(are_close(built(task, 1).to_dense(),
                       Laplacian(sample_rows, sample_union(task), *usual).to_dense()),
             "it differs from what normalization() names, which hgl would use in its place");
    });
  }
  checker.check_repeats([&](const Task& task, const Context& context) {
    const arma::mat x = task.views.front().features.to_dense();
    return Fingerprint().add(built(task, 1, context).apply(x, context));
  });
}

}  // namespace hgl::verify
