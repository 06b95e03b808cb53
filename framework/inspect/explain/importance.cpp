// Permutation importance for all columns at once. Two held-out rows with different labels exchange
// a random half of their columns, and the model scores both hybrids. Whichever has more of what
// matters from a row fits that row's label better, and each column is credited by the side it was
// on. That estimates its Banzhaf value (Wang and Jia 2023), at a cost that does not grow with the
// number of columns; and as half of the others are gone, none can cover for it.
#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>
#include <hgl/toolkit/stored_task.hpp>
#include <set>

#include "inspect/explain/explain.hpp"
#include "support/system/memory.hpp"
#include "support/system/timing.hpp"

namespace hgl {
namespace {

constexpr std::size_t importance_folds = 3;
constexpr std::size_t enough_judged_rows = 3000;
constexpr double max_exchanges = 12'000;
constexpr double max_exchanged_cells = 8e6;
/// Rows are dealt into this many lots a fold, group by group, to tell how much chance is in them.
constexpr std::size_t lots = 32;
/// The normal's upper 5%, and how many errors make a column plain after the first round.
constexpr double one_in_twenty = 1.645;
constexpr double plain_errors = 5;

/// Rows that a model did not see, as new rows for it.
struct HiddenFold {
  std::function<Scores(Task)> score;
  Mixer mixer;
  arma::mat truth;
  std::vector<Index> lot_of;
};

HiddenFold hide_fold(const Spec& spec, const Task& task, const Folds& folds, std::size_t fold,
                     const std::vector<Input>& inputs, const FitOptions& options,
                     const Context& context) {
  std::vector<Index> hidden = folds.hidden(fold);
  const arma::mat truth = columns_of(folds.labels(), hidden);
  std::ranges::transform(hidden, hidden.begin(), [&](Index place) { return folds.rows()[place]; });
  std::vector<Index> kept;
  std::ranges::set_difference(first_numbers(task.instances()), hidden, std::back_inserter(kept));
  std::vector<Index> places(task.instances());
  std::map<Index, Index> units;
  std::vector<Index> lot_of;
  for (Index at = 0; at < places.size(); ++at) {
    places[at < hidden.size() ? hidden[at] : kept[at - hidden.size()]] = at;
    if (at < hidden.size()) {
      const Index unit = task.groups.empty() ? at : task.groups[hidden[at]];
      lot_of.push_back(units.emplace(unit, units.size()).first->second % lots);
    }
  }
  Task fresh = task.without_labels().select(hidden);
  for (View& view : fresh.views) {
    view.features = view.is_similarity ? similarities_to(view.features, kept) : view.features;
  }
  for (const auto& [name, graph] : task.graphs) {
    const auto brought = std::make_shared<EdgeSet>();
    brought->add(*graph, [&](Index node) { return places[node]; });
    fresh.attached[name] = brought;
  }
  fresh.graphs.clear();
  Task rest = select_to_fit(task, kept);
  const Context quiet = context.fork(context.seed());
  std::function<Scores(Task)> score = [=](const Task& rows) {
    const Task all = with_new_rows(rest, remember_given_edges(rest), rows);
    const std::vector<Index> numbers = first_numbers(all.instances());
    return scores_of(fit(spec, all, options, quiet).fitted().scores,
                     std::span(numbers).last(rows.instances()));
  };
  if (!spec.cannot_predict()) {
    score = [quiet, model = fit(spec, std::move(rest), {true, options.view_transforms}, quiet)](
                Task rows) { return model.predict(std::move(rows), quiet).scores; };
  }
  return {std::move(score), Mixer(std::move(fresh), inputs), truth, std::move(lot_of)};
}

/// Log loss where there are probabilities, and else squared error, in each target's own variance.
class RowLoss {
 public:
  explicit RowLoss(const Task& task)
      : kind_(task.kind()), scales_(task.labels.n_rows, arma::fill::ones) {
    for (std::size_t target = 0; task.continuous && target < scales_.n_elem; ++target) {
      const arma::vec all = task.labels.row(target).t();
      scales_[target] = 1 / std::max(arma::var(arma::vec(all(arma::find_finite(all)))), 1e-300);
    }
  }

  double operator()(const arma::mat& truth, Index row, const Scores& scores, std::size_t at) const {
    const Targets targets(truth, kind_);
    double sum = 0;
    double known = 0;
    for (std::size_t label = 0; label < truth.n_rows; ++label) {
      const double y = truth.at(label, row);
      if (!targets.is_known(row * truth.n_rows + label)) {
        continue;
      }
      if (scores.probabilities.empty()) {
        sum += scales_[label] * std::pow(scores.values.at(label, at) - y, 2);
        ++known;
      } else if (const double p = scores.probabilities.at(label, at);
                 y > 0 || kind_ == TargetKind::labels) {
        sum -= std::log(std::max(y > 0 ? p : 1 - p, 1e-6));
        ++known;
      }
    }
    return sum / std::max(known, 1.0);
  }

