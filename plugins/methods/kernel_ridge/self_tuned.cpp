#include "self_tuned.hpp"

#include <hgl/sampling.hpp>

namespace hgl::kernels {
namespace {

constexpr std::size_t max_rows_as_centres = 5000;
constexpr double min_rank = 500;
constexpr double multiplications_a_dimension = 1.5e8;

std::vector<Index> all_but(std::size_t count, const std::vector<Index>& sorted) {
  std::vector<Index> others;
  std::ranges::set_difference(first_numbers(count), sorted, std::back_inserter(others));
  return others;
}

/// From scores of the present rows alone.
Scores with_absent_rows(arma::mat values, const std::vector<Index>& present, std::size_t count) {
  if (present.size() == count) {
    return {std::move(values)};
  }
  Scores scores{arma::mat(values.n_rows, count, arma::fill::zeros), all_but(count, present)};
  for (std::size_t i = 0; i < present.size(); ++i) {
    scores.values.col(present[i]) = values.col(i);
  }
  return scores;
}

void place_columns(const arma::fmat& centred, const arma::vec& means,
                   const std::vector<Index>& places, arma::mat& scores) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::transform(means.begin(), means.end(), centred.colptr(i), scores.colptr(places[i]),
                   std::plus<>());
  }
}

/// The features that labelled rows have. A row whose features are all new is equally unlike each of
/// them, as when its hyperedges hold no labelled row, so there is nothing to predict it from.
class SeenFeatures {
 public:
  /// `places` says where the labelled rows stand in `features`.
  SeenFeatures(const Features& features, const std::vector<Index>& places,
               const CentredLabels& labels)
      : groups_(features.dimensions(), arma::fill::zeros) {
    std::vector<std::size_t> last(groups_.n_elem, labels.groups());
    for (std::size_t group = 0; group < labels.groups(); ++group) {
      for (std::size_t i = labels.starts[group]; i < labels.starts[group + 1]; ++i) {
        features.for_each(places[i], [&](std::size_t feature, double) {
          groups_[feature] += std::exchange(last[feature], group) != group ? 1 : 0;
        });
      }
    }
  }
  explicit SeenFeatures(const arma::mat& groups) : groups_(arma::vectorise(groups)) {}

  /// For each feature, how many labelled groups have it.
  const arma::vec& groups() const { return groups_; }

  /// Abstains on those of `rows` that have features, and none that over `own_groups` groups have.
  /// Row i is column places[i] of `features`, and column rows[i] of `scores`.
  void abstain(const Features& features, const std::vector<Index>& places,
               const std::vector<Index>& rows, double own_groups, Scores& scores) const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      double groups = -1;
      features.for_each(places[i], [&](std::size_t feature, double) {
        groups = std::max(groups, groups_(feature));
      });
      if (groups >= 0 && groups <= own_groups) {
        scores.values.col(rows[i]).zeros();
        scores.unreached.push_back(rows[i]);
      }
    }
    std::ranges::sort(scores.unreached);
  }

 private:
  arma::vec groups_;
};

Features joined_rows(const Task& task, const arma::vec& fill, const std::vector<Index>& present) {
  if (task.views.size() == 1) {
    // The kernel is blind to the weight of a lone view, so it is left out.
    const View& view = task.views[0];
    if (view.missing.size() + present.size() == task.instances()) {
      return view.features.select(present);
    }
    const std::vector<View> unweighted{{view.name, view.features, view.missing}};
    return join_views(unweighted, fill);
  }
  if (present.size() == task.instances()) {
    return join_views(task.views, fill);
  }
  std::vector<View> views;
  for (const View& view : task.views) {
    views.push_back({view.name, view.features.select(present), {}, view.weight});
  }
  return join_views(views, fill);
}

}  // namespace

SelfTuned::SelfTuned(const Settings& settings)
    : width_(settings.number_or_auto("width")),
      ridge_(settings.number_or_auto("ridge")),
      rank_(settings.number_or_auto("rank")),
      scalings_(scalings_of(settings)),
      abstains_(settings.has("abstain") && settings.flag("abstain")) {}

std::vector<Index> SelfTuned::present_in(const Task& task) const {
  std::vector<Index> present = first_numbers(task.instances());
  for (const View& view : task.views) {
    std::erase_if(present, [&](Index row) { return abstains_ && !view.has(row); });
  }
  return present;
}

std::size_t SelfTuned::rank_for(std::size_t rows, std::size_t dimensions) const {
  // A function of few features needs few centres.
  const double multiplications =
      multiplications_a_dimension * std::clamp(static_cast<double>(dimensions), 100.0, 600.0);
  const double affordable = std::sqrt(multiplications / static_cast<double>(rows));
  const double automatic =
      rows <= max_rows_as_centres ? static_cast<double>(rows) : std::max(min_rank, affordable);
  return std::min(rows, static_cast<std::size_t>(rank_.value_or(automatic)));
}

