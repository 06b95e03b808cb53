// Gradient-boosted trees (Friedman 2001), grown by XGBoost. Each fold of the labelled groups is
// hidden from one model. The models grow until their loss on the hidden rows stops
// falling, and their margins are averaged. Scores are values in their own units, 2p − 1 for labels,
// and log-odds for classes, which a softmax can weight without blunting them.
//
//     method: {type: boosted, depth: 4}
#include <fmt/format.h>

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/training.hpp>

#include "link.hpp"
#include "xgboost.hpp"

namespace hgl::boosting {
namespace {

constexpr std::size_t rounds_a_check = 5;
// A model stops once steps that add up to this have gained nothing.
constexpr double patience = 2;
// A smaller share of the loss is not worth more trees.
constexpr double min_gain = 5e-4;
constexpr std::size_t many_rows = 20'000;
// The automatic rate grows with the root of the cells, since more cells make each step surer.
constexpr double min_rate = 0.1;
constexpr double max_rate = 0.3;
constexpr double cells_at_min_rate = 10'000;
// A lone model stops on one of this many parts.
constexpr std::size_t lone_parts = 8;

/// A model of the labelled rows outside one fold, and how it did on that fold as it grew.
struct FoldModel {
  std::string saved;
  /// Before any tree, and after each check.
  std::vector<double> losses;
  std::vector<arma::fmat> margins;
};

struct Growth {
  Booster::Options options;
  std::size_t rounds;
  std::size_t idle_rounds;
};

/// The check with the lowest loss, where a lower one must be clearly lower.
std::size_t best_check(const std::vector<double>& losses) {
  std::size_t best = 0;
  for (std::size_t check = 1; check < losses.size(); ++check) {
    best = losses[check] < (1 - min_gain) * losses[best] ? check : best;
  }
  return best;
}

/// All on one thread, since XGBoost keeps a model's margins by thread.
FoldModel grow_model(const Task& task, const Folds& folds, std::size_t fold, const Link& link,
                     const Growth& growth, const Context& context) {
  std::vector<Index> shown;
  std::ranges::set_difference(first_numbers(folds.rows().size()), folds.hidden(fold),
                              std::back_inserter(shown));
  const auto matrix_at = [&](std::vector<Index> places) {
    std::ranges::transform(places, places.begin(),
                           [&](Index place) { return folds.rows()[place]; });
    return matrix_of(task.views, places);
  };
  const std::array<Handle, 2> rows{matrix_at(shown), matrix_at(folds.hidden(fold))};
  const arma::mat wanted = link.wanted(columns_of(folds.labels(), shown));
  const arma::mat answers = link.wanted(columns_of(folds.labels(), folds.hidden(fold)));
  Booster booster(rows, link.outputs(), growth.options);
  FoldModel model;
  const auto judge = [&](arma::fmat margins) {
    const arma::mat expected = link.expected(arma::conv_to<arma::mat>::from(margins));
    double& loss = model.losses.emplace_back();
    for (std::size_t cell = 0; cell < expected.n_elem; ++cell) {
      loss += std::isnan(answers[cell]) ? 0 : link.loss(expected[cell], answers[cell]);
    }
    model.margins.push_back(std::move(margins));
  };
  judge(arma::fmat(arma::size(answers), arma::fill::zeros));
  arma::fmat margins(arma::size(wanted), arma::fill::zeros);
  arma::fmat slopes = margins;
  arma::fmat curvatures = margins;
  const auto last_round = [&] {
    return std::min(growth.rounds, rounds_a_check * best_check(model.losses) + growth.idle_rounds);
  };
  for (std::size_t round = 1; round <= last_round(); ++round) {
    context.check_cancelled();
    context.progress("boosting", round, 0);
    const arma::mat expected = link.expected(arma::conv_to<arma::mat>::from(margins));
    for (std::size_t cell = 0; cell < expected.n_elem; ++cell) {
      if (!std::isnan(wanted[cell])) {
        slopes[cell] = static_cast<float>(link.slope(expected[cell], wanted[cell]));
        curvatures[cell] = static_cast<float>(link.curvature(expected[cell]));
      }
    }
    booster.grow(rows[0], slopes, curvatures);
    margins = booster.margins(rows[0]);
    if (round % rounds_a_check == 0 || round == growth.rounds) {
      judge(booster.margins(rows[1]));
    }
  }
  model.saved = booster.save();
  return model;
}

bool has_features(const Task& task, Index row) {
  return std::ranges::any_of(task.views, [&](const View& view) {
    return view.features.dimensions() > 0 && view.weight > 0 && view.has(row);
  });
}

/// Column i of the margins belongs to rows[i].
Scores scores_at(const Task& task, const std::vector<Index>& rows, const Link& link,
                 arma::mat margins) {
  std::vector<Index> unreached = first_numbers(rows.size());
  std::erase_if(unreached, [&](Index i) { return has_features(task, rows[i]); });
  for (const Index i : unreached) {
    margins.col(i).zeros();
  }
  Scores scores = link.scores(margins);
  scores.unreached = std::move(unreached);
  return scores;
}

/// It takes features, and two labelled groups to hide from each other.
bool can_learn(const Task& task, const std::vector<Index>& labelled) {
  const auto group = [&](Index row) { return task.groups.empty() ? row : task.groups[row]; };
  return std::ranges::any_of(labelled, [&](Index row) { return has_features(task, row); }) &&
         std::ranges::any_of(labelled, [&](Index row) { return group(row) != group(labelled[0]); });
}

class Boosted : public Method {
 public:
  static Declaration declare() {
    return {"boosted",
            "Gradient-boosted trees, which stop growing when held-out rows gain no more.",
            {Parameter::integer("rounds", 1000, "The most trees for each label.").at_least(1),
             Parameter::number("rate", "auto",
                               "The share of its step that each tree takes; auto is 0.1, and up to "
                               "0.3 for many rows.")
                 .above(0)
                 .at_most(1)
                 .or_auto(),
             Parameter::integer("depth", 6, "The most cuts on the way to a leaf.")
                 .at_least(1)
                 .at_most(20),
             Parameter::integer("leaf", 10, "The fewest rows in a leaf; sure ones count for less.")
                 .at_least(1),
             Parameter::integer("folds", "auto",
                                "How many models to average; auto is 5, and down to 2 for many "
                                "rows. With 1 there are no held-out scores.")
                 .at_least(1)
                 .at_most(100)
                 .or_auto()},
            {.takes_values = true, .needs_features = true, .gives_probabilities = true}};
  }

