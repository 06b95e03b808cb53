#include "residuals.hpp"

#include <array>

namespace hgl::blending {
namespace {

constexpr double residual_pull = 0.1;
// As a share of the mean mass. A mean of few labelled neighbours shrinks towards 0.
constexpr double residual_floor = 0.2;

// The rows of what travels along the edges.
enum Cargo : std::uint8_t { error_row, value_row, unrest_row, mass_row, cargo_rows };

std::vector<BoundTerm> terms_of_edges(std::vector<BoundTerm> terms) {
  std::erase_if(terms, [](const BoundTerm& term) {
    return std::ranges::none_of(term.sources, [](const BoundSource& bound) {
      const Traits traits = bound.source->traits();
      return traits.uses_edges && traits.takes_values;
    });
  });
  return terms;
}

/// What pass(graph) gives, but no negative edge may cancel a size or a mass.
template <class Graph, class Pass>
arma::mat delivered(const Graph& graph, const Pass& pass) {
  arma::mat cargo = pass(graph);
  if (graph.has_negative_edges()) {
    cargo.rows(unrest_row, mass_row) = pass(graph.without_signs()).rows(unrest_row, mass_row);
  }
  return cargo;
}

template <class Graph>
arma::mat one_step(const Graph& graph, const arma::mat& cargo, const Context& context) {
  return delivered(graph, [&](const Graph& one) { return one.neighbour_means(cargo, context); });
}

Hearsay no_hearsay(std::size_t rows) {
  return {arma::mat(0, rows), arma::rowvec(rows, arma::fill::zeros),
          arma::rowvec(rows, arma::fill::zeros)};
}

void add_arrivals(const std::array<arma::mat, 3>& arrivals, double share, std::size_t graphs,
                  Hearsay& hearsay) {
  for (arma::mat arrived : arrivals) {
    const arma::rowvec mass = arma::abs(arrived.row(mass_row));
    arrived.each_row() /= mass + residual_floor * share;
    hearsay.evidence = arma::join_cols(hearsay.evidence, arrived.rows(error_row, value_row));
    hearsay.unrest += arrived.row(unrest_row) / static_cast<double>(arrivals.size() * graphs);
    hearsay.mass += mass;
  }
}

}  // namespace

Residuals::Residuals(const std::vector<BoundTerm>& terms, const Task& task,
                     const Context& context) {
  const std::vector<BoundTerm> own = terms_of_edges(terms);
  for (const auto& [sets, scope] :
       {std::pair(&task.hyperedges, Scope::hyperedges), {&task.graphs, Scope::graph}}) {
    for (auto set = sets->begin(); set != sets->end() && !own.empty(); ++set) {
      const Member viewer{"neighbours", scope, set->first};
      if (RowGraph graph(own, parts_.emplace_back(viewer.part_of(task)), context);
          graph.has_edges()) {
        graphs_.emplace_back(viewer, std::move(graph));
      }
    }
  }
}

std::vector<std::string> Residuals::names() const {
  std::vector<std::string> names(graphs_.size());
  std::ranges::transform(graphs_, names.begin(),
                         [](const auto& one) { return "neighbours in " + one.first.source; });
  return names;
}

Hearsay Residuals::spread(const arma::rowvec& values, const arma::rowvec& guesses,
                          const Context& context, State* state) const {
  const arma::uvec known = arma::find_finite(values);
  const arma::rowvec errors = values.cols(known) - guesses.cols(known);
  arma::mat cargo(cargo_rows, values.n_elem, arma::fill::zeros);
  if (!known.empty()) {
    cargo.cols(known) = arma::join_cols(
        errors - arma::mean(errors), values.cols(known) - arma::mean(values(known)),
        arma::abs(errors) - arma::mean(arma::abs(errors)), arma::ones<arma::rowvec>(known.n_elem));
  }
  const double share =
      std::max(static_cast<double>(known.n_elem), 1.0) / static_cast<double>(values.n_elem);
  Hearsay hearsay = no_hearsay(values.n_elem);
  State graphs;
  for (const auto& [viewer, graph] : graphs_) {
    const arma::mat near = one_step(graph, cargo, context);
    const arma::mat around = delivered(
        graph, [&](const RowGraph& one) { return one.smooth(cargo, residual_pull, context); });
    add_arrivals({near, one_step(graph, near, context), around}, share, graphs_.size(), hearsay);
    if (state != nullptr) {
      graphs.put(std::to_string(graphs.items().size()),
                 State()
                     .put("set", std::vector{viewer.source})
                     .put("is graph", viewer.scope == Scope::graph ? 1.0 : 0.0)
                     .put("graph", graph.remember(context))
                     .put("near", near)
                     .put("around", around));
    }
  }
  if (state != nullptr) {
    state->put("graphs", std::move(graphs)).put("cargo", std::move(cargo)).put("share", share);
  }
  return hearsay;
}

Hearsay Residuals::reach(const std::vector<BoundTerm>& terms, const State& state, const Task& fresh,
                         const Context& context) {
  Hearsay hearsay = no_hearsay(fresh.instances());
  const State& graphs = state.nested("graphs");
  const arma::mat nothing(cargo_rows, fresh.instances(), arma::fill::zeros);
  for (std::size_t g = 0; g < graphs.items().size(); ++g) {
    const State& own = graphs.nested(std::to_string(g));
    const Scope scope = own.number("is graph") != 0 ? Scope::graph : Scope::hyperedges;
    const Task part = Member{"neighbours", scope, own.texts("set").at(0)}.part_of(fresh);
    const NewRowGraph graph(terms_of_edges(terms), own.nested("graph"), part, context);
    const arma::mat around = delivered(graph, [&](const NewRowGraph& one) {
      return one.smooth(own.matrix("around"), nothing, residual_pull, context);
    });
    add_arrivals({one_step(graph, state.matrix("cargo"), context),
                  one_step(graph, own.matrix("near"), context), around},
                 state.number("share"), graphs.items().size(), hearsay);
  }
  return hearsay;
}

}  // namespace hgl::blending
