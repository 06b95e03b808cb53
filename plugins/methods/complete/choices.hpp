// The conditional logit (McFadden 1974): one of several candidates is chosen, with a probability
// in proportion to exp(weights · its evidence).
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::methods {

struct Choice {
  /// A column a candidate. Empty if the chosen one was no candidate.
  arma::fmat evidence;
  Index chosen = 0;
};

inline arma::frowvec choice_probabilities(const arma::fmat& evidence, const arma::vec& weights) {
  const arma::frowvec margins = arma::conv_to<arma::frowvec>::from(weights) * evidence;
  const arma::frowvec odds = arma::exp(margins - margins.max());
  return odds / arma::accu(odds);
}

/// Minimises the choices' log loss + precision ‖weights − start‖² / 2, by damped Newton steps.
inline arma::vec fit_choices(const std::vector<Choice>& choices, const arma::vec& start,
                             double precision, const Context& context) {
  constexpr std::size_t block = 64;
  struct Sums {
    double loss = 0;
    arma::vec slope;
    arma::mat curvature;
  };
  const auto measure = [&](const arma::vec& weights) {
    const Sums none{0, arma::zeros(start.n_elem), arma::zeros(start.n_elem, start.n_elem)};
    std::vector<Sums> parts(choices.size() / block + 1, none);
    context.parallel_blocks(choices.size(), block, [&](std::size_t begin, std::size_t end) {
      Sums& part = parts[begin / block];
      for (const auto& [evidence, chosen] : std::span(choices).subspan(begin, end - begin)) {
        const arma::frowvec chances = choice_probabilities(evidence, weights);
        arma::fmat centred = evidence.each_col() - evidence * chances.t();
        part.loss -= std::log(chances[chosen] + 1e-30);
        part.slope -= arma::conv_to<arma::vec>::from(centred.col(chosen));
        centred.each_row() %= arma::sqrt(chances);
        part.curvature += arma::conv_to<arma::mat>::from(centred * centred.t());
      }
    });
    Sums all{precision * arma::accu(arma::square(weights - start)) / 2,
             precision * (weights - start), precision * arma::eye(start.n_elem, start.n_elem)};
    for (const Sums& part : parts) {
      all = {all.loss + part.loss, all.slope + part.slope, all.curvature + part.curvature};
    }
    return all;
  };
  arma::vec weights = start;
  Sums at = measure(weights);
  double damping = 1;
  for (int step = 0; step < 30; ++step) {
    const arma::vec move = arma::solve(at.curvature, at.slope);
    if (arma::dot(move, at.slope) < 1e-3 * at.loss) {
      break;
    }
    if (Sums next = measure(weights - damping * move); next.loss < at.loss) {
      weights -= std::exchange(damping, 1) * move;
      at = std::move(next);
    } else {
      damping /= 3;
    }
  }
  return weights;
}

}  // namespace hgl::methods
