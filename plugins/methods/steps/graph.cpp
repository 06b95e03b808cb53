#include "graph.hpp"

#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/signs.hpp>

namespace hgl::steps {

Graph::Graph(const BoundTerm& term, const Task& task, const Context& context) {
  // In a formula, a term of weight 0 is a graph with no edges.
  const Assembly assembly = assemble({term}, task, 0, context);
  of_views_ = assembly.regularizer.instances;
  for (const BuiltTerm& built : assembly.terms) {
    for (const std::vector<WeightedEdges>& parts : built.unions) {
      for (const auto& [edges, weight] : parts) {
        auto same = std::ranges::find(parts_, edges, &WeightedEdges::edges);
        same = same != parts_.end() ? same : parts_.insert(same, {edges, 0});
        same->weight += term.weight * weight / static_cast<double>(built.unions.size());
      }
    }
  }
  degrees_ = hgl::degrees(task.instances(), parts_).t();
}

arma::mat Graph::laplacian(const arma::mat& x, const Context& context) const {
  arma::mat sum = of_views_.front().apply(x, context);
  for (const Laplacian& one : std::span(of_views_).subspan(1)) {
    sum += one.apply(x, context);
  }
  return sum / static_cast<double>(of_views_.size());
}

arma::mat Graph::neighbour_sum(const arma::mat& x, const Context& context) const {
  if (!unnormalized_) {
    unnormalized_.emplace(rows(), parts_, Normalization::unnormalized);
  }
  return (x.each_row() % degrees_) - unnormalized_->apply(x, context);
}

arma::vec Graph::smoothness(const arma::mat& x, const Context& context) const {
  arma::vec of_view(of_views_.size());
  for (std::size_t view = 0; view < of_view.n_elem; ++view) {
    of_view[view] = std::max(arma::accu(x % of_views_[view].apply(x, context)), 0.0);
  }
  return of_view;
}

arma::mat Graph::member_mean(const arma::mat& x, const Context& context) const {
  return hyperedges().means.project(x, context);
}

arma::mat Graph::edge_sum(const arma::mat& of_edges, const Context& context) const {
  return hyperedges().sums.project(of_edges, context);
}

const Graph::Hyperedges& Graph::hyperedges() const {
  if (hyperedges_) {
    return *hyperedges_;
  }
  if (has_negative_edges(parts_)) {
    throw InputError("a negative edge has no mean of its members; use the spec signed");
  }
  std::vector<arma::uword> places;
  std::vector<double> shares;
  std::vector<double> weighted;
  std::vector<double> weights;
  const auto add = [&](const std::vector<EdgeSet::Member>& members, double weight) {
    double size = 0;
    for (const EdgeSet::Member& member : members) {
      size += member.weight;
    }
    for (const EdgeSet::Member& member : members) {
      places.insert(places.end(), {member.node, weights.size()});
      shares.push_back(size > 0 ? member.weight / size : 0);
      weighted.push_back(weight * member.weight);
    }
    weights.push_back(weight);
  };
  for (const auto& [edges, weight] : parts_) {
    for (const Edge& edge : edges->edges()) {
      add({{edge.a}, {edge.b}}, weight * edge.weight);
    }
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      add(edges->members_of(e), weight * edges->weight(e));
    }
  }
  const arma::umat at(places.data(), 2, shares.size());
  return hyperedges_.emplace(Hyperedges{
      Features(arma::sp_mat(at, arma::vec(shares), rows(), weights.size())),
      Features(arma::sp_mat(arma::flipud(at), arma::vec(weighted), weights.size(), rows())),
      arma::rowvec(weights)});
}

}  // namespace hgl::steps
