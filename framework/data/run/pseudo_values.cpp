#include "data/run/pseudo_values.hpp"

#include <hgl/sampling.hpp>

namespace hgl {

std::map<std::string, std::vector<double>> pseudo_values(
    const std::vector<Index>& rows, std::span<const Index> groups, std::size_t cells_a_row,
    const std::function<NamedFigures(const std::vector<Index>&)>& measure, const Context& context) {
  constexpr std::size_t max_parts = 20;
  constexpr std::size_t max_jackknifed_cells = 40'000;
  const auto unit_of = [&](Index row) { return groups.empty() ? row : groups[row]; };
  std::map<Index, std::size_t> part_of;
  std::mt19937_64 random = context.random("parts");
  for (const Index row : shuffled(rows, random)) {
    part_of.emplace(unit_of(row), part_of.size() % max_parts);
  }
  std::vector<NamedFigures> parts(part_of.size() > 1 ? std::min(max_parts, part_of.size()) : 0);
  const bool jackknifes = rows.size() * cells_a_row <= max_jackknifed_cells;
  context.parallel_for(parts.size(), [&](std::size_t part) {
    std::vector<Index> kept = rows;
    std::erase_if(kept,
                  [&](Index row) { return (part_of.at(unit_of(row)) == part) == jackknifes; });
    parts[part] = measure(kept);
  });
  const auto count = static_cast<double>(parts.size());
  std::map<std::string, std::vector<double>> all;
  for (const auto& [name, whole] : measure(rows)) {
    arma::vec values(parts.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
      values[part] = parts[part].contains(name) ? parts[part].at(name) : arma::datum::nan;
    }
    if (!values.empty() && values.is_finite() && std::isfinite(whole)) {
      // Centred on the figure itself, as only their spread is wanted of them.
      all[name] = arma::conv_to<std::vector<double>>::from(
          whole + (jackknifes ? 1 - count : 1) * (values - arma::mean(values)));
    }
  }
  return all;
}

}  // namespace hgl