 private:
  TargetKind kind_;
  arma::vec scales_;
};

/// Sums of what each input was credited with.
struct Credits {
  Credits(std::size_t inputs, std::size_t folds)
      : sums(inputs, arma::fill::zeros),
        squares(sums),
        by_lot(inputs, folds * lots, arma::fill::zeros),
        lot_draws(folds * lots, arma::fill::zeros) {}

  arma::vec means() const { return sums / std::max(draws, 1.0); }

  /// Exchanges that share a row go together (Aronow, Samii and Assenova 2015). And a chance pattern
  /// is counted twice, once learned from each fold and found in the other.
  arma::vec errors() const {
    const arma::vec mean = means();
    const arma::vec own = arma::clamp(squares - draws * arma::square(mean), 0, arma::datum::inf);
    arma::vec shared = -2 * own;
    for (std::size_t lot = 0; lot < by_lot.n_cols; ++lot) {
      shared +=
          arma::square(arma::conv_to<arma::vec>::from(by_lot.col(lot)) - lot_draws[lot] * mean);
    }
    const double folds = static_cast<double>(by_lot.n_cols) / lots;
    shared = arma::clamp(shared, 0, arma::datum::inf) * (1 + (folds - 1) / (importance_folds - 1));
    return arma::sqrt(own + shared) / std::max(draws, 1.0);
  }

  arma::vec sums;
  arma::vec squares;
  arma::fmat by_lot;
  arma::vec lot_draws;
  double draws = 0;
};

struct Exchange {
  Index own;
  Index other;
  /// The share of the other rows that it could have been made with.
  double weight;
};

/// For each row, `count` others with different labels, in other lots.
std::vector<Exchange> draw_exchanges(const HiddenFold& fold, std::size_t count,
                                     std::mt19937_64& random) {
  std::vector<std::pair<std::uint64_t, Index>> by_labels;
  for (Index row = 0; row < fold.truth.n_cols; ++row) {
    by_labels.emplace_back(Fingerprint().add(arma::mat(fold.truth.col(row))).word(), row);
  }
  std::ranges::sort(by_labels);
  std::vector<Exchange> exchanges;
  for (const auto& [key, row] : by_labels) {
    const std::size_t first =
        std::ranges::lower_bound(by_labels, std::pair(key, Index{0})) - by_labels.begin();
    const std::size_t end =
        std::ranges::upper_bound(by_labels, std::pair(key, no_index)) - by_labels.begin();
    const std::size_t others = by_labels.size() - (end - first);
    for (std::size_t made = 0, tries = 0; others > 0 && made < count && tries < 4 * count;
         ++tries) {
      std::size_t place = random() % others;
      place += place < first ? 0 : end - first;
      if (fold.lot_of[by_labels[place].second] != fold.lot_of[row]) {
        exchanges.push_back(
            {row, by_labels[place].second,
             static_cast<double>(others) / static_cast<double>(by_labels.size() - 1)});
        ++made;
      }
    }
  }
  return exchanges;
}

class Experiment {
 public:
  Experiment(std::vector<HiddenFold> folds, std::vector<Index> leaders, const Task& task,
             const Context& context)
      : folds_(std::move(folds)), leaders_(std::move(leaders)), loss_(task), context_(context) {}

  /// An input that is `held` is the same in both hybrids, so it adds no noise, and gets no credit.
  void run(std::size_t count, const std::vector<bool>& held, Credits& credits) {
    for (std::size_t fold = 0; fold < folds_.size(); ++fold) {
      std::mt19937_64 random = context_.random("exchanges", ++runs_);
      const std::vector<Exchange> all = draw_exchanges(folds_[fold], count, random);
      credits.draws += static_cast<double>(count * folds_[fold].truth.n_cols);
      const std::size_t batch = folds_[fold].mixer.batch() / 2;
      for (std::size_t first = 0; first < all.size(); first += batch) {
        context_.progress("importance", first + fold * all.size(), folds_.size() * all.size());
        credit(fold, std::span(all).subspan(first, std::min(batch, all.size() - first)), held,
               random, credits);
      }
    }
  }

