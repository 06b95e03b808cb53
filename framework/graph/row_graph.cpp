#include <fmt/format.h>

#include <hgl/conjugate_gradients.hpp>
#include <hgl/toolkit/row_graph.hpp>
#include <hgl/toolkit/signs.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "support/system/timing.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

bool differs_by_view(const std::vector<BoundTerm>& terms) {
  return std::ranges::any_of(terms, [](const BoundTerm& term) {
    return std::ranges::any_of(term.sources, [](const BoundSource& bound) {
      return bound.source->per_view() || !bound.views.is_null();
    });
  });
}

/// A graph that all views share is built for the first alone.
std::vector<BoundTerm> without_repeats(std::vector<BoundTerm> terms, const Task& task) {
  if (!differs_by_view(terms)) {
    for (BoundTerm& term : terms) {
      for (BoundSource& bound : term.sources) {
        bound.views = Value::list({Value(task.views.front().name)});
      }
    }
  }
  return terms;
}

arma::mat mean_of_slices(arma::cube& cube, std::size_t count) {
  arma::mat sum = cube.slice(0);
  for (std::size_t slice = 1; slice < count; ++slice) {
    sum += cube.slice(slice);
  }
  sum /= static_cast<double>(count);
  return sum;
}

arma::mat divided_by_strength(arma::mat sums, const arma::mat& strengths) {
  // What rounding leaves of a row that is joined only to itself.
  const double negligible = 1e-12 * (strengths.empty() ? 0 : strengths.max());
  for (std::size_t row = 0; row < sums.n_cols; ++row) {
    sums.col(row) *= strengths[row] > negligible ? 1 / strengths[row] : 0;
  }
  return sums;
}

bool any_is_signed(const std::vector<Laplacian>& laplacians) {
  return std::ranges::any_of(laplacians,
                             [](const Laplacian& one) { return has_negative_edges(one); });
}

/// The values z of the last nodes with z (L + pull I) = pull x there, given those of the first.
arma::mat solve_for_last(const Laplacian& laplacian, const arma::mat& first, const arma::mat& x,
                         double pull, const Context& context) {
  const auto image = [&](const arma::mat& before, const arma::mat& last) -> arma::mat {
    return laplacian.apply(arma::join_rows(before, last), context).tail_cols(x.n_cols);
  };
  const arma::mat none(arma::size(first), arma::fill::zeros);
  arma::mat z;
  conjugate_gradients(
      [&](const arma::mat& last) -> arma::mat { return image(none, last) + pull * last; },
      pull* x - image(first, 0 * x), z, {1e-8, 1000}, context);
  return z;
}

}  // namespace

Parameter RowGraph::terms_parameter() {
  Parameter terms = Parameter::term_map("terms", "The edges, as terms on the rows.");
  terms.fallback = Value::map({{"near", Value::map({{"edges", Value::list({Value("knn")})}})}});
  return terms;
}

std::vector<BoundTerm> RowGraph::bind(const Settings& settings, const std::string& name) {
  std::vector<BoundTerm> terms = bind_terms(settings, name);
  for (const BoundTerm& term : terms) {
    if (term.axis != Axis::instances || term.penalty) {
      settings.reject(name, fmt::format("the term {} must join rows, and have no penalty",
                                        in_quotes(term.name)));
    }
  }
  return terms;
}

RowGraph::RowGraph(const std::vector<BoundTerm>& terms, const Task& task, const Context& context)
    : task_(task) {
  const StageTimer timer(context, "graph");
  assembly_ = assemble(without_repeats(terms, task), task, 0, context);
  laplacians_ = assembly_.regularizer.instances;
  laplacians_.resize(differs_by_view(terms) ? laplacians_.size() : 1);
  has_edges_ = std::ranges::any_of(
      laplacians_, [](const Laplacian& laplacian) { return !laplacian.diagonal().is_zero(1e-12); });
}

bool RowGraph::has_negative_edges() const { return any_is_signed(laplacians_); }

RowGraph RowGraph::without_signs() const {
  RowGraph graph = *this;
  std::ranges::transform(laplacians_, graph.laplacians_.begin(), hgl::without_signs);
  return graph;
}

arma::mat RowGraph::apply(const arma::mat& x, const Context& context) const {
  arma::mat sum = laplacians_.front().apply(x, context);
  for (std::size_t view = 1; view < laplacians_.size(); ++view) {
    sum += laplacians_[view].apply(x, context);
  }
  sum /= static_cast<double>(laplacians_.size());
  return sum;
}

arma::mat RowGraph::neighbour_sums(const arma::mat& x, const Context& context) const {
  arma::vec diagonal(x.n_cols, arma::fill::zeros);
  for (const Laplacian& laplacian : laplacians_) {
    diagonal += laplacian.diagonal() / static_cast<double>(laplacians_.size());
  }
  arma::mat sums = apply(x, context);
  for (std::size_t row = 0; row < sums.n_cols; ++row) {
    sums.col(row) = diagonal[row] * x.col(row) - sums.col(row);
  }
  return sums;
}

