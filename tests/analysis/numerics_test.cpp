#include <hgl/eigenpairs.hpp>
#include <hgl/kmeans.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>

#include "analysis/planted.hpp"

namespace hgl::test {
namespace {

TEST_CASE("the smallest eigenpairs are those of the dense matrix") {
  // The first is solved densely, and the second by Lanczos.
  const Index size = GENERATE(30, 150);
  const Normalization normalization =
      GENERATE(Normalization::normalized, Normalization::unnormalized);
  const Blocks blocks({size, size, size, 1});
  blocks.edges->add_edge(0, size, 0.5);
  const std::size_t nodes = blocks.of_row.size();
  const arma::mat dense = Laplacian(nodes, {{blocks.edges}}, normalization).to_dense();
  const Eigenpairs pairs =
      smallest_eigenpairs(nodes, {{blocks.edges}}, normalization, 6, Context()).value();
  CHECK(largest_difference(pairs.values,
                           arma::vec(arma::eig_sym(arma::symmatu(dense))).subvec(3, 8)) < 1e-9);
  CHECK(largest_difference(dense * pairs.vectors, pairs.vectors * arma::diagmat(pairs.values)) <
        1e-6);
  CHECK(largest_difference(pairs.vectors.t() * pairs.vectors, arma::eye(6, 6)) < 1e-9);
}

TEST_CASE("a Laplacian's sparse matrices add up to it") {
  const Blocks blocks({6, 1, 5});
  blocks.edges->add_edge(0, 8, 2);
  const Laplacian laplacian(12, {{blocks.edges, 3}}, Normalization::normalized);
  const auto [sparse, factor] = matrices_of(laplacian);
  CHECK(largest_difference(arma::mat(sparse - factor * factor.t()), laplacian.to_dense()) < 1e-14);
}

TEST_CASE("k-means finds the same centres in dense and sparse features") {
  const arma::mat points{{0, 1, 10, 11, 0, 0}, {0, 0, 0, 0, 20, 22}};
  const Features features =
      GENERATE(false, true) ? Features(arma::sp_mat(points)) : Features(points);
  const KMeans found = kmeans(features, 3, std::mt19937_64(1), {.runs = 3}, Context());
  CHECK(agreement(found.of_instance, std::vector<Index>{0, 0, 1, 1, 2, 2}).adjusted_rand == 1);
  CHECK_THAT(found.inertia, WithinAbs(3, 1e-9));
  CHECK(largest_difference(found.centres.col(found.of_instance[4]), arma::vec{0, 21}) < 1e-12);

  const KMeans fresh =
      kmeans_from(Features(arma::mat(arma::vec{9, 1})), found.centres, 0, Context());
  CHECK(fresh.of_instance == std::vector<Index>{found.of_instance[2]});
  CHECK(largest_difference(fresh.centres, found.centres) == 0);
}

TEST_CASE("k-means makes no more centres than there are distinct points, even far from 0") {
  const arma::mat points = arma::mat{0.1, 0.1, 0.7, 0.7, 0.7} + 1e9;
  const KMeans found = kmeans(Features(points), 4, std::mt19937_64(1), {}, Context());
  CHECK(found.centres.n_cols == 2);
  CHECK(found.of_instance[0] != found.of_instance[2]);
}

}  // namespace
}  // namespace hgl::test
