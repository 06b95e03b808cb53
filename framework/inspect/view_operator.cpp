#include <hgl/toolkit/components.hpp>

#include "inspect/trace.hpp"

namespace hgl {

ViewOperator::ViewOperator(const Laplacian& single)
    : ViewOperator({single}, arma::mat(1, 1, arma::fill::zeros)) {}

ViewOperator::ViewOperator(std::vector<Laplacian> blocks, arma::mat coupling)
    : blocks_(std::move(blocks)), coupling_(std::move(coupling)) {
  for (std::size_t view = 0; view < blocks_.size(); ++view) {
    diagonal_ = arma::join_cols(diagonal_, blocks_[view].diagonal() + coupling_(view, view));
  }
}

arma::mat ViewOperator::apply(const arma::mat& x, const Context& context) const {
  if (blocks_.size() == 1 && coupling_[0] == 0) {
    return blocks_.front().apply(x, context);
  }
  const std::size_t nodes = blocks_.front().nodes();
  arma::mat y(x.n_rows, x.n_cols, arma::fill::none);
  for (std::size_t view = 0; view < blocks_.size(); ++view) {
    // Borrows the view's part of x, which is only read.
    const arma::mat part(const_cast<double*>(x.colptr(view * nodes)), x.n_rows, nodes, false, true);
    const arma::mat product = blocks_[view].apply(part, context);
    double* out = y.colptr(view * nodes);
    context.parallel_blocks(product.n_elem, 1U << 15U, [&](std::size_t begin, std::size_t end) {
      std::copy(product.begin() + begin, product.begin() + end, out + begin);
      for (std::size_t other = 0; other < blocks_.size(); ++other) {
        const double weight = coupling_(view, other);
        const double* in = x.colptr(other * nodes);
        for (std::size_t at = begin; at < end; ++at) {
          out[at] += weight * in[at];
        }
      }
    });
  }
  return y;
}

NullSpace ViewOperator::null_space(const std::vector<arma::vec>& guesses,
                                   const Context& context) const {
  const Components components = connected_components(blocks_);
  NullSpace null{{}, arma::vec(nodes(), arma::fill::zeros), components.count};
  for (std::size_t view = 0; view < blocks_.size(); ++view) {
    null.group.insert(null.group.end(), components.of_node.begin(), components.of_node.end());
  }

  const double top = ceiling();
  std::vector<bool> settled(null.groups);
  const auto consider = [&](const arma::vec& guess) {
    const arma::mat image = apply(arma::mat(guess.memptr(), 1, nodes()), context);
    std::vector<double> length(null.groups);
    std::vector<double> residual(null.groups);
    for (std::size_t at = 0; at < nodes(); ++at) {
      length[null.group[at]] = std::hypot(length[null.group[at]], guess[at]);
      residual[null.group[at]] = std::hypot(residual[null.group[at]], image[at]);
    }
    const auto fits = [&](std::size_t group) {
      return !settled[group] && length[group] > 0 && residual[group] <= 1e-12 * top * length[group];
    };
    for (std::size_t at = 0; at < nodes(); ++at) {
      if (fits(null.group[at])) {
        null.entries[at] = guess[at] / length[null.group[at]];
      }
    }
    for (std::size_t group = 0; group < null.groups; ++group) {
      if (fits(group)) {
        settled[group] = true;
        ++null.dimension;
      }
    }
  };
  consider(arma::vec(nodes(), arma::fill::ones));
  std::for_each(guesses.begin(), guesses.end(), consider);
  return null;
}

}  // namespace hgl