arma::rowvec RowGraph::degrees(const Context& context) const {
  return without_signs().neighbour_sums(arma::mat(1, task_.instances(), arma::fill::ones), context);
}

arma::mat RowGraph::neighbour_means(const arma::mat& x, const Context& context) const {
  return divided_by_strength(neighbour_sums(x, context), degrees(context));
}

arma::mat RowGraph::smooth(arma::mat x, double pull, const Context& context) const {
  const StageTimer timer(context, "solve");
  const std::size_t views = laplacians_.size();
  x *= pull;
  arma::cube rhs(x.memptr(), x.n_rows, x.n_cols, 1, false, true);
  arma::cube of_views;
  solve_shifted(laplacians_, arma::mat(views, views, arma::fill::zeros),
                arma::vec(x.n_rows, arma::fill::value(pull)), rhs, views == 1 ? rhs : of_views,
                {3e-4, 1000}, context);
  if (views > 1) {
    return mean_of_slices(of_views, views);
  }
  return x;
}

State RowGraph::remember(const Context& context) const {
  State state;
  if (std::ranges::any_of(assembly_.terms,
                          [](const BuiltTerm& built) { return built.term.form != nullptr; })) {
    state.put("edges", remember_given_edges(task_));
  }
  return state.put("graph", remember_graph(assembly_, task_, context))
      .put("rows", static_cast<double>(task_.instances()));
}

NewRowGraph::NewRowGraph(const std::vector<BoundTerm>& terms, const State& remembered,
                         const Task& fresh, const Context& context)
    : rows_(without_repeats(terms, fresh), remembered.nested("graph"), fresh, context),
      stored_count_(static_cast<std::size_t>(remembered.number("rows"))),
      fresh_count_(fresh.instances()),
      views_(fresh.views.size()) {
  for (const BoundTerm& term : differs_by_view(terms) ? std::vector<BoundTerm>() : terms) {
    shared_name_ += (shared_name_.empty() ? "" : "+") + term.name;
  }
  if (remembered.has("edges")) {
    const Task all = with_new_rows(recall_rows(remembered.nested("graph").nested("rows"), fresh),
                                   remembered.nested("edges"), fresh);
    whole_ = assemble(without_repeats(terms, all), all, 0, context).regularizer.instances;
    whole_.resize(shared_name_.empty() ? views_ : 1);
  }
}

bool NewRowGraph::has_negative_edges() const {
  return rows_.has_negative_edges() || any_is_signed(whole_);
}

NewRowGraph NewRowGraph::without_signs() const {
  NewRowGraph graph = *this;
  graph.rows_ = rows_.without_signs();
  std::ranges::transform(whole_, graph.whole_.begin(), hgl::without_signs);
  return graph;
}

arma::rowvec NewRowGraph::degrees(const Context& context) const {
  // Against a pull this strong, a row moves by its edges' weight over the pull.
  constexpr double pull = 1e15;
  return pull * without_signs().smooth(arma::mat(1, stored_count_, arma::fill::ones),
                                       arma::mat(1, fresh_count_, arma::fill::zeros), pull,
                                       context);
}

arma::mat NewRowGraph::neighbour_means(const arma::mat& stored, const Context& context) const {
  const auto sums_of = [&](const NewRowGraph& graph, const arma::mat& values) {
    return graph.smooth(values, arma::mat(values.n_rows, fresh_count_, arma::fill::zeros), 1,
                        context);
  };
  return divided_by_strength(
      sums_of(*this, stored),
      sums_of(without_signs(), arma::mat(1, stored.n_cols, arma::fill::ones)));
}

arma::mat NewRowGraph::smooth(const arma::mat& stored, const arma::mat& x, double pull,
                              const Context& context) const {
  if (stored.n_cols != stored_count_ || stored.n_rows != x.n_rows) {
    throw InputError("the parts of the model do not fit together");
  }
  arma::mat result(arma::size(x), arma::fill::zeros);
  for (const Laplacian& laplacian : whole_) {
    result +=
        solve_for_last(laplacian, stored, x, pull, context) / static_cast<double>(whole_.size());
  }
  const std::size_t graphs = shared_name_.empty() ? views_ : 1;
  for (std::size_t view = 0; view < graphs && whole_.empty(); ++view) {
    arma::mat own = pull * x + rows_.pull(view, stored);
    own.each_row() /= static_cast<double>(graphs) * (rows_.diagonal(view).t() + pull);
    result += own;
  }
  return result;
}

std::vector<Evidence> NewRowGraph::evidence() const {
  std::vector<Evidence> all = rows_.evidence();
  for (Evidence& item : all) {
    item.view = shared_name_.empty() ? item.view : shared_name_;
  }
  return all;
}

}  // namespace hgl
