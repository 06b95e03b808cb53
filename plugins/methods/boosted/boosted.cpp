// Gradient-boosted trees (Friedman 2001), grown by XGBoost. Each fold of the labelled groups is
// hidden from one model. The models grow side by side until their loss on the hidden rows stops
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
constexpr std::size_t patience = 20;
// A smaller share of the loss is not worth more trees.
constexpr double min_gain = 5e-4;
constexpr std::size_t many_rows = 20'000;
// A lone model stops on one of this many parts.
constexpr std::size_t lone_parts = 8;

/// A model that learns from the labelled rows outside one fold.
class FoldModel {
 public:
  FoldModel(const Task& task, const Folds& folds, std::size_t fold, const Link& link,
            const Booster::Options& options)
      : link_(link),
        hidden_(folds.hidden(fold)),
        wanted_(link.wanted(folds.labels())),
        answers_(columns_of(wanted_, hidden_)),
        rows_(matrix_of(task.views, folds.rows())),
        booster_(rows_, link.outputs(), options),
        margins_(arma::size(wanted_), arma::fill::zeros) {
    for (const Index place : hidden_) {
      wanted_.col(place).fill(arma::datum::nan);
    }
  }

  void grow() {
    const arma::mat expected = link_.expected(margins_);
    arma::fmat slopes(arma::size(expected), arma::fill::zeros);
    arma::fmat curvatures = slopes;
    for (std::size_t cell = 0; cell < expected.n_elem; ++cell) {
      if (!std::isnan(wanted_[cell])) {
        slopes[cell] = static_cast<float>(link_.slope(expected[cell], wanted_[cell]));
        curvatures[cell] = static_cast<float>(link_.curvature(expected[cell]));
      }
    }
    booster_.grow(rows_, slopes, curvatures);
    margins_ = arma::conv_to<arma::mat>::from(booster_.margins(rows_));
  }

  double hidden_loss() const {
    const arma::mat expected = link_.expected(columns_of(margins_, hidden_));
    double sum = 0;
    for (std::size_t cell = 0; cell < expected.n_elem; ++cell) {
      sum += std::isnan(answers_[cell]) ? 0 : link_.loss(expected[cell], answers_[cell]);
    }
    return sum;
  }

  void put_hidden(arma::mat& margins) const {
    for (const Index place : hidden_) {
      margins.col(place) = margins_.col(place);
    }
  }
  const Booster& booster() const { return booster_; }

 private:
  const Link& link_;
  std::vector<Index> hidden_;
  arma::mat wanted_;
  arma::mat answers_;
  Handle rows_;
  Booster booster_;
  arma::mat margins_;
};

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
             Parameter::number("rate", 0.1, "The share of its step that each tree takes.")
                 .above(0)
                 .at_most(1),
             Parameter::integer("depth", 6, "The most cuts on the way to a leaf.")
                 .at_least(1)
                 .at_most(20),
             Parameter::integer("leaf", 10, "The fewest rows in a leaf; sure ones count for less.")
                 .at_least(1),
             Parameter::integer("folds", "auto",
                                "How many models to average; auto is 5, or 3 past 20,000 labelled "
                                "rows. With 1 there are no held-out scores.")
                 .at_least(1)
                 .at_most(100)
                 .or_auto()},
            {.takes_values = true, .needs_features = true, .gives_probabilities = true}};
  }

  explicit Boosted(const Settings& settings)
      : rounds_(settings.integer("rounds")),
        folds_(settings.number_or_auto("folds")),
        options_{{"eta", fmt::format("{}", settings.number("rate"))},
                 {"max_depth", std::to_string(settings.integer("depth"))},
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
    const auto count = static_cast<std::size_t>(folds_.value_or(is_large ? 3 : 5));
    const Folds folds(task, count == 1 ? lone_parts : count, context, "boosting folds");
    std::vector<std::optional<FoldModel>> models(std::min(count, folds.size()));
    context.parallel_for(models.size(), [&](std::size_t fold) {
      Booster::Options options = options_;
      options.emplace_back("max_bin", is_large ? "256" : "64");
      options.emplace_back("seed", std::to_string(context.random("boosted", fold)() % 1'000'000));
      models[fold].emplace(task, folds, fold, link, options);
    });
    const auto hidden_loss = [&] {
      return std::accumulate(models.begin(), models.end(), 0.0, [](double sum, const auto& model) {
        return sum + model->hidden_loss();
      });
    };
    double lowest = hidden_loss();
    std::size_t best = 0;
    for (std::size_t round = 0; round < std::min(rounds_, best + patience);) {
      context.check_cancelled();
      context.progress("boosting", round, 0);
      const std::size_t more = std::min(rounds_a_check, rounds_ - round);
      context.parallel_for(models.size(), [&](std::size_t fold) {
        for (std::size_t i = 0; i < more; ++i) {
          models[fold]->grow();
        }
      });
      round += more;
      if (const double loss = hidden_loss(); loss < (1 - min_gain) * lowest) {
        lowest = loss;
        best = round;
        std::ranges::for_each(models, [&](const auto& model) { model->put_hidden(hidden); });
      }
    }
    std::vector<std::string> saved(best > 0 ? models.size() : 0);
    context.parallel_for(saved.size(),
                         [&](std::size_t i) { saved[i] = models[i]->booster().save(best); });
    return saved;
  }

  std::size_t rounds_;
  std::optional<double> folds_;
  Booster::Options options_;
};

}  // namespace
}  // namespace hgl::boosting

HGL_PLUGIN("boosted", hgl::boosting::Boosted)
