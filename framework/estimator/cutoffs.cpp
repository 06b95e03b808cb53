// Cut-offs that the user sets, conformal sets, and the rule of a decision in words. A sensitivity
// and a coverage are both ranks among the scores that positives got while they were held out.
#include <fmt/format.h>

#include "estimator/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

const Value* setting_of(const Spec& spec, const char* key) {
  const Value* given = spec.tree().find(key);
  return given != nullptr && !given->is_null() ? given : nullptr;
}

std::vector<std::string> fitted_names(const State& state) {
  const std::vector<std::string>& all = state.texts("labels");
  std::vector<std::string> names;
  for (const Index label : state.indices("fitted labels", all.size())) {
    names.push_back(all[label]);
  }
  return names;
}

std::optional<Index> stored_positive(const State& state, std::size_t labels) {
  for (Index label = 0; state.has("positive") && label < labels; ++label) {
    if (state.number("positive") == label) {
      return label;
    }
  }
  return labels == 1 ? std::optional<Index>(0) : std::nullopt;
}

bool has_probabilities(const Plan& plan) {
  return plan.calibration || plan.method->traits().gives_probabilities;
}

const State& stored_ranks(const State& state, const Value& asked) {
  if (!state.has("ranks")) {
    throw InputError(asked.location(),
                     "this model keeps no held-out scores; fit it again with this setting");
  }
  return state.nested("ranks");
}

/// What a new positive reaches with this chance; nothing if there are too few to tell. The rows of
/// a group err together, so it is the groups that pay for the unseen one.
std::optional<double> reached_by(const arma::vec& sorted, double groups, double chance) {
  const auto count = static_cast<double>(sorted.n_elem);
  const double place = count - chance * count * (groups + 1) / std::max(groups, 1.0) + 1e-9;
  if (sorted.empty() || place < 0) {
    return std::nullopt;
  }
  const auto below = std::min<std::size_t>(static_cast<std::size_t>(place), sorted.n_elem - 1);
  return std::lerp(sorted[below], sorted[std::min<std::size_t>(below + 1, sorted.n_elem - 1)],
                   std::max(place - static_cast<double>(below) - 1e-9, 0.0));
}

double positives_needed(double chance) { return std::ceil(chance / (1 - chance) - 1e-9); }

struct Cutoff {
  Index label;
  double least;
  std::optional<double> sensitivity = {};
};

/// The labels that a number, or a map from names to numbers, is meant for.
std::vector<Cutoff> named_cutoffs(const Value& given, const State& state) {
  const Task task{.label_names = fitted_names(state)};
  std::vector<Cutoff> cutoffs;
  if (given.is_map()) {
    for (const auto& [name, number] : given.entries()) {
      cutoffs.push_back(
          {static_cast<Index>(task.label_index(name, number.location())), number.number()});
    }
  } else if (state.number("multiclass") == 0) {
    for (Index label = 0; label < task.label_names.size(); ++label) {
      cutoffs.push_back({label, given.number()});
    }
  } else if (const std::optional<Index> positive =
                 stored_positive(state, task.label_names.size())) {
    cutoffs.push_back({*positive, given.number()});
  } else {
    throw InputError(given.location(),
                     fmt::format("say which class it is for, as in {}={}",
                                 printable(task.label_names.back()), given.text()));
  }
  return cutoffs;
}

std::vector<Cutoff> cutoffs_of(const Spec& spec, const State& state) {
  const Value* threshold = setting_of(spec, "threshold");
  const Value* sensitivity = setting_of(spec, "sensitivity");
  const Value* given = threshold != nullptr ? threshold : sensitivity;
  if (given == nullptr) {
    return {};
  }
  if (state.has("scale")) {
    throw InputError(given->location(),
                     "a cut-off is for labels and classes, and these are values");
  }
  std::vector<Cutoff> cutoffs = named_cutoffs(*given, state);
  if (threshold != nullptr) {
    const Plan plan = spec.plan();
    if (!has_probabilities(plan) || (plan.decision && plan.decision->type() == seeds_decision)) {
      throw InputError(given->location(),
                       "a threshold is a probability, and there are none here; set a sensitivity, "
                       "or give the spec a `calibration` and some known negatives");
    }
    return cutoffs;
  }
  for (Cutoff& cutoff : cutoffs) {
    const State& own = stored_ranks(state, *given).nested(std::to_string(cutoff.label));
    const std::optional<double> least =
        reached_by(arma::vectorise(own.matrix("scores")), own.number("groups"), cutoff.least);
    if (!least) {
      throw InputError(
          given->location(),
          fmt::format("a sensitivity of {} needs {} positives of different groups, and {} has {}; "
                      "lower it, or name the labels that it is for, as in NAME={}",
                      cutoff.least, positives_needed(cutoff.least),
                      in_quotes(fitted_names(state)[cutoff.label]), own.number("groups"),
                      cutoff.least));
    }
    cutoff = {cutoff.label, *least, cutoff.least};
  }
  return cutoffs;
}

