// The Laplacian of a random walk (Zhou, Huang and Schölkopf 2005; Chitra and Raphael 2019). It
// leaves a row by an edge of which the row is a tail, chosen by the edge's weight, and enters one
// of its heads, chosen by the member's weight. In an undirected edge every member is both. With the
// chance `teleport`, and always from a row that is no tail, it jumps to any row instead.
//
// With P its transitions and Π its stationary distribution, the flows S = (Π P + Pᵀ Π) / 2 are
// symmetric affinities, whose degrees are Π:
//
//     I − Π^-½ S Π^-½,   or with `normalized: false`   Π − S
//
// The degrees are summed from S, so it is positive semi-definite however rough Π is.
//
//     terms: {flow: {edges: [given], laplacian: {type: walk, teleport: 0.05}}}
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <hgl/plugin.hpp>
#include <hgl/toolkit/signs.hpp>

namespace hgl::laplacians {
namespace {

/// A row's part in one side of an edge.
struct End {
  Index node;
  double share;
};

/// The sum over some edges of the outer product of their tails' and their heads' shares.
class Steps {
 public:
  void add(const std::vector<End>& tails, const std::vector<End>& heads) {
    if (!tails.empty() && !heads.empty()) {
      for (const std::vector<End>* side : {&tails, &heads}) {
        ends_.insert(ends_.end(), side->begin(), side->end());
        starts_.push_back(ends_.size());
      }
    }
  }

  std::size_t size() const { return starts_.size() / 2; }
  std::size_t memberships() const { return ends_.size(); }
  /// Both are in rising order of nodes.
  std::span<const End> tails(std::size_t edge) const { return side(2 * edge); }
  std::span<const End> heads(std::size_t edge) const { return side(2 * edge + 1); }

  /// Multiplies the matrix by diag(left) and diag(right).
  void scale(const arma::vec& left, const arma::vec& right) {
    for (std::size_t at = 0; at + 1 < starts_.size(); ++at) {
      for (std::size_t end = starts_[at]; end < starts_[at + 1]; ++end) {
        ends_[end].share *= (at % 2 == 0 ? left : right)[ends_[end].node];
      }
    }
  }

  /// x M, or with `backwards` x Mᵀ.
  arma::mat carry(const arma::mat& x, bool backwards = false) const {
    arma::mat out(arma::size(x), arma::fill::zeros);
    std::vector<double> sum(x.n_rows);
    for (std::size_t edge = 0; edge < size(); ++edge) {
      std::ranges::fill(sum, 0);
      for (const auto& [node, share] : backwards ? heads(edge) : tails(edge)) {
        for (std::size_t row = 0; row < sum.size(); ++row) {
          sum[row] += share * x.at(row, node);
        }
      }
      for (const auto& [node, share] : backwards ? tails(edge) : heads(edge)) {
        for (std::size_t row = 0; row < sum.size(); ++row) {
          out.at(row, node) += share * sum[row];
        }
      }
    }
    return out;
  }

  arma::vec diagonal(std::size_t nodes) const {
    arma::vec sums(nodes, arma::fill::zeros);
    for (std::size_t edge = 0; edge < size(); ++edge) {
      for (const End& tail : tails(edge)) {
        const auto head = std::ranges::lower_bound(heads(edge), tail.node, {}, &End::node);
        if (head != heads(edge).end() && head->node == tail.node) {
          sums[tail.node] += tail.share * head->share;
        }
      }
    }
    return sums;
  }

 private:
  std::span<const End> side(std::size_t at) const {
    return {ends_.data() + starts_[at], ends_.data() + starts_[at + 1]};
  }

