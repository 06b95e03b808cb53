// Makes a view of each row's context, with these as separate columns: its own features and, for
// each term, its degree and the means of both one and two steps away. Smoothing would add them up,
// which helps only if neighbours are alike; kept apart, they let a method learn how they differ.
//
// With `labels`, each term also adds the mean targets of the labelled rows one and two steps away.
// A labelled group sees only the other folds. Leaving out just a row's own label would not hide it,
// since trees can read it back from the gap between its mean and those of the rows around it.
//
//     stages: [{type: context, labels: true}]
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/row_graph.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::stages {
namespace {

constexpr std::size_t label_folds = 10;
constexpr std::size_t max_products = 16;
// Where a smaller share of the neighbours is labelled, their mean fades to that of all rows.
constexpr double labelled_floor = 0.1;

/// The leading principal axes as rows, by subspace iteration (Halko, Martinsson and Tropp 2011).
arma::mat principal_axes(const Features& x, std::size_t count, const Context& context) {
  const arma::vec mean = x.mean();
  const auto coordinates = [&](const arma::mat& axes) -> arma::mat {
    return x.project(axes, context).eval().each_col() - arma::vec(axes * mean);
  };
  std::mt19937_64 random = context.random("context");
  arma::mat axes(count, x.dimensions());
  axes.imbue([&] { return random() % 2 == 0 ? 1.0 : -1.0; });
  for (int step = 0; step < 4; ++step) {
    arma::mat q;
    arma::mat r;
    arma::qr_econ(q, r, combine_instances(coordinates(axes), x, mean).t());
    axes = q.t();
  }
  const arma::mat z = coordinates(axes);
  arma::vec variances;
  arma::mat turn;
  arma::eig_sym(variances, turn, arma::mat(z * z.t()));
  return arma::fliplr(turn).t() * axes;
}

/// The joined views less their means, along the state's axes if it has any.
arma::mat own_columns(const Task& task, const State& state, const Context& context) {
  const Features x = join_views(task.views, arma::vectorise(state.matrix("fill")));
  arma::mat own = state.has("axes") ? x.project(state.matrix("axes"), context) : x.to_dense();
  own.each_col() -= arma::vectorise(state.matrix("centre"));
  return own;
}

/// The known targets less their means, above a row that marks the labelled instances.
arma::mat centred_targets(const Targets& targets) {
  const arma::mat known = arma::conv_to<arma::mat>::from(targets.mask());
  arma::mat cells = targets.cells();
  cells.replace(arma::datum::nan, 0);
  cells.each_col() -= arma::sum(cells, 1) / arma::clamp(arma::sum(known, 1), 1, arma::datum::inf);
  cells %= known;
  const bool is_pair = targets.kind() == TargetKind::classes && cells.n_rows == 2;
  return arma::join_cols(cells.tail_rows(is_pair ? 1 : cells.n_rows), arma::max(known, 0));
}

/// What a row passes on for the second step: its neighbours' means of centred_targets() and, if
/// they are few, their products with its own columns. Those let a method set what a neighbour's
/// features say of the rows around it against the labels that are known there.
arma::mat relayed(const arma::mat& near, const arma::mat& own) {
  const std::size_t targets = near.n_rows - 1;
  arma::mat columns = near;
  for (std::size_t i = 0; i < targets && targets * own.n_rows <= max_products; ++i) {
    columns = arma::join_cols(columns, own.each_row() % near.row(i));
  }
  return columns;
}

/// From the means of centred_targets() and of relayed(), to means over the labelled rows alone.
arma::mat among_labelled(arma::mat near, arma::mat far) {
  const std::size_t mark = near.n_rows - 1;
  for (arma::mat* means : {&near, &far}) {
    const arma::rowvec shares = arma::abs(means->row(mark)) + labelled_floor;
    means->shed_row(mark);
    means->head_rows(mark).each_row() /= shares;
  }
  return arma::join_cols(near, far);
}

/// The rows of each fold of the labelled groups, with the unlabelled rows of those groups.
std::vector<std::vector<Index>> blinded_rows(const Task& task, const Context& context) {
  const auto group = [&](Index row) { return task.groups.empty() ? row : task.groups[row]; };
  const std::vector<Index> labelled = task.labelled();
  std::mt19937_64 random = context.random("context folds");
  std::map<Index, std::size_t> fold_of;
  // Not stratified, so that a row's fold says nothing of its label.
  for (const Index row : shuffled(labelled, random)) {
    fold_of.emplace(group(row), fold_of.size() % label_folds);
  }
  std::vector<std::vector<Index>> folds(std::min(label_folds, fold_of.size()));
  for (Index row = 0; row < task.instances(); ++row) {
    if (const auto found = fold_of.find(group(row)); found != fold_of.end()) {
      folds[found->second].push_back(row);
    }
  }
  return folds;
}

arma::mat label_columns(const RowGraph& graph, const Task& task, const arma::mat& own, State& state,
                        const Context& context) {
  const arma::mat targets = centred_targets(task.targets());
  const arma::mat near = graph.neighbour_means(targets, context);
  const arma::mat sent = relayed(near, own);
  arma::mat columns = among_labelled(near, graph.neighbour_means(sent, context));
  state.put("targets", targets).put("relayed", sent);
  for (const std::vector<Index>& rows : blinded_rows(task, context)) {
    const arma::mat others = task.targets().without(rows);
    const arma::mat one = graph.neighbour_means(centred_targets({others, task.kind()}), context);
    const arma::mat two = graph.neighbour_means(relayed(one, own), context);
    columns.cols(arma::conv_to<arma::uvec>::from(rows)) =
        among_labelled(columns_of(one, rows), columns_of(two, rows));
  }
  return columns;
}

/// Edges come in any unit, so degrees are taken against their mean.
arma::mat degree_column(const arma::mat& degrees, double usual) {
  return arma::log1p(10 / usual * arma::abs(degrees));
}

class RowContext : public Stage {
 public:
  static Declaration declare() {
    Parameter terms = RowGraph::terms_parameter();
    const auto optional = [](const char* type) {
      return Value::map({{"type", Value(type)}, {"optional", Value(true)}});
    };
    terms.fallback = Value::map(
        {{"given", Value::map({{"edges", Value::list({optional("hyperedges"), optional("graph")})},
                               {"laplacian", Value("unnormalized")}})}});
    return {"context",
            "Makes a view of a row's features, its degree and its neighbours' means, kept apart.",
            {terms,
             Parameter::integer("components", 32,
                                "More than twice this many features are reduced to this many "
                                "principal components.")
                 .at_least(1),
             Parameter::flag("labels", false,
                             "Add the labels or values of labelled neighbours, never those of a "
                             "row's own group.")},
            {.takes_values = true}};
  }

  explicit RowContext(const Settings& settings)
      : terms_(RowGraph::bind(settings, "terms")),
        components_(settings.integer("components")),
        adds_labels_(settings.flag("labels")) {}

  bool uses_labels() const override {
    return adds_labels_ || std::ranges::any_of(terms_, [](const BoundTerm& term) {
             return std::ranges::any_of(term.sources, [](const BoundSource& bound) {
               return bound.source->uses_labels();
             });
           });
  }

  Staged fit(Task task, bool keep_state, const Context& context) const override {
    State state = reduction(task, context);
    const arma::mat own = own_columns(task, state, context);
    arma::mat columns = own;
    arma::rowvec linked(task.instances(), arma::fill::zeros);
    for (const BoundTerm& term : terms_) {
      const RowGraph graph({term}, task, context);
      if (!graph.has_edges()) {
        continue;
      }
      const arma::rowvec degrees = graph.degrees(context);
      const double usual = std::max(arma::mean(arma::abs(degrees)), 1e-300);
      const arma::mat degree = degree_column(degrees, usual);
      const arma::mat sent = arma::join_cols(own, degree);
      const arma::mat near = graph.neighbour_means(sent, context);
      columns = arma::join_cols(columns, degree, near, graph.neighbour_means(near, context));
      linked += degree;
      State part;
      if (adds_labels_) {
        columns = arma::join_cols(columns, label_columns(graph, task, own, part, context));
      }
      if (keep_state) {
        part.put("graph", graph.remember(context)).put("degree", usual);
        state.put("term " + term.name, part.put("sent", sent).put("near", near));
      }
    }
    return {with_context(std::move(task), std::move(columns), linked), std::move(state)};
  }

  Task apply(const State& state, Task fresh, const Context& context) const override {
    arma::mat columns = own_columns(fresh, state, context);
    arma::rowvec linked(fresh.instances(), arma::fill::zeros);
    for (const BoundTerm& term : terms_) {
      if (!state.has("term " + term.name)) {
        continue;
      }
      const State& part = state.nested("term " + term.name);
      const NewRowGraph graph({term}, part.nested("graph"), fresh, context);
      const auto means = [&](const char* name) {
        return graph.neighbour_means(part.matrix(name), context);
      };
      const arma::mat degree = degree_column(graph.degrees(context), part.number("degree"));
      columns = arma::join_cols(columns, degree, means("sent"), means("near"));
      linked += degree;
      if (adds_labels_) {
        columns = arma::join_cols(columns, among_labelled(means("targets"), means("relayed")));
      }
    }
    return with_context(std::move(fresh), std::move(columns), linked);
  }

 private:
  /// What own_columns() needs.
  State reduction(const Task& task, const Context& context) const {
    const arma::vec fill = view_means(task.views);
    const Features x = join_views(task.views, fill);
    State state = State().put("fill", arma::mat(fill));
    if (x.dimensions() <= 2 * components_) {
      return state.put("centre", arma::mat(x.mean()));
    }
    const auto axes = context.cached<arma::mat>(
        Fingerprint("principal axes").add(x.fingerprint()).add(components_).add(context.seed()),
        [&](const Context& inner) { return principal_axes(x, components_, inner); });
    return state.put("axes", *axes).put("centre", arma::mat(*axes * x.mean()));
  }

  /// A row with no view and no neighbour lacks it.
  static Task with_context(Task task, arma::mat columns, const arma::rowvec& linked) {
    std::vector<Index> missing = first_numbers(task.instances());
    std::erase_if(missing, [&](Index row) {
      return linked[row] > 1e-9 || std::ranges::any_of(task.views, [&](const View& view) {
               return view.features.dimensions() > 0 && view.has(row);
             });
    });
    for (const Index row : missing) {
      columns.col(row).zeros();
    }
    task.views = {{"context", Features(std::move(columns)), std::move(missing)}};
    return task;
  }

  std::vector<BoundTerm> terms_;
  std::size_t components_;
  bool adds_labels_;
};

}  // namespace
}  // namespace hgl::stages

HGL_PLUGIN("context", hgl::stages::RowContext)
