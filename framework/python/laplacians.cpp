// Laplacians written in Python, as matrices or as products with one.
#include <hgl/edge_source.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>

#include "python/components.hpp"

namespace hgl::python {
namespace {

class PythonOperator : public Operator {
 public:
  PythonOperator(Callback product, arma::vec diagonal)
      : product_(std::move(product)), diagonal_(std::move(diagonal)) {}

  std::size_t nodes() const override { return diagonal_.n_elem; }
  arma::vec diagonal() const override { return diagonal_; }

  arma::mat apply(const arma::mat& x, const Context& /*context*/) const override {
    return product_.with([&](const nb::callable& product) {
      return to_matrix(nb::cast<Matrix>(product(to_array(x))));
    });
  }

 private:
  Callback product_;
  arma::vec diagonal_;
};

class PythonLaplacian : public InPython<LaplacianForm> {
 public:
  PythonLaplacian(Callback function, const Settings& /*settings*/)
      : InPython(std::move(function)) {}

  Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                  const Context& /*context*/) const override {
    EdgeSet all;
    for (const WeightedEdges& part : parts) {
      EdgeSet scaled = *part.edges;
      scaled.scale(part.weight);
      all.add(scaled);
    }
    const arma::sp_mat factor =
        matrices_of(Laplacian(nodes, parts, Normalization::unnormalized)).factor;
    arma::mat degree = degrees(nodes, parts).t();
    return with_function([&](const auto& function) {
      // A matrix and None, or a product and the diagonal.
      const nb::object made =
          function(from_graph(all, nodes), from_arcs(all, nodes), from_hyperedges(all, nodes),
                   to_csr(factor), to_array(std::move(degree)));
      const nb::object first = made[0];
      if (made[1].is_none()) {
        return Laplacian(arma::sp_mat(weight * from_csr(first)));
      }
      return Laplacian(std::make_shared<PythonOperator>(Callback(nb::cast<nb::callable>(first)),
                                                        to_matrix(nb::cast<Matrix>(made[1])).t()),
                       parts, weight);
    });
  }
};

}  // namespace

void bind_laplacians(nb::module_& module) {
  module.def("add_laplacian", [](const Call& call, Declaration declaration, nb::callable function) {
    add_component<PythonLaplacian>(call, std::move(declaration), std::move(function));
  });
}

}  // namespace hgl::python