/// The first class that reaches its cut-off, or else the best of those that have none.
void cut_classes(const std::vector<Cutoff>& cutoffs, arma::vec measures, unsigned char* chosen) {
  const auto reached = std::ranges::find_if(
      cutoffs, [&](const Cutoff& cutoff) { return measures[cutoff.label] >= cutoff.least; });
  for (const Cutoff& cutoff : cutoffs) {
    measures[cutoff.label] = -arma::datum::inf;
  }
  std::fill_n(chosen, measures.n_elem, 0);
  if (reached != cutoffs.end() || cutoffs.size() < measures.n_elem) {
    chosen[reached != cutoffs.end() ? reached->label : measures.index_max()] = 1;
  }
}

arma::uchar_mat conformal_sets(const arma::mat& measures, const State& ranks, double coverage,
                               const Context& context) {
  std::vector<double> all;
  for (std::size_t label = 0; label < measures.n_rows; ++label) {
    std::ranges::copy(ranks.nested(std::to_string(label)).matrix("scores"),
                      std::back_inserter(all));
  }
  std::ranges::sort(all);
  const std::optional<double> least = reached_by(arma::vec(all), ranks.number("groups"), coverage);
  if (!least) {
    context.warn(fmt::format(
        "the sets rule nothing out: a coverage of {} needs {} labelled rows of different groups",
        coverage, positives_needed(coverage)));
  }
  return arma::conv_to<arma::uchar_mat>::from(measures >= least.value_or(-arma::datum::inf));
}

/// From the figures that the decision reports, which it has on the scale of the scores.
std::string decision_words(const Spec& spec, const State& state, const Value& results) {
  const Plan plan = spec.plan();
  const Decision& decision = plan.decision->suited_to(state.number("multiclass") != 0);
  const bool in_chances =
      !plan.calibration && has_probabilities(plan) && decision.type() != seeds_decision;
  const auto above = [&](double score) {
    return in_chances ? fmt::format("probability is above {:.3g}", (1 + score) / 2)
                      : fmt::format("score is above {:.3g}", score);
  };
  const Value learned = results.find("decision") != nullptr ? results.at("decision") : Value();
  const auto figure = [&](const char* key) {
    const Value* found = learned.find(key);
    return found != nullptr && found->is_scalar() ? parse_number(found->text()) : std::nullopt;
  };
  const std::vector<std::string> names = fitted_names(state);
  if (decision.type() == "top" || learned.find("rule") != nullptr) {
    return fmt::format("each row gets the {} with the highest {}",
                       state.number("multiclass") != 0 ? "class" : "label",
                       has_probabilities(plan) ? "probability" : "score");
  }
  if (figure("slope")) {
    return fmt::format(
        "each row gets its best label{}, and each other whose score is above {} + {:.3g} × the "
        "best",
        figure("floor") ? " if that one's " + above(*figure("floor")) : "",
        figure("threshold") ? fmt::format("{:.3g}", *figure("threshold"))
                            : "a threshold of its own",
        *figure("slope"));
  }
  if (decision.type() == "sign" || figure("threshold")) {
    const double least = figure("at_least").value_or(0);
    return fmt::format("a row gets {} {}{}",
                       names.size() == 1 ? in_quotes(names[0]) + " if its" : "each label whose",
                       above(figure("threshold").value_or(0)),
                       least > 0 ? fmt::format(", and always its best {}", least) : "");
  }
  std::string summary =
      spec.registry().find(Kind::decision, decision.type()).offer.declaration.summary;
  return decision.type() + ": " + lowercase(summary.substr(0, 1)) +
         summary.substr(1, summary.rfind('.') - 1);
}

}  // namespace

bool asks_for_ranks(const Spec& spec) {
  return setting_of(spec, "coverage") != nullptr || setting_of(spec, "sensitivity") != nullptr;
}