  explicit Boosted(const Settings& settings)
      : rounds_(settings.integer("rounds")),
        folds_(settings.number_or_auto("folds")),
        rate_(settings.number_or_auto("rate")),
        options_{{"max_depth", std::to_string(settings.integer("depth"))},
                 {"min_child_weight", std::to_string(settings.integer("leaf"))},
                 {"lambda", "10"},
                 {"subsample", "0.8"},
                 {"colsample_bynode", "0.5"}} {}

  bool holds_out() const override { return folds_ != 1; }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    const std::vector<Index> labelled = task.labelled();
    const Link link(columns_of(task.labels, labelled), task.kind());
    arma::mat hidden(link.outputs(), labelled.size(), arma::fill::zeros);
    State state = link.to_state();
    state.put("models", can_learn(task, labelled) && !task.targets().has_only_positives()
                            ? grow(task, link, hidden, context)
                            : std::vector<std::string>());
    Fit fit{predict(state, task, context)};
    if (holds_out()) {
      fit.held_out = scores_at(task, labelled, link, std::move(hidden));
    }
    fit.state = keep_state ? std::move(state) : State();
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    const Link link(state, fresh.kind());
    const std::vector<std::string>& models = state.texts("models");
    const std::vector<Index> rows = first_numbers(fresh.instances());
    std::vector<arma::fmat> each(rows.empty() ? 0 : models.size());
    context.parallel_for(each.size(), [&](std::size_t i) {
      each[i] = Booster(models[i], link.outputs()).margins(matrix_of(fresh.views, rows));
    });
    arma::mat margins(link.outputs(), rows.size(), arma::fill::zeros);
    for (const arma::fmat& own : each) {
      if (arma::size(own) != arma::size(margins)) {
        throw InputError("the parts of the model do not fit together");
      }
      margins += arma::conv_to<arma::mat>::from(own) / static_cast<double>(each.size());
    }
    return scores_at(fresh, rows, link, std::move(margins));
  }

 private:
  /// The models at their best round, at which `hidden` gets the held-out margins. None if no tree
  /// helps.
  std::vector<std::string> grow(const Task& task, const Link& link, arma::mat& hidden,
                                const Context& context) const {
    const bool is_large = hidden.n_cols > many_rows;
    const auto count = static_cast<std::size_t>(folds_.value_or(
        std::clamp(150'000.0 / static_cast<double>(hidden.n_cols + many_rows), 2.0, 5.0)));
    const double rate = rate_.value_or(
        std::clamp(min_rate * std::sqrt(static_cast<double>(hidden.n_elem) / cells_at_min_rate),
                   min_rate, max_rate));
    const auto idle_checks = static_cast<std::size_t>(std::ceil(patience / rate / rounds_a_check));
    const Folds folds(task, count == 1 ? lone_parts : count, context, "boosting folds");
    std::vector<FoldModel> models(std::min(count, folds.size()));
    context.parallel_for(models.size(), [&](std::size_t fold) {
      Booster::Options options = options_;
      options.emplace_back("eta", fmt::format("{}", rate));
      options.emplace_back("max_bin", is_large ? "128" : "64");
      options.emplace_back("seed", std::to_string(context.random("boosted", fold)() % 1'000'000));
      models[fold] = grow_model(task, folds, fold, link,
                                {options, rounds_, idle_checks * rounds_a_check}, context);
    });
    // One round for all, as a model's own best would flatter its fold.
    std::vector<double> losses(models.front().losses.size());
    for (const FoldModel& model : models) {
      losses.resize(std::min(losses.size(), model.losses.size()));
      std::ranges::transform(losses, model.losses, losses.begin(), std::plus());
    }
    const std::size_t best = best_check(losses);
    std::vector<std::string> saved(best > 0 ? models.size() : 0);
    context.parallel_for(saved.size(), [&](std::size_t fold) {
      hidden.cols(arma::conv_to<arma::uvec>::from(folds.hidden(fold))) =
          arma::conv_to<arma::mat>::from(models[fold].margins[best]);
      saved[fold] = Booster(models[fold].saved, link.outputs())
                        .save(std::min(rounds_, best * rounds_a_check));
    });
    return saved;
  }

  std::size_t rounds_;
  std::optional<double> folds_;
  std::optional<double> rate_;
  Booster::Options options_;
};

}  // namespace
}  // namespace hgl::boosting

HGL_PLUGIN("boosted", hgl::boosting::Boosted)
