// Spreads the centred labels Y along the edges of some terms, and divides by the mass that arrives:
//
//     scores = mean + Y (L + pull I)⁻¹ / (1 (L + pull I)⁻¹ + a small floor)
//
// The mass travels as if every edge were positive. The solution is a sum over folds of the labels,
// so leaving one fold out of the sum gives its held-out scores.
//
//     method: {type: spread, terms: {groups: {edges: [hyperedges]}}}
#include <hgl/held_out.hpp>
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/row_graph.hpp>
#include <hgl/toolkit/signs.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::methods {
namespace {

// As a share of the mean mass. Where less arrives, scores fade to the labels' means.
constexpr double mass_floor = 0.1;
// A held-out mass under this share of the whole is what rounding left of the row's own fold.
constexpr double rounding_share = 1e-9;
constexpr double min_pull = 0.02;
constexpr double max_pull = 0.5;
constexpr double pull_a_labelled_share = 0.5;
constexpr std::size_t max_cells_a_solve = 4'000'000;

std::size_t spreading_folds(const CentredLabels& labels, std::size_t instances) {
  const std::size_t cells = (labels.means.n_elem + 1) * instances;
  return std::clamp<std::size_t>(500'000 / cells, cells > 2'000'000 ? 3 : 5, 20);
}

/// What arrives at each row: the targets, and in a last row their mass.
struct Arrivals {
  /// From all labelled rows, at every row.
  arma::mat all;
  /// At each of CentredLabels::rows, from the other folds and centred on their means.
  arma::mat held_out;
};

class Spreading {
 public:
  Spreading(const RowGraph& graph, const Task& task, const CentredLabels& labels, double pull,
            const Context& context)
      : graph_(graph), labels_(labels), pull_(pull), context_(context) {
    const std::size_t width = labels.means.n_elem + 1;
    arrivals_ = {arma::mat(width, task.instances(), arma::fill::zeros),
                 arma::mat(width, labels.rows.size(), arma::fill::zeros)};
    if (labels.groups() < 2) {
      folds_ = {first_numbers(labels.rows.size())};
      return;
    }
    std::vector<Index> place_of(task.instances());
    for (Index place = 0; place < labels.rows.size(); ++place) {
      place_of[labels.rows[place]] = place;
    }
    const Folds folds(task, spreading_folds(labels, task.instances()), context, "spreading folds");
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      folds_.emplace_back();
      for (const Index at : folds.hidden(fold)) {
        folds_.back().push_back(place_of[folds.rows()[at]]);
      }
    }
  }

  Arrivals run() {
    for (std::size_t first = 0, end = 0; first < folds_.size(); first = end) {
      std::size_t height = 0;
      do {
        height += height_of(folds_[end++]);
      } while (end < folds_.size() &&
               (height + height_of(folds_[end])) * arrivals_.all.n_cols <= max_cells_a_solve);
      solve_together(std::span(folds_).subspan(first, end - first), height);
    }
    for (const std::vector<Index>& fold : folds_) {
      finish_held_out(fold);
    }
    return std::move(arrivals_);
  }

 private:
  /// A fold of fewer rows than labels is quicker solved row by row.
  std::size_t height_of(const std::vector<Index>& fold) const {
    return std::min<std::size_t>(fold.size(), arrivals_.all.n_rows);
  }

  arma::mat targets_of(const std::vector<Index>& fold) const {
    arma::mat targets(arrivals_.all.n_rows, fold.size(), arma::fill::ones);
    for (std::size_t i = 0; i < fold.size(); ++i) {
      std::copy_n(labels_.targets.colptr(fold[i]), labels_.targets.n_rows, targets.colptr(i));
    }
    return targets;
  }

  void solve_together(std::span<const std::vector<Index>> folds, std::size_t height) {
    const std::size_t width = arrivals_.all.n_rows;
    arma::mat sources(height, arrivals_.all.n_cols, arma::fill::zeros);
    std::size_t top = 0;
    for (const std::vector<Index>& fold : folds) {
      const arma::mat basis =
          fold.size() < width ? arma::mat(arma::eye(fold.size(), fold.size())) : targets_of(fold);
      for (std::size_t i = 0; i < fold.size(); ++i) {
        std::copy_n(basis.colptr(i), basis.n_rows, &sources.at(top, labels_.rows[fold[i]]));
      }
      top += basis.n_rows;
    }
    arma::mat solved = graph_.smooth(std::move(sources), pull_, context_);
    top = 0;
    for (const std::vector<Index>& fold : folds) {
      arma::mat own = folds.size() == 1 ? arma::mat() : solved.rows(top, top + height_of(fold) - 1);
      if (folds.size() == 1) {
        own.swap(solved);
      }
      top += own.n_rows;
      if (fold.size() < width) {
        own = multiply(targets_of(fold), own, context_);
      }
      arrivals_.all += own;
      for (const Index place : fold) {
        arrivals_.held_out.col(place) = own.col(labels_.rows[place]);
      }
    }
  }

  void finish_held_out(const std::vector<Index>& fold) {
    const std::size_t mass = labels_.means.n_elem;
    const auto others = static_cast<double>(labels_.rows.size() - fold.size());
    // The targets sum to 0, so the mean of the other folds follows from this one's sum.
    arma::vec lean = arma::sum(targets_of(fold), 1) / std::max(others, 1.0);
    lean[mass] = 0;
    for (const Index place : fold) {
      arma::vec arrived = arrivals_.held_out.unsafe_col(place);
      arrived = arrivals_.all.col(labels_.rows[place]) - arrived;
      arrived += arrived[mass] * lean;
    }
  }

  const RowGraph& graph_;
  const CentredLabels& labels_;
  double pull_;
  const Context& context_;
  /// Places in CentredLabels::rows.
  std::vector<std::vector<Index>> folds_;
  Arrivals arrivals_;
};

Arrivals arrivals_of(const RowGraph& graph, const Task& task, const CentredLabels& labels,
                     double pull, const Context& context) {
  const std::size_t mass = labels.means.n_elem;
  Arrivals arrivals = Spreading(graph, task, labels, pull, context).run();
  if (graph.has_negative_edges()) {
    const Arrivals plain = Spreading(graph.without_signs(), task, labels, pull, context).run();
    arrivals.all.row(mass) = plain.all.row(mass);
    arrivals.held_out.row(mass) = plain.held_out.row(mass);
  }
  check_mass(arrivals.all.row(mass));
  for (std::size_t place = 0; place < labels.rows.size(); ++place) {
    if (arrivals.held_out(mass, place) <= rounding_share * arrivals.all(mass, labels.rows[place])) {
      arrivals.held_out.col(place).zeros();
    }
  }
  return arrivals;
}

Scores spread_scores(const arma::mat& arrived, const arma::vec& means, double floor) {
  Scores scores{arma::mat(means.n_elem, arrived.n_cols, arma::fill::zeros)};
  for (Index row = 0; row < arrived.n_cols; ++row) {
    if (const double mass = arrived.at(means.n_elem, row); mass > 0) {
      scores.values.col(row) = means + arrived.col(row).head(means.n_elem) / (mass + floor);
    } else {
      scores.unreached.push_back(row);
    }
  }
  return scores;
}

class Spread : public Method {
 public:
  static Declaration declare() {
    return {"spread",
            "Spreads the labels along edges, and gives held-out scores at little extra cost.",
            {RowGraph::terms_parameter(),
             Parameter::number("pull", "auto",
                               "The lower, the further labels spread; auto is half the labelled "
                               "share of the rows, and at least 0.02.")
                 .above(0)
                 .or_auto()},
            {.takes_values = true}};
  }

