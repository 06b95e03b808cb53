// How much any figure owes to chance in the rows that it was measured on.
#pragma once

#include <hgl/context.hpp>
#include <map>
#include <span>

namespace hgl {

using NamedFigures = std::map<std::string, double>;

/// Deals the rows, or their groups, into 20 parts, and gives each figure a value for each part.
/// Those act as independent samples of it: they are the jackknife's, or where that would be slow,
/// the figures of the parts themselves. A figure that some part cannot have is left out. The parts
/// depend only on the rows and the seed, so two methods' values pair up.
std::map<std::string, std::vector<double>> pseudo_values(
    const std::vector<Index>& rows, std::span<const Index> groups, std::size_t cells_a_row,
    const std::function<NamedFigures(const std::vector<Index>&)>& measure, const Context& context);

}  // namespace hgl
