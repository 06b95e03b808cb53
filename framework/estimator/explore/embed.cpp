// Laplacian eigenmaps (Belkin and Niyogi 2003), component by component. An eigenvector of the whole
// graph lives on one component, and would leave all the others at the origin.
#include <hgl/explore.hpp>

#include "estimator/explore/instance_graph.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_dimensions = 256;

/// dimensions × nodes, for a connected graph. Each coordinate is D^-½ u for an eigenvector u,
/// scaled to a mean square of 1 when nodes count by their degree.
arma::mat eigenmap(const explore::InstanceGraph& graph, std::size_t dimensions,
                   const Context& context) {
  const Eigenproblem laplacian =
      laplacian_eigenproblem(graph.nodes, graph.parts, Normalization::normalized);
  arma::mat vectors = explore::leading_pairs(laplacian, dimensions, context).vectors;
  // Dividing by a degree near 0 would only magnify the error of the eigenvector.
  const arma::vec& roots = laplacian.null.entries;
  vectors.each_col() /= arma::clamp(roots, 1e-3 * arma::mean(roots), 1);
  for (std::size_t axis = 0; axis < vectors.n_cols; ++axis) {
    if (vectors.col(axis).max() < -vectors.col(axis).min()) {
      vectors.col(axis) *= -1;
    }
  }
  vectors.resize(graph.nodes, dimensions);
  return vectors.t();
}

/// Moves the maps, largest first, onto shelves in the plane of the first two coordinates, or along
/// the only one.
void set_side_by_side(std::vector<arma::mat>& maps, double gap) {
  const bool has_plane = maps.front().n_rows > 1;
  const auto extent = [&](const arma::mat& map, std::size_t axis) {
    return gap + (axis < map.n_rows ? map.row(axis).max() - map.row(axis).min() : 0);
  };
  double area = 0;
  for (const arma::mat& map : maps) {
    area += extent(map, 0) * extent(map, 1);
  }
  const double width = has_plane ? std::sqrt(area) : arma::datum::inf;
  double left = 0;
  double top = 0;
  double height = 0;
  for (arma::mat& map : maps) {
    if (left >= width) {
      top -= std::exchange(height, 0);
      left = 0;
    }
    map.row(0) += left - map.row(0).min();
    if (has_plane) {
      map.row(1) += top - map.row(1).max();
    }
    left += extent(map, 0);
    height = std::max(height, extent(map, 1));
  }
}

}  // namespace

Embedding embed(const Spec& spec, Task task, std::size_t dimensions, const Context& context) {
  if (dimensions == 0 || dimensions > max_dimensions) {
    throw InputError("an embedding has from 1 to " + counted(max_dimensions, "dimension") +
                     ", not " + std::to_string(dimensions));
  }
  if (task.instances() == 0) {
    throw InputError("there are no rows to embed");
  }
  const SerialBlas serial;
  const explore::InstanceGraph graph = explore::instance_graph(spec, std::move(task), context);
  const std::vector<std::vector<Index>> components = explore::components_by_size(graph);
  const std::vector<explore::InstanceGraph> pieces = explore::split_graph(graph, components);

  // Each component takes room in proportion to its rows.
  const double row_room = 1 / std::sqrt(static_cast<double>(pieces.front().nodes));
  std::vector<arma::mat> maps;
  for (const explore::InstanceGraph& piece : pieces) {
    context.check_cancelled();
    context.progress("embedding", maps.size(), pieces.size());
    maps.push_back(eigenmap(piece, dimensions, context));
    maps.back() *= row_room * std::sqrt(static_cast<double>(piece.nodes));
  }
  if (maps.size() > 1) {
    set_side_by_side(maps, 4 * row_room);
    context.note("the graph has " + counted(maps.size(), "component") + ", the largest with " +
                 counted(pieces.front().nodes, "row") +
                 "; they are set side by side, so distances between them mean nothing");
  }
  if (pieces.front().nodes <= dimensions) {
    context.note("no component has more than " + counted(pieces.front().nodes, "row") +
                 ", which need fewer dimensions; the last coordinates are 0");
  }

  Embedding embedding{arma::mat(dimensions, graph.nodes), std::vector<Index>(graph.nodes)};
  for (Index number = 0; number < components.size(); ++number) {
    for (std::size_t at = 0; at < components[number].size(); ++at) {
      embedding.coordinates.col(components[number][at]) = maps[number].col(at);
      embedding.component[components[number][at]] = number;
    }
  }
  if (maps.size() > 1) {
    embedding.coordinates.each_col() -= arma::vec(arma::mean(embedding.coordinates, 1));
  }
  return embedding;
}

}  // namespace hgl
