#include "search.hpp"

#include <array>
#include <hgl/sampling.hpp>
#include <set>

namespace hgl::kernels {
namespace {

constexpr std::size_t max_search_rows = 800;
constexpr std::size_t max_search_labels = 48;
constexpr std::array widths{0.04, 0.12, 0.35, 1.0, 3.0};
constexpr std::array ridges{0.006, 0.035, 0.2, 1.2, 6.0};
constexpr int first_width = 3;
constexpr int first_ridge = 2;
// What a change must gain in merit, times the root of the rows, so that luck moves little.
constexpr double scaling_margin = 0.15;
constexpr double kernel_margin = 0.03;
constexpr double handful_of_cells = 60;
// Held-out scores under this share of the targets are rounding, which follows a row's own label.
constexpr double rounding_share = 1e-4;

CentredLabels search_sample(const std::vector<Index>& present, const Task& task,
                            const Context& context) {
  std::mt19937_64 random = context.random("kernel search");
  std::vector<Index> rows = shuffled(labelled_among(present, task), random);
  rows.resize(std::min(rows.size(), max_search_rows));
  CentredLabels sample(task, std::move(rows));
  if (sample.targets.n_rows > max_search_labels) {
    // Random sums of the labels have nearly the same cosines.
    arma::fmat signs(max_search_labels, sample.targets.n_rows);
    signs.imbue([&] { return random() % 2 == 0 ? 1.0F : -1.0F; });
    sample.targets = signs * sample.targets;
  }
  return sample;
}

double margin_for(const CentredLabels& sample, double margin) {
  return margin / std::sqrt(static_cast<double>(sample.rows.size()));
}

/// On a handful of cells the merits are all luck, and a wrong scaling spoils every graph.
double scaling_margin_for(const CentredLabels& sample) {
  const auto cells = static_cast<double>(sample.targets.n_elem);
  return margin_for(sample, scaling_margin) * (1 + std::pow(handful_of_cells / cells, 2));
}

/// Leave-one-out on one version of the sample's features.
class Trials {
 public:
  Trials(const Features& features, double unit, const CentredLabels& sample, const Context& context)
      : sample_(sample),
        context_(context),
        distances_(Centres(features, unit)
                       .distances(features, first_numbers(features.instances()), context)) {}

  /// A relative ridge is measured against the kernel's own variance, so it suits any width.
  Choice run(double width, double ridge, bool is_relative) const {
    arma::fmat kernel = distances_;
    to_kernel(kernel, width);
    if (is_relative) {
      ridge *= std::max(1.0 - arma::mean(arma::mean(kernel)), 0.05);
    }
    const arma::fmat scores = regress_exactly(std::move(kernel), ridge, sample_, context_).held_out;
    const float length = arma::norm(scores, "fro");
    const float target_length = arma::norm(sample_.targets, "fro");
    if (length <= rounding_share * target_length) {
      return {width, ridge, 0};
    }
    return {width, ridge,
            arma::dot(scores, sample_.targets) / static_cast<double>(length * target_length)};
  }