  std::vector<End> ends_;
  std::vector<std::size_t> starts_{0};
};

/// Tails have the edge's weight, and the heads' shares sum to 1. `strengths` gets each row's
/// weighted memberships, which are stationary if the walk is reversible.
Steps steps_of(const std::vector<WeightedEdges>& parts, bool is_directed, arma::vec& strengths) {
  Steps steps;
  for (const auto& [edges, factor] : parts) {
    for (std::size_t at = 0; at < edges->edges().size(); ++at) {
      const auto [a, b, own] = edges->edges()[at];
      if (const double weight = factor * own; weight > 0) {
        steps.add({{a, weight}}, {{b, 1}});
        if (!is_directed || !edges->is_arc(at)) {
          steps.add({{b, weight}}, {{a, 1}});
        }
        strengths[a] += weight;
        strengths[b] += weight;
      }
    }
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      std::vector<End> tails;
      std::vector<End> heads;
      double size = 0;
      for (const auto& [node, share, role] : edges->members_of(e)) {
        if (share > 0 && (!is_directed || role != Role::head)) {
          tails.push_back({node, 1});
        }
        if (share > 0 && (!is_directed || role != Role::tail)) {
          heads.push_back({node, share});
          size += share;
        }
      }
      const double weight =
          factor * edges->weight(e) * (edges->expansion() == Expansion::clique ? size : 1);
      for (End& tail : tails) {
        tail.share = weight;
      }
      for (End& head : heads) {
        strengths[head.node] += weight * head.share;
        head.share /= size;
      }
      if (weight > 0) {
        steps.add(tails, heads);
      }
    }
  }
  return steps;
}

/// Whether the walk can come back from every step.
bool always_returns(const Steps& steps, std::size_t nodes) {
  std::vector<std::pair<std::size_t, std::size_t>> arcs;
  for (std::size_t edge = 0; edge < steps.size(); ++edge) {
    for (const End& tail : steps.tails(edge)) {
      arcs.emplace_back(tail.node, nodes + edge);
    }
    for (const End& head : steps.heads(edge)) {
      arcs.emplace_back(nodes + edge, head.node);
    }
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass,
                                                   arcs.begin(), arcs.end(), nodes + steps.size());
  std::vector<std::size_t> part(nodes + steps.size());
  boost::strong_components(graph, boost::make_iterator_property_map(
                                      part.begin(), boost::get(boost::vertex_index, graph)));
  return std::ranges::all_of(arcs,
                             [&](const auto& arc) { return part[arc.first] == part[arc.second]; });
}

/// Walks on from `visits`, resting now and then so that a cycle cannot keep it swinging.
arma::vec stationary(const Steps& walk, arma::mat visits, const Context& context) {
  const std::size_t max_steps =
      std::clamp<std::size_t>(1'000'000'000 / (walk.memberships() + 1), 500, 100'000);
  double imbalance = 1;
  for (std::size_t step = 0; step < max_steps && imbalance > 1e-11; ++step) {
    context.check_cancelled();
    const arma::mat change = walk.carry(visits) - visits;
    imbalance = arma::abs(change / (visits + 1e-300)).max();
    visits += 0.8 * change;
  }
  if (imbalance > 1e-3) {
    context.warn(
        "the walk mixes too slowly for its stationary distribution to settle, so its Laplacian is "
        "rough; raise `teleport`");
  }
  return visits.t();
}

/// diag(degrees) − (F + Fᵀ) / 2, for the flows F.
class FlowLaplacian : public Operator {
 public:
  FlowLaplacian(Steps flows, arma::vec degrees)
      : flows_(std::move(flows)), degrees_(std::move(degrees)) {}

  std::size_t nodes() const override { return degrees_.n_elem; }
  arma::mat apply(const arma::mat& x, const Context& context) const override {
    std::array<arma::mat, 2> carried;
    context.parallel_for(2, [&](std::size_t way) { carried.at(way) = flows_.carry(x, way == 1); });
    return x.each_row() % degrees_.t() - (carried[0] + carried[1]) / 2;
  }
  arma::vec diagonal() const override {
    return arma::clamp(degrees_ - flows_.diagonal(nodes()), 0, arma::datum::inf);
  }
  std::size_t bytes() const override {
    return (flows_.memberships() + flows_.size()) * sizeof(End);
  }

 private:
  Steps flows_;
  arma::vec degrees_;
};

class Walk : public LaplacianForm {
 public:
  static Declaration declare() {
    return {"walk",
            "That of the random walk from tails to heads, which picks members by their weights.",
            {Parameter::number("teleport", 0.05, "The chance that a step jumps to any row.")
                 .at_least(0)
                 .at_most(1),
             Parameter::flag("directed", true, "If false, every member is a tail and a head."),
             Parameter::flag("normalized", true, "Multiplies it by Π^-½ on both sides.")}};
  }

  explicit Walk(const Settings& settings)
      : teleport_(settings.number("teleport")),
        is_directed_(settings.flag("directed")),
        is_normalized_(settings.flag("normalized")),
        where_(settings["type"].location()) {}

  Laplacian build(std::size_t nodes, const std::vector<WeightedEdges>& parts, double weight,
                  const Context& context) const override {
    if (has_negative_edges(parts)) {
      throw InputError(where_,
                       "a walk cannot take a negative edge; `laplacian: normalized` can, as in the "
                       "spec signed");
    }
    arma::vec start(nodes, arma::fill::zeros);
    Steps steps = steps_of(parts, is_directed_, start);
    if (steps.size() == 0) {
      return Laplacian(nodes);
    }
    if (teleport_ == 0 && !always_returns(steps, nodes)) {
      throw InputError(where_,
                       "some edges lead where the walk cannot come back from, so it has no one "
                       "stationary distribution; set `teleport` above 0, or `directed: false`");
    }
    const arma::vec ones(nodes, arma::fill::ones);
    const arma::vec leaving = steps.carry(ones.t(), true).t();
    steps.scale((1 - teleport_) / arma::vec(leaving).replace(0, 1), ones);
    if (teleport_ > 0) {
      std::vector<End> tails;
      std::vector<End> heads;
      for (Index node = 0; node < nodes; ++node) {
        tails.push_back({node, leaving[node] > 0 ? teleport_ : 1});
        heads.push_back({node, 1 / static_cast<double>(nodes)});
      }
      steps.add(tails, heads);
      start = ones;
    }
    steps.scale(stationary(steps, arma::normalise(start, 1).t(), context), ones);
    arma::vec degree = (steps.carry(ones.t()) + steps.carry(ones.t(), true)).t() / 2;
    if (is_normalized_) {
      const arma::vec scale = 1 / arma::sqrt(arma::vec(degree).replace(0, 1));
      steps.scale(scale, scale);
      degree = arma::sign(degree);
    }
    return {std::make_shared<FlowLaplacian>(std::move(steps), std::move(degree)), parts, weight};
  }

 private:
  double teleport_;
  bool is_directed_;
  bool is_normalized_;
  Location where_;
};

}  // namespace
}  // namespace hgl::laplacians

HGL_PLUGIN("walk", hgl::laplacians::Walk)