State rank_positives(const HeldOut& held, const Task& task) {
  const Scores& scores = held.scores;
  const arma::mat& measures = scores.probabilities.empty() ? scores.values : scores.probabilities;
  std::vector<std::vector<double>> found(measures.n_rows);
  std::vector<std::vector<Index>> groups(measures.n_rows + 1);
  for (std::size_t cell = 0; cell < measures.n_elem; ++cell) {
    if (held.labels[cell] > 0) {
      const Index row = held.rows[cell / measures.n_rows];
      found[cell % measures.n_rows].push_back(measures[cell]);
      groups[cell % measures.n_rows].push_back(task.groups.empty() ? row : task.groups[row]);
      groups.back().push_back(groups[cell % measures.n_rows].back());
    }
  }
  const auto distinct = [](std::vector<Index>& all) {
    std::ranges::sort(all);
    return static_cast<double>(std::unique(all.begin(), all.end()) - all.begin());
  };
  State ranks;
  for (std::size_t label = 0; label < found.size(); ++label) {
    ranks.put(std::to_string(label),
              State()
                  .put("scores", arma::mat(arma::sort(arma::vec(found[label]))))
                  .put("groups", distinct(groups[label])));
  }
  return ranks.put("groups", distinct(groups.back()));
}

std::optional<Index> positive_label(const Task& task) {
  if (task.labels.n_rows != (task.multiclass ? 2 : 1)) {
    return std::nullopt;
  }
  const std::optional<bool> first = truth_of(task.label_names.front());
  const std::optional<bool> second = truth_of(task.label_names.back());
  if (first && second && *first != *second) {
    return *second ? 1 : 0;
  }
  return task.multiclass && arma::accu(task.labels.row(0)) >= 0 ? 1 : 0;
}

void apply_cutoffs(const Spec& spec, const State& state, const arma::mat& labels,
                   Prediction& prediction, const Context& context) {
  const Scores& scores = prediction.scores;
  const arma::mat& measures = scores.probabilities.empty() ? scores.values : scores.probabilities;
  const std::vector<Cutoff> cutoffs = cutoffs_of(spec, state);
  const bool multiclass = state.number("multiclass") != 0;
  for (Index row = 0; row < labels.n_cols && !cutoffs.empty(); ++row) {
    if (std::ranges::binary_search(scores.unreached, row)) {
      continue;
    }
    if (multiclass && labels.col(row).max() <= 0) {
      cut_classes(cutoffs, measures.col(row), prediction.predictions.colptr(row));
    }
    for (const Cutoff& cutoff : cutoffs) {
      if (!multiclass && labels.at(cutoff.label, row) == 0) {
        prediction.predictions.at(cutoff.label, row) =
            measures.at(cutoff.label, row) >= cutoff.least ? 1 : 0;
      }
    }
  }
  if (const Value* coverage = setting_of(spec, "coverage")) {
    prediction.sets =
        conformal_sets(measures, stored_ranks(state, *coverage), coverage->number(), context);
    prediction.sets.cols(arma::conv_to<arma::uvec>::from(scores.unreached)).ones();
    prediction.sets(arma::find(labels > 0)).ones();
    prediction.sets(arma::find(labels < 0)).zeros();
  }
}

void describe_rule(const Spec& spec, const State& state, FitReport& report) {
  const std::vector<Cutoff> cutoffs = cutoffs_of(spec, state);
  if (state.has("scale") || !spec.plan().decision) {
    return;
  }
  const std::vector<std::string> names = fitted_names(state);
  const bool multiclass = state.number("multiclass") != 0;
  if (const std::optional<Index> positive = stored_positive(state, names.size())) {
    report.positive = state.indices("fitted labels", state.texts("labels").size())[*positive];
  }
  if (const Value* coverage = setting_of(spec, "coverage")) {
    stored_ranks(state, *coverage);
  }
  if (cutoffs.empty()) {
    report.rule = decision_words(spec, state, report.results);
    return;
  }
  std::vector<std::string> parts;
  parts.reserve(cutoffs.size());
  for (const Cutoff& cutoff : cutoffs) {
    parts.push_back(fmt::format(
        "{} if its {} is at least {:.3g}{}", in_quotes(names[cutoff.label]),
        has_probabilities(spec.plan()) ? "probability" : "score", cutoff.least,
        cutoff.sensitivity ? fmt::format(" (to find {:g}% of them)", 100 * *cutoff.sensitivity)
                           : ""));
  }
  report.rule = "a row gets " + list_names(parts, 4);
  if (cutoffs.size() < names.size()) {
    report.rule += !multiclass ? "; for the others, " + decision_words(spec, state, report.results)
                   : names.size() == 2 ? ", and else " + in_quotes(names[1 - cutoffs[0].label])
                                       : ", and else the best other class";
  }
}

}  // namespace hgl