Fit SelfTuned::fit(const Task& task, bool keep_state, const Context& context) const {
  const std::vector<Index> labelled = task.labelled();
  const std::vector<Index> present = present_in(task);
  const std::vector<Index> training = labelled_among(present, task);
  const CentredLabels labels(task, training);
  const arma::vec fill = abstains_ ? arma::vec() : view_means(task.views);
  const Features joined = joined_rows(task, fill, present);
  Scaled scaled{{}, joined};
  const bool has_features = scaled.features.dimensions() > 0 && !training.empty();
  if (has_features && !scalings_.empty()) {
    scaled = choose_scaling(scalings_, scaled.features, present, task, context);
  }
  const Features& features = scaled.features;
  const double unit = has_features ? typical_squared_distance(features, context) : 0;
  Fit fit;
  if (unit <= 0) {
    const std::size_t count = task.labels.n_rows;
    fit.scores = abstains_ ? nothing_known(count, task.instances())
                           : Scores{arma::repmat(labels.means, 1, task.instances())};
    fit.held_out = abstains_ ? nothing_known(count, labelled.size())
                             : Scores{arma::repmat(labels.means, 1, labelled.size())};
    fit.state.put("means", arma::mat(labels.means));
    return fit;
  }

  const Choice choice = choose_kernel(width_, ridge_, features, unit, present, task, context);
  const std::vector<Index> places = places_in(present, labels.rows);
  std::vector<Index> chosen = places;
  if (const std::size_t rank = rank_for(places.size(), features.dimensions());
      rank < places.size()) {
    std::mt19937_64 random = context.random("nystrom");
    chosen = shuffled(std::move(chosen), random);
    chosen.resize(rank);
  }
  const Centres centres(features.select(chosen), unit);
  const Regression regression =
      chosen.size() == places.size()
          ? regress_exactly(centres.kernel(features, places, choice.width, context), choice.ridge,
                            labels, context)
          : regress_on_centres(centres, choice.width, choice.ridge, features, places, labels,
                               context);

  arma::mat values(labels.means.n_elem, present.size(), arma::fill::none);
  place_columns(regression.fitted, labels.means, places, values);
  centres.expand(regression.coefficients, labels.means, choice.width, features,
                 all_but(present.size(), places_in(present, training)), values, context);
  fit.scores = with_absent_rows(std::move(values), present, task.instances());
  arma::mat hidden(labels.means.n_elem, training.size(), arma::fill::none);
  place_columns(regression.held_out, labels.means, places_in(training, labels.rows), hidden);
  fit.held_out =
      with_absent_rows(std::move(hidden), places_in(labelled, training), labelled.size());
  if (abstains_) {
    const SeenFeatures seen(joined, places, labels);
    seen.abstain(joined, first_numbers(present.size()), present, 0, fit.scores);
    seen.abstain(joined, places, places_in(labelled, labels.rows), 1, *fit.held_out);
    fit.state.put("seen", arma::mat(seen.groups()));
  }

  Value chose =
      Value::map({{"width", choice.width}, {"ridge", choice.ridge}, {"merit", choice.merit}});
  if (scaled.state.has("choice")) {
    chose.set("scaling", scaled.state.indices("choice", scalings_.size()).at(0));
  }
  fit.results.set("kernel", chose);
  if (keep_state) {
    fit.state.put("means", arma::mat(labels.means))
        .put("fill", arma::mat(fill))
        .put("scaling", scaled.state)
        .put("centres", centres.features())
        .put("unit", unit)
        .put("width", choice.width)
        .put("coefficients", arma::conv_to<arma::mat>::from(regression.coefficients));
  }
  return fit;
}

Scores SelfTuned::predict(const State& state, const Task& fresh, const Context& context) const {
  const arma::vec means = arma::vectorise(state.matrix("means"));
  const std::vector<Index> present = present_in(fresh);
  if (!state.has("centres") || present.empty()) {
    return abstains_ ? nothing_known(means.n_elem, fresh.instances())
                     : Scores{arma::repmat(means, 1, fresh.instances())};
  }
  const Features joined = joined_rows(fresh, arma::vectorise(state.matrix("fill")), present);
  const Features features = apply_scaling(scalings_, state.nested("scaling"), joined, context);
  const Features& centres = state.features("centres");
  const arma::mat& coefficients = state.matrix("coefficients");
  if (centres.dimensions() != features.dimensions() ||
      arma::size(coefficients) != arma::size(means.n_elem, centres.instances())) {
    throw InputError("the parts of the model do not fit together");
  }
  arma::mat values = expand_to_new_rows(coefficients, centres, state.number("unit"),
                                        state.number("width"), features, context);
  values.each_col() += means;
  Scores scores = with_absent_rows(std::move(values), present, fresh.instances());
  if (state.has("seen")) {
    SeenFeatures(state.matrix("seen"))
        .abstain(joined, first_numbers(present.size()), present, 0, scores);
  }
  return scores;
}

}  // namespace hgl::kernels
