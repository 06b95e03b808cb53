#include "graph/new_rows/joins.hpp"

#include <fmt/format.h>

#include <hgl/penalty.hpp>

#include "component/guard.hpp"
#include "graph/terms/edge_checks.hpp"
#include "graph/terms/term_parts.hpp"
#include "task/member_weights.hpp"

namespace hgl {
namespace {

/// Gathers what one term's sources give in one view, and then scales it.
class TermJoiner {
 public:
  TermJoiner(const BoundTerm& term, std::size_t view, const arma::mat& degrees, std::size_t rows)
      : term_(term),
        weight_(term.weight_in(view)),
        degrees_(arma::vectorise(degrees)),
        scales_(node_scales(term, degrees_)),
        own_degrees_(rows, arma::fill::zeros),
        own_weights_(own_degrees_) {}

  void add_edges(const std::vector<Edge>& edges, double weight) {
    for (const Edge& edge : edges) {
      if (term_.penalty && weight * edge.weight < 0) {
        refuse_negative_edges(term_);
      }
      if (const double size = std::abs(weight * edge.weight); size > 0) {
        edges_.push_back({edge.a, edge.b, weight * edge.weight});
        own_degrees_[edge.a] += size;
        own_weights_[edge.a] += size;
      }
    }
  }

  /// `learned` holds factors for the first hyperedges. As in the fit, degrees do without them.
  void add_hyperedges(const JoinedHyperedges& joined, double weight, const arma::mat& learned) {
    for (std::size_t e = 0; e < joined.fresh.hyperedge_count(); ++e) {
      const double factor = e < learned.n_elem ? learned[e] : 1;
      const double size = hyperedge_size(joined.stored, e);
      Hub hub{{}, {}, term_.penalty, weight_ * weight * factor * joined.stored.weight(e)};
      for_each_newcomer(joined.stored, joined.fresh, e, [&](Index row, double affinity) {
        own_degrees_[row] += weight * affinity * size;
        own_weights_[row] += weight * affinity * size * factor;
        hub.fresh.push_back({row, term_.penalty ? 1 : weight_ * weight * affinity * factor});
      });
      if (hub.fresh.empty() || hub.weight == 0) {
        continue;
      }
      for_each_member(joined.stored, e, [&](Index row, double member_weight) {
        if (member_weight > 0) {
          hub.stored.push_back({row, (term_.penalty ? 1 : member_weight) * scales_[row]});
        }
      });
      hubs_.push_back(std::move(hub));
    }
  }

  void finish(NewRows::Joins& joins) {
    const bool normalized = term_.laplacian == Normalization::normalized;
    const arma::vec own_scales = node_scales(term_, own_degrees_);
    for (std::size_t row = 0; !term_.penalty && row < own_scales.n_elem; ++row) {
      const double divisor = normalized && own_degrees_[row] > 0 ? own_degrees_[row] : 1;
      joins.diagonal[row] += weight_ * (own_weights_[row] / divisor);
    }
    for (const Edge& edge : edges_) {
      // An outlier's tiny degree would blow up the score of a new row that lands beside it.
      const double root =
          normalized ? std::sqrt(std::max(degrees_[edge.b], std::abs(edge.weight))) : 1;
      const double own_root = normalized ? std::sqrt(own_degrees_[edge.a]) : 1;
      if (term_.penalty) {
        joins.hubs.push_back(
            {{{edge.b, 1 / root}}, {{edge.a, 1 / own_root}}, term_.penalty, weight_ * edge.weight});
      } else {
        joins.links.push_back({edge.a, edge.b, weight_ * (edge.weight / own_root / root)});
      }
    }
    for (Hub& hub : hubs_) {
      for (Hub::Member& member : hub.fresh) {
        member.factor *= own_scales[member.row];
      }
      joins.hubs.push_back(std::move(hub));
    }
  }

 private:
  const BoundTerm& term_;
  double weight_;
  arma::vec degrees_;
  arma::vec scales_;
  /// For each new row, the sum of its affinities with the given weights, and with the learned ones.
  arma::vec own_degrees_;
  arma::vec own_weights_;
  std::vector<Edge> edges_;
  std::vector<Hub> hubs_;
};

}  // namespace

std::string part_name(std::size_t term, std::size_t view) {
  return fmt::format("term {} view {}", term, view);
}

std::string source_name(std::size_t source) { return fmt::format("source {}", source); }

std::vector<NewRows::Joins> join_rows(const std::vector<BoundTerm>& terms, const State& graph,
                                      const Task& stored, const Task& fresh,
                                      const Context& context) {
  std::vector<NewRows::Joins> joins(fresh.views.size(),
                                    {{}, {}, arma::vec(fresh.instances(), arma::fill::zeros)});
  const State learned = graph.has("factors") ? graph.nested("factors") : State();
  std::size_t number = 0;
  for (const BoundTerm& term : terms) {
    if (term.axis != Axis::instances || term.weight == 0) {
      continue;
    }
    for (std::size_t view = 0; view < joins.size(); ++view) {
      const State& kept = graph.nested(part_name(number, view));
      if (kept.matrix("degrees").n_elem != stored.instances()) {
        throw InputError("the model's degrees do not fit its rows");
      }
      TermJoiner joiner(term, view, kept.matrix("degrees"), fresh.instances());
      for (const TermPart& part : parts_of(term, fresh, view)) {
        const EdgeSource& source = *term.sources[part.source].source;
        const double weight = term.sources[part.source].weight;
        const State& state = kept.nested(source_name(part.source));
        const std::string factors = factors_name(number, part);
        const std::optional<JoinedHyperedges> joined = guarded(
            source.type(), [&] { return source.join(state, stored, fresh, part.from, context); });
        if (joined) {
          check_edges(*joined, fresh.instances(), stored.instances(), source);
          joiner.add_edges(joined->links, weight);
          joiner.add_hyperedges(*joined, weight,
                                learned.has(factors) ? learned.matrix(factors) : arma::mat());
        }
      }
      joiner.finish(joins[view]);
    }
    ++number;
  }
  return joins;
}

std::vector<std::vector<Membership>> memberships_of(const NewRows::Joins& joins) {
  std::vector<std::vector<Membership>> memberships(joins.diagonal.n_elem);
  for (std::size_t hub = 0; hub < joins.hubs.size(); ++hub) {
    for (const auto& [row, factor] : joins.hubs[hub].fresh) {
      memberships[row].push_back({hub, factor});
    }
  }
  return memberships;
}

}  // namespace hgl