 private:
  const CentredLabels& sample_;
  const Context& context_;
  arma::fmat distances_;
};

/// The sample's rows, then enough others to fit a transform on.
std::vector<Index> with_others(std::vector<Index> places, std::size_t all, const Context& context) {
  constexpr std::size_t others = 500;
  const std::set<Index> taken(places.begin(), places.end());
  for (const Index place : shuffled_start(all, std::min(all, others), context.random("scaling"))) {
    if (!taken.contains(place)) {
      places.push_back(place);
    }
  }
  return places;
}

}  // namespace

Parameter scalings_parameter() {
  return Parameter::components("scalings", Kind::transform,
                               "Transforms to choose one from, by leave-one-out; the first wins "
                               "unless another is clearly better.");
}

Scalings scalings_of(const Settings& settings) {
  Scalings scalings;
  if (settings.has("scalings")) {
    for (const Value& description : settings["scalings"].items()) {
      scalings.push_back(settings.create<Transform>(description));
      if (scalings.back()->uses_labels()) {
        settings.reject(
            "scalings",
            scalings.back()->type() + " learns from the labels, so leave-one-out cannot judge it");
      }
    }
  }
  return scalings;
}

std::vector<Index> labelled_among(const std::vector<Index>& present, const Task& task) {
  std::vector<Index> both;
  std::ranges::set_intersection(present, task.labelled(), std::back_inserter(both));
  return both;
}

std::vector<Index> places_in(const std::vector<Index>& present, std::span<const Index> rows) {
  std::vector<Index> places;
  for (const Index row : rows) {
    places.push_back(static_cast<Index>(std::ranges::lower_bound(present, row) - present.begin()));
  }
  return places;
}

Scaled choose_scaling(const Scalings& scalings, const Features& features,
                      const std::vector<Index>& present, const Task& task, const Context& context) {
  const CentredLabels sample = search_sample(present, task, context);
  const Features some =
      features.select(with_others(places_in(present, sample.rows), present.size(), context));
  const Context quiet = context.fork(context.seed());
  std::set<Fingerprint> seen;
  std::size_t best = 0;
  double best_merit = 0;
  double bar = -1;
  for (std::size_t i = 0; i < std::max<std::size_t>(scalings.size(), 1) && sample.groups() > 1;
       ++i) {
    const Features scaled =
        scalings.empty() ? some
                         : scalings[i]->apply(scalings[i]->fit(some, {}, quiet), some, quiet);
    const double unit = typical_squared_distance(scaled, context);
    if (unit <= 0 || !seen.insert(scaled.fingerprint()).second) {
      continue;
    }
    const Trials trials(scaled.select(first_numbers(sample.rows.size())), unit, sample, context);
    const double merit =
        std::max(trials.run(1.5, 0.5, true).merit, trials.run(0.35, 0.2, true).merit);
    if (merit > bar) {
      best = i;
      best_merit = merit;
      bar = merit + (seen.size() == 1 ? scaling_margin_for(sample) : 0);
    }
  }
  if (scalings.empty()) {
    return {{}, features, best_merit};
  }
  State state;
  state.put_indices("choice", std::vector{static_cast<Index>(best)})
      .put("transform", scalings[best]->fit(features, {}, context));
  return {state, apply_scaling(scalings, state, features, context), best_merit};
}

Features apply_scaling(const Scalings& scalings, const State& state, const Features& features,
                       const Context& context) {
  if (!state.has("choice")) {
    return features;
  }
  const Transform& chosen = *scalings[state.indices("choice", scalings.size()).at(0)];
  return chosen.apply(state.nested("transform"), features, context);
}

Choice choose_kernel(std::optional<double> width, std::optional<double> ridge,
                     const Features& features, double unit, const std::vector<Index>& present,
                     const Task& task, const Context& context) {
  const CentredLabels sample = search_sample(present, task, context);
  const Trials trials(features.select(places_in(present, sample.rows)), unit, sample, context);
  using Place = std::pair<int, int>;
  const auto run = [&](Place place) {
    return trials.run(width.value_or(widths[place.first]), ridge.value_or(ridges[place.second]),
                      !ridge);
  };
  Place here{first_width, first_ridge};
  Choice best = run(here);
  std::set<Place> tried{here};
  // Goes on in one direction for as long as that pays.
  const auto climb = [&](int wider, int stiffer) {
    const Place from = here;
    for (Place next{here.first + wider, here.second + stiffer};
         next.first >= 0 && next.first < std::ssize(widths) && next.second >= 0 &&
         next.second < std::ssize(ridges) && tried.insert(next).second;
         next = {here.first + wider, here.second + stiffer}) {
      const Choice there = run(next);
      if (there.merit <= best.merit + margin_for(sample, kernel_margin)) {
        break;
      }
      best = there;
      here = next;
    }
    return here != from;
  };
  for (bool moved = true; moved;) {
    moved = !ridge && (climb(0, 1) || climb(0, -1));
    moved = (!width && (climb(-1, 0) || climb(1, 0))) || moved;
  }
  return best;
}

}  // namespace hgl::kernels
