#include "graph/terms/term_parts.hpp"

#include <fmt/format.h>

#include <hgl/penalty.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>
#include <hgl/toolkit/signs.hpp>

#include "component/guard.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {

std::vector<TermPart> parts_of(const BoundTerm& term, const Task& task, std::size_t view) {
  std::vector<TermPart> parts;
  for (std::size_t source = 0; source < term.sources.size(); ++source) {
    const std::optional<std::size_t> from = term.sources[source].view_for(task, view);
    if (from && term.sources[source].weight > 0) {
      parts.push_back({source, *from});
    }
  }
  return parts;
}

arma::vec node_scales(const BoundTerm& term, arma::vec degrees) {
  const bool normalized = term.laplacian == Normalization::normalized;
  degrees.transform(
      [&](double degree) { return normalized && degree > 0 ? 1 / std::sqrt(degree) : 1; });
  return degrees;
}

Laplacian laplacian_of(const BoundTerm& term, std::size_t nodes,
                       const std::vector<WeightedEdges>& parts, double weight,
                       const Context& context) {
  if (!term.form) {
    return {nodes, parts, term.laplacian, weight};
  }
  Laplacian made =
      guarded(term.form->type(), [&] { return term.form->build(nodes, parts, weight, context); });
  if (made.nodes() != nodes) {
    throw ComponentFault(term.form->type(), "gave an operator of the wrong size");
  }
  return made;
}

void refuse_negative_edges(const BoundTerm& term) {
  throw InputError(term.penalty->description().location(),
                   fmt::format("the term {} has negative edges, and a penalty can only draw scores "
                               "together; leave `penalty` out",
                               in_quotes(term.name)));
}

PenaltyTerm penalty_term(const BuiltTerm& built) {
  PenaltyTerm term{built.term.penalty, 1, {}, built.unions};
  for (std::size_t view = 0; view < term.unions.size(); ++view) {
    if (has_negative_edges(built.unions[view])) {
      refuse_negative_edges(built.term);
    }
    term.scales.push_back(node_scales(built.term, degrees(built.nodes, built.unions[view])));
    for (WeightedEdges& part : term.unions[view]) {
      part.weight *= built.term.weight_in(view);
    }
  }
  return term;
}

void check_penalties(const Problem& problem, const Context& context) {
  std::size_t memberships = 0;
  for (const PenaltyTerm& term : problem.penalties) {
    for (const std::vector<WeightedEdges>& parts : term.unions) {
      for (const WeightedEdges& part : parts) {
        const EdgeSet& edges = *part.edges;
        memberships += 2 * edges.edges().size();
        for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
          memberships += edges.members(e).size();
        }
        if (edges.hyperedge_count() > 0 && edges.member_weights(0).data() != nullptr) {
          context.warn(fmt::format(
              "the penalty {} counts all members of a hyperedge alike, except those of weight 0",
              term.penalty->type()));
        }
      }
    }
  }
  if (memberships > 0) {
    // A few copies of a dual variable for each label and membership, and more of the scores.
    const std::size_t cells = problem.targets.n_cols * problem.regularizer.instances.size();
    require_memory(static_cast<double>(3 * memberships + 10 * cells) *
                       static_cast<double>(problem.targets.n_rows * sizeof(double)),
                   fmt::format("a penalty on {} and {}", counted(memberships, "membership"),
                               counted(problem.targets.n_rows, "label")));
  }
}

std::string factors_name(std::size_t term, const TermPart& part) {
  return fmt::format("factors {} source {} from {}", term, part.source, part.from);
}

}  // namespace hgl
