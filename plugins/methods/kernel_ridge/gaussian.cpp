#include "gaussian.hpp"

#include <Eigen/Core>
#include <hgl/sampling.hpp>

namespace hgl::kernels {
namespace {

constexpr std::size_t rows_a_block = 512;
// Farther than any kernel reaches, yet its square is far from overflowing.
constexpr double farthest = 1e6;

/// Measured in double precision, then rounded.
arma::fmat rounded_distances(const Features& centres, const Features& rows, double unit,
                             const Context& context) {
  const arma::mat exact = squared_distances(centres, rows, context);
  arma::fmat rounded(arma::size(exact), arma::fill::none);
  std::transform(exact.begin(), exact.end(), rounded.begin(), [rate = 1 / unit](double squared) {
    return static_cast<float>(std::min(squared * rate, farthest));
  });
  return rounded;
}

}  // namespace

double typical_squared_distance(const Features& features, const Context& context) {
  constexpr std::size_t pairs = 1500;
  constexpr double max_medians = 30;
  const std::size_t count = features.instances();
  std::mt19937_64 random = context.random("typical distance");
  std::vector<double> apart;
  for (std::size_t pair = 0; pair < pairs && count > 1; ++pair) {
    const std::size_t a = random() % count;
    const std::size_t b = (a + 1 + random() % (count - 1)) % count;
    if (const double squared = squared_distance(features, a, features, b); squared > 0) {
      apart.push_back(squared);
    }
  }
  if (apart.empty()) {
    return 2 * arma::accu(features.variance());
  }
  const arma::vec all(apart);
  return arma::accu(arma::clamp(all, 0, max_medians * arma::median(all))) / pairs;
}

void to_kernel(arma::fmat& distances, double width) {
  // Eigen's scalar and vector exp differ in the last bit, so all cells take the vector one.
  Eigen::Array<float, 256, 1> piece = Eigen::Array<float, 256, 1>::Zero();
  const auto rate = static_cast<float>(-1 / std::max(width, 1e-20));
  for (std::size_t first = 0; first < distances.n_elem; first += piece.size()) {
    const std::size_t count = std::min<std::size_t>(piece.size(), distances.n_elem - first);
    std::copy_n(distances.memptr() + first, count, piece.data());
    // The floor keeps products of kernel values from going subnormal, which is slow.
    piece = (piece * rate).max(-16.0F).min(0.0F).exp();
    std::copy_n(piece.data(), count, distances.memptr() + first);
  }
}

arma::mat expand_to_new_rows(const arma::mat& coefficients, const Features& centres, double unit,
                             double width, const Features& rows, const Context& context) {
  const std::vector<Index> all = first_numbers(rows.instances());
  arma::mat scores(coefficients.n_rows, all.size(), arma::fill::none);
  context.parallel_blocks(all.size(), rows_a_block, [&](std::size_t begin, std::size_t end) {
    const Features some = rows.select(std::span(all).subspan(begin, end - begin));
    arma::fmat kernel = rounded_distances(centres, some, unit, context);
    to_kernel(kernel, width);
    scores.cols(begin, end - 1) = coefficients * arma::conv_to<arma::mat>::from(kernel);
  });
  return scores;
}

Centres::Centres(Features features, double unit) : features_(std::move(features)), unit_(unit) {
  const std::size_t cells = features_.dimensions() * features_.instances();
  if (!features_.is_sparse() || features_.sparse().n_nonzero > cells / 8) {
    // Around a median, since rows far from the origin would lose their digits.
    const std::size_t count = features_.instances();
    origin_ = arma::median(
        features_.select(first_numbers(std::min<std::size_t>(count, 9))).to_dense(), 1);
    around_ = narrowed(features_, first_numbers(count)).t();
    norms_ = arma::sum(arma::square(around_), 1);
  }
}

arma::fmat Centres::narrowed(const Features& rows, std::span<const Index> chosen) const {
  const double scale = 1 / std::sqrt(unit_);
  arma::fmat block(rows.dimensions(), chosen.size(), arma::fill::none);
  const arma::mat spelt_out = rows.is_sparse() ? rows.select(chosen).to_dense() : arma::mat();
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const double* values = rows.is_sparse() ? spelt_out.colptr(i) : rows.dense().colptr(chosen[i]);
    float* narrow = block.colptr(i);
    for (std::size_t d = 0; d < block.n_rows; ++d) {
      narrow[d] =
          static_cast<float>(std::clamp((values[d] - origin_[d]) * scale, -farthest, farthest));
    }
  }
  return block;
}

arma::fmat Centres::distances(const Features& rows, std::span<const Index> chosen,
                              const Context& context) const {
  arma::fmat result(features_.instances(), chosen.size(), arma::fill::none);
  context.parallel_blocks(chosen.size(), rows_a_block, [&](std::size_t begin, std::size_t end) {
    const std::span<const Index> some = chosen.subspan(begin, end - begin);
    arma::fmat part(result.colptr(begin), result.n_rows, some.size(), false, true);
    if (around_.empty()) {
      part = rounded_distances(features_, rows.select(some), unit_, context);
      return;
    }
    const arma::fmat block = narrowed(rows, some);
    part = around_ * block;
    for (std::size_t i = 0; i < some.size(); ++i) {
      const float norm = arma::dot(block.col(i), block.col(i));
      float* column = part.colptr(i);
      for (std::size_t centre = 0; centre < part.n_rows; ++centre) {
        column[centre] = norms_[centre] + norm - 2 * column[centre];
      }
    }
  });
  return result;
}

arma::fmat Centres::kernel(const Features& rows, std::span<const Index> chosen, double width,
                           const Context& context) const {
  arma::fmat values = distances(rows, chosen, context);
  to_kernel(values, width);
  return values;
}

void Centres::expand(const arma::fmat& coefficients, const arma::vec& means, double width,
                     const Features& rows, std::span<const Index> chosen, arma::mat& scores,
                     const Context& context) const {
  context.parallel_blocks(chosen.size(), rows_a_block, [&](std::size_t begin, std::size_t end) {
    const arma::fmat part =
        coefficients * kernel(rows, chosen.subspan(begin, end - begin), width, context);
    for (std::size_t i = begin; i < end; ++i) {
      std::transform(means.begin(), means.end(), part.colptr(i - begin), scores.colptr(chosen[i]),
                     std::plus<>());
    }
  });
}

}  // namespace hgl::kernels