  explicit Spread(const Settings& settings)
      : terms_(RowGraph::bind(settings, "terms")), pull_(settings.number_or_auto("pull")) {}

  bool holds_out() const override { return true; }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    const RowGraph graph(terms_, task, context);
    const std::vector<Index> labelled = task.labelled();
    const std::size_t label_count = task.labels.n_rows;
    Fit fit;
    if (!graph.has_edges() || labelled.empty()) {
      fit.scores = nothing_known(label_count, task.instances());
      fit.held_out = nothing_known(label_count, labelled.size());
      return fit;
    }
    const CentredLabels labels(task, labelled);
    const double share =
        static_cast<double>(labelled.size()) / static_cast<double>(task.instances());
    const double pull =
        pull_.value_or(std::clamp(pull_a_labelled_share * share, min_pull, max_pull));
    Arrivals arrivals = arrivals_of(graph, task, labels, pull, context);
    const double floor = mass_floor * arma::mean(arma::abs(arrivals.held_out.row(label_count)));

    std::vector<Index> order = first_numbers(labelled.size());
    std::ranges::sort(order, {}, [&](Index place) { return labels.rows[place]; });
    arrivals.held_out = columns_of(arrivals.held_out, order);
    fit.held_out = spread_scores(arrivals.held_out, labels.means, floor);
    arrivals.held_out.reset();
    fit.scores = spread_scores(arrivals.all, labels.means, floor);
    if (keep_state) {
      fit.state.put("graph", graph.remember(context))
          .put("arrived", std::move(arrivals.all))
          .put("means", arma::mat(labels.means))
          .put("pull", pull)
          .put("floor", floor);
    }
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    if (!state.has("graph")) {
      return nothing_known(fresh.labels.n_rows, fresh.instances());
    }
    const NewRowGraph graph(terms_, state.nested("graph"), fresh, context);
    const arma::vec means = arma::vectorise(state.matrix("means"));
    const arma::mat& stored = state.matrix("arrived");
    const arma::mat no_labels(means.n_elem + 1, fresh.instances(), arma::fill::zeros);
    const double pull = state.number("pull");
    arma::mat arrived = graph.smooth(stored, no_labels, pull, context);
    if (graph.has_negative_edges()) {
      arrived.tail_rows(1) =
          graph.without_signs().smooth(stored.tail_rows(1), no_labels.row(0), pull, context);
    }
    Scores scores = spread_scores(arrived, means, state.number("floor"));
    scores.evidence = graph.evidence();
    return scores;
  }

 private:
  std::vector<BoundTerm> terms_;
  std::optional<double> pull_;
};

}  // namespace
}  // namespace hgl::methods

HGL_PLUGIN("spread", hgl::methods::Spread)
