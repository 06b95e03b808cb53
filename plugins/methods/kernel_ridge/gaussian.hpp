// The Gaussian kernel in single precision, which is twice as quick and ample for regression.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::kernels {

/// The mean squared distance between rows, from random pairs and with outliers capped; 0 if all
/// rows are the same.
double typical_squared_distance(const Features& features, const Context& context);

/// Replaces each squared distance d with exp(−d / width).
void to_kernel(arma::fmat& distances, double width);

/// coefficients × the kernel, with every sum in double precision. In single precision, a row's
/// scores would depend on how many rows come with it.
arma::mat expand_to_new_rows(const arma::mat& coefficients, const Features& centres, double unit,
                             double width, const Features& rows, const Context& context);

/// The rows that a function is built on.
class Centres {
 public:
  /// Squared distances are divided by `unit`.
  Centres(Features features, double unit);

  const Features& features() const { return features_; }
  /// centres × the chosen rows.
  arma::fmat distances(const Features& rows, std::span<const Index> chosen,
                       const Context& context) const;
  arma::fmat kernel(const Features& rows, std::span<const Index> chosen, double width,
                    const Context& context) const;
  /// Sets the chosen columns of `scores` to means + coefficients × the kernel.
  void expand(const arma::fmat& coefficients, const arma::vec& means, double width,
              const Features& rows, std::span<const Index> chosen, arma::mat& scores,
              const Context& context) const;

 private:
  arma::fmat narrowed(const Features& rows, std::span<const Index> chosen) const;

  Features features_;
  double unit_;
  /// Unless the centres are mostly zeros: a point among them, then themselves as rows around it,
  /// and their norms.
  arma::vec origin_;
  arma::fmat around_;
  arma::fvec norms_;
};

}  // namespace hgl::kernels
