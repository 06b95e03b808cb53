// Labels two synthetic rings of points from one known point on each, with no files.
#include <hgl/learn.hpp>
#include <iostream>

int main() {
  constexpr arma::uword points = 200;
  arma::mat features(2, points);  // One column an instance.
  for (arma::uword i = 0; i < points; ++i) {
    const double radius = i % 2 == 0 ? 1 : 3;
    const double angle = 2 * arma::datum::pi * static_cast<double>(i) / points;
    features.col(i) = arma::vec{radius * std::cos(angle), radius * std::sin(angle)};
  }
  arma::mat labels(2, points, arma::fill::zeros);  // 0 is unknown.
  labels.col(0) = arma::vec{1, -1};
  labels.col(1) = arma::vec{-1, 1};

  const hgl::Task task{{{"position", hgl::Features(features)}}, labels, {"inner", "outer"}, true};
  const hgl::Learned learned =
      hgl::learn("{hgl: 1, method: {type: l2f, alpha: 0, gamma: 0.01, k: 6}}", task);

  arma::uword right = 0;
  for (arma::uword i = 0; i < points; ++i) {
    right += learned.predictions(i % 2, i);
  }
  std::cout << right << " of " << points << " points got their own ring\n";
  return right == points ? 0 : 1;
}