 private:
  void credit(std::size_t number, std::span<const Exchange> exchanges,
              const std::vector<bool>& held, std::mt19937_64& random, Credits& credits) const {
    const HiddenFold& fold = folds_[number];
    std::vector<Hybrid> hybrids;
    std::vector<std::size_t> drawn_in(leaders_.size());
    std::vector<bool> sides(leaders_.size());
    for (const auto& [own, other, weight] : exchanges) {
      hybrids.insert(hybrids.end(), 2, {own, other});
      for (const Index input : fold.mixer.differences(own, other)) {
        const Index leader = leaders_[input];
        if (std::exchange(drawn_in[leader], hybrids.size()) != hybrids.size()) {
          sides[leader] = random() % 2 == 0;
        }
        if (sides[leader]) {
          hybrids[hybrids.size() - 2].taken.push_back(input);
        }
        if (sides[leader] == held[leader]) {
          hybrids.back().taken.push_back(input);
        }
      }
    }
    const Scores scores = fold.score(fold.mixer.mix(hybrids));
    std::ranges::fill(drawn_in, 0);
    for (std::size_t at = 0; at < exchanges.size(); ++at) {
      const auto [own, other, weight] = exchanges[at];
      const auto worse = [&](Index row) {
        return loss_(fold.truth, row, scores, 2 * at) - loss_(fold.truth, row, scores, 2 * at + 1);
      };
      const double lead = weight * (worse(own) - worse(other)) / 2;
      const std::array places{number * lots + fold.lot_of[own], number * lots + fold.lot_of[other]};
      for (const std::size_t side : {0, 1}) {
        credits.lot_draws[places[side]] += 1;
        const double amount = side == 0 ? lead : -lead;
        for (const Index input : hybrids[2 * at + side].taken) {
          if (const Index leader = leaders_[input];
              !held[leader] && std::exchange(drawn_in[leader], at + 1) != at + 1) {
            credits.sums[leader] += amount;
            credits.squares[leader] += amount * amount;
            credits.by_lot.at(leader, places[0]) += static_cast<float>(amount);
            credits.by_lot.at(leader, places[1]) += static_cast<float>(amount);
          }
        }
      }
    }
  }

  std::vector<HiddenFold> folds_;
  std::vector<Index> leaders_;
  RowLoss loss_;
  const Context& context_;
  std::uint64_t runs_ = 0;
};

std::vector<Importance> ranked_table(const Task& task, const std::vector<Input>& inputs,
                                     const std::vector<Index>& leaders, const arma::vec& means,
                                     const arma::vec& errors) {
  std::vector<std::size_t> followers(inputs.size());
  std::ranges::for_each(leaders, [&](Index leader) { ++followers[leader]; });
  std::vector<Importance> table;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const Index leader = leaders[at];
    table.push_back(
        {inputs[at].name,
         inputs[at].kind == Input::Kind::edges ? "edges" : task.views[inputs[at].view].name,
         means[leader], one_in_twenty * errors[leader],
         followers[leader] > 1 ? inputs[leader].name : ""});
  }
  std::ranges::stable_sort(table, std::greater(), &Importance::loss_added);
  return table;
}

}  // namespace

std::vector<Importance> column_importance(const Spec& spec, const Dataset& dataset,
                                          const Split& split, const Context& context) {
  const StageTimer timer(context, "importance");
  const SerialBlas serial;
  const Task task = visible_task(dataset, split);
  const std::vector<Input> inputs = inputs_of(dataset, false);
  require_memory(8.0 * importance_folds * lots * static_cast<double>(inputs.size()),
                 "measuring each column");
  const Spec plain =
      spec.with("coverage", Value()).with("sensitivity", Value()).with("threshold", Value());
  const Folds division(task, importance_folds, context, "importance folds");
  std::vector<HiddenFold> folds;
  double rows = 0;
  for (std::size_t fold = 0; fold < division.size() && rows < enough_judged_rows; ++fold) {
    context.progress("fitting for importance", fold, division.size());
    folds.push_back(hide_fold(plain, task, division, fold, inputs, fit_options(dataset), context));
    rows += static_cast<double>(folds.back().truth.n_cols);
  }
  const double width = 4e6 / static_cast<double>(folds.front().mixer.batch());
  const auto each = static_cast<std::size_t>(
      std::clamp(std::min(max_exchanges, max_exchanged_cells / width) / rows / 3, 1.0, 16.0));
  Credits first(inputs.size(), folds.size());
  Credits second = first;
  const std::vector<Index> leaders = stand_in_leaders(task, inputs, context);
  Experiment experiment(std::move(folds), leaders, task, context);

  // The columns that are plain after one round are held in the next, as they drown out the rest.
  std::vector<bool> held(inputs.size());
  experiment.run(each, held, first);
  const arma::uvec plainly = arma::find(first.means() > plain_errors * first.errors());
  const bool holds =
      !plainly.empty() && plainly.n_elem < std::set(leaders.begin(), leaders.end()).size();
  for (const arma::uword input : plainly) {
    held[input] = holds;
  }
  experiment.run(2 * each, held, holds ? second : first);
  arma::vec means = (holds ? second : first).means();
  arma::vec errors = (holds ? second : first).errors();
  means(plainly) = first.means().eval()(plainly);
  errors(plainly) = first.errors().eval()(plainly);
  return ranked_table(task, inputs, leaders, means, errors);
}

}  // namespace hgl
