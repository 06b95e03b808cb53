#include <algorithm>
#include <hgl/sampling.hpp>
#include <hgl/targets.hpp>

namespace hgl {

arma::uchar_mat Targets::mask() const {
  arma::uchar_mat known(arma::size(cells_), arma::fill::none);
  for (std::size_t cell = 0; cell < known.n_elem; ++cell) {
    known[cell] = is_known(cell) ? 1 : 0;
  }
  return known;
}

bool Targets::is_labelled(std::size_t instance) const {
  for (std::size_t target = 0; target < cells_.n_rows; ++target) {
    if (is_known(instance * cells_.n_rows + target)) {
      return true;
    }
  }
  return false;
}

std::vector<Index> Targets::labelled() const {
  std::vector<Index> found = first_numbers(cells_.n_cols);
  std::erase_if(found, [&](Index instance) { return !is_labelled(instance); });
  return found;
}

bool Targets::has_only_positives() const {
  return kind_ != TargetKind::values &&
         std::ranges::none_of(cells_, [](double y) { return y < 0; }) && !cells_.is_zero() &&
         std::ranges::count(cells_, 0.0) > 0;
}

arma::mat Targets::without(std::span<const Index> instances) const {
  arma::mat rest = cells_;
  for (const Index instance : instances) {
    std::fill_n(rest.colptr(instance), rest.n_rows, unknown());
  }
  return rest;
}

arma::mat Targets::strata() const {
  if (kind_ != TargetKind::values) {
    return cells_;
  }
  constexpr std::size_t parts = 5;
  std::vector<Index> order = first_numbers(cells_.n_cols);
  std::erase_if(order, [&](Index instance) { return !is_known(instance * cells_.n_rows); });
  std::ranges::stable_sort(order, {}, [&](Index instance) { return cells_.at(0, instance); });
  arma::mat strata(parts, cells_.n_cols, arma::fill::value(-1));
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    strata.at(rank * parts / order.size(), order[rank]) = 1;
  }
  return strata;
}

const char* Targets::default_decision() const {
  if (kind_ == TargetKind::values) {
    return "";
  }
  return kind_ == TargetKind::classes ? "top" : "sign";
}

}  // namespace hgl
