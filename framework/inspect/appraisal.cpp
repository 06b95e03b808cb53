#include "inspect/appraisal.hpp"

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>
#include <hgl/toolkit/training.hpp>

#include "data/run/pseudo_values.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

constexpr double student_at_19 = 2.093;

std::vector<Index> places_sampled(std::size_t count, std::size_t most, const Context& context) {
  std::vector<Index> places =
      shuffled_start(count, std::min(count, most), context.random("report"));
  std::ranges::sort(places);
  return places;
}

std::vector<Index> rows_at(const std::vector<Index>& rows, std::vector<Index> places) {
  std::ranges::transform(places, places.begin(), [&](Index place) { return rows[place]; });
  return places;
}

Prediction part_of(const Prediction& all, const std::vector<Index>& columns) {
  const arma::uvec chosen = arma::conv_to<arma::uvec>::from(columns);
  const auto of = [&]<class Cell>(const arma::Mat<Cell>& cells) {
    return cells.empty() ? cells : arma::Mat<Cell>(cells.cols(chosen));
  };
  return {scores_of(all.scores, columns), of(all.predictions), of(all.low), of(all.high),
          of(all.sets)};
}

class Appraiser {
 public:
  Appraiser(const Outcome& outcome, const Dataset& dataset, const Split& split,
            const Registry& registry, const Context& context)
      : outcome_(outcome),
        task_(visible_task(dataset, split)),
        registry_(registry),
        context_(context.fork(context.seed())) {
    const Validation* held = outcome.validation ? &*outcome.validation : outcome.own_held_out.get();
    if (outcome.metrics) {
      result_.source = Appraisal::Source::test_rows;
      std::ranges::copy_if(split.test, std::back_inserter(rows_),
                           [&](Index row) { return dataset.is_labelled(row); });
    } else if (held != nullptr) {
      result_.source =
          outcome.validation ? Appraisal::Source::validation : Appraisal::Source::own_folds;
      rows_ = held->rows;
    }
    result_.available = result_.source == Appraisal::Source::own_folds
                            ? std::max(task_.labelled().size(), rows_.size())
                            : rows_.size();
    const std::vector<Index> places = places_sampled(
        rows_.size(), std::clamp<std::size_t>(500'000 / task_.labels.n_rows, 500, 20'000), context);
    rows_ = rows_at(rows_, places);
    if (!rows_.empty()) {
      result_.prediction =
          outcome.metrics ? part_of(outcome, rows_) : part_of(held->held_out, places);
      result_.truth = truth_at(outcome.metrics ? dataset.task : task_, rows_);
    }
  }

  Appraisal appraise() && {
    if (rows_.empty()) {
      return {};
    }
    const Metrics whole = judged(result_.prediction, result_.truth, first_numbers(rows_.size()));
    const NamedFigures own = figures_of(whole);
    auto parts = pseudo_values(
        first_numbers(rows_.size()),
        task_.groups.empty() ? task_.groups : rows_at(task_.groups, rows_), task_.labels.n_rows,
        [&](const std::vector<Index>& places) {
          return figures_of(judged(result_.prediction, result_.truth, places));
        },
        context_);
    const NamedFigures linear = linear_figures();
    const NamedFigures usual =
        figures_of(judged(usual_answer(), result_.truth, first_numbers(rows_.size())));
    for (const MetricInfo& info : shown(whole)) {
      const auto in = [&](const NamedFigures& figures) {
        return figures.contains(info.name) ? figures.at(info.name) : arma::datum::nan;
      };
      if (AppraisedMetric metric{
              .info = info, .value = in(own), .linear = in(linear), .usual = in(usual)};
          !std::isnan(metric.value)) {
        set_interval(arma::vec(parts[info.name]), whole, metric);
        result_.metrics.push_back(std::move(metric));
      }
    }
    return std::move(result_);
  }

 private:
  static arma::mat truth_at(const Task& task, const std::vector<Index>& rows) {
    const arma::mat cells = columns_of(task.labels, rows);
    return task.targets().has_only_positives() ? arma::mat(arma::sign(cells - 0.5)) : cells;
  }

  Metrics judged(const Prediction& prediction, const arma::mat& truth,
                 const std::vector<Index>& places) const {
    return evaluate(prediction.against(truth, task_.kind()), places, registry_, context_);
  }

  NamedFigures figures_of(const Metrics& metrics) const {
    NamedFigures figures = metrics.values;
    if (outcome_.positive && *outcome_.positive < metrics.by_label.size()) {
      for (const auto& [info, value] : yes_no_figures(metrics.by_label[*outcome_.positive])) {
        figures[info.name] = value;
      }
    }
    return figures;
  }

  std::vector<MetricInfo> shown(const Metrics& metrics) const {
    std::vector<MetricInfo> infos;
    std::vector<std::string> names{"macro_auc", "f1", "micro_f1", "average_precision", "log_loss"};
    if (task_.continuous) {
      names = {"r2", "mae", "rmse", "interval_coverage"};
    } else if (outcome_.positive) {
      for (const auto& figure : yes_no_figures({})) {
        infos.push_back(figure.first);
      }
      names = {"accuracy", "log_loss"};
    } else if (task_.multiclass) {
      names = {"accuracy", "macro_f1", "macro_auc", "log_loss"};
    }
    for (const std::string& name : names) {
      std::ranges::copy_if(metrics.infos, std::back_inserter(infos),
                           [&](const MetricInfo& info) { return info.name == name; });
    }
    return infos;
  }

  /// A share gets Wilson's interval for as many rows as its error is worth, which stays inside 0 to
  /// 1 and does not shrink to nothing on a perfect score.
  void set_interval(const arma::vec& parts, const Metrics& whole, AppraisedMetric& metric) const {
    if (parts.n_elem < 5) {
      return;
    }
    const double variance = arma::var(parts) / static_cast<double>(parts.n_elem);
    const double value = metric.value;
    const std::string& name = metric.info.name;
    if (!metric.info.higher_is_better || name == "r2") {
      const double margin = student_at_19 * std::sqrt(variance);
      metric.low = name == "r2" ? value - margin : std::max(value - margin, 0.0);
      metric.high = name == "r2" ? std::min(value + margin, 1.0) : value + margin;
      return;
    }
    auto rows = static_cast<double>(whole.rows);
    if (outcome_.positive && name != "accuracy" && name != "specificity") {
      rows = static_cast<double>(whole.by_label[*outcome_.positive].positives);
    }
    rows = variance > 0 && value > 0 && value < 1 ? value * (1 - value) / variance : rows;
    const double pull = student_at_19 * student_at_19 / std::max(rows, 1.0);
    const double margin = std::sqrt(pull * value * (1 - value) + pull * pull / 4);
    metric.low = std::max((value + pull / 2 - margin) / (1 + pull), 0.0);
    metric.high = std::min((value + pull / 2 + margin) / (1 + pull), 1.0);
  }

  Prediction usual_answer() const {
    const std::vector<Index> seen = task_.targets().has_only_positives() ? rows_ : task_.labelled();
    arma::mat cells = truth_at(task_, rows_at(seen, places_sampled(seen.size(), 20'000, context_)));
    const arma::mat known = arma::conv_to<arma::mat>::from(Targets(cells, task_.kind()).mask());
    const arma::vec means = arma::sum(cells.replace(arma::datum::nan, 0), 1) /
                            arma::clamp(arma::sum(known, 1), 1, arma::datum::inf);
    Prediction usual{{arma::repmat(means, 1, rows_.size())}};
    usual.predictions = arma::conv_to<arma::uchar_mat>::from(usual.scores.values > 0);
    if (task_.multiclass) {
      usual.predictions.row(means.index_max()).ones();
    }
    if (!task_.continuous) {
      usual.scores.probabilities = arma::clamp((usual.scores.values + 1) / 2, 1e-4, 1 - 1e-4);
    }
    return usual;
  }

  NamedFigures linear_figures() {
    std::size_t dimensions = 0;
    for (const View& view : task_.views) {
      dimensions += view.features.dimensions();
    }
    if (dimensions == 0) {
      return {};
    }
    const bool has_test_rows = result_.source == Appraisal::Source::test_rows;
    const std::vector<Index> pool = has_test_rows ? task_.labelled() : rows_;
    const std::size_t most = std::clamp<std::size_t>(
        std::min<std::size_t>(4'000'000 / dimensions, 300'000 / task_.labels.n_rows), 1000, 20'000);
    const std::vector<Index> taught = rows_at(pool, places_sampled(pool.size(), most, context_));
    // With unknown cells, each label takes an iteration of its own, which would outlast the run.
    constexpr std::size_t max_masked_products = 300'000'000;
    if (taught.size() * dimensions * task_.labels.n_rows > max_masked_products &&
        Targets(columns_of(task_.labels, taught), task_.kind()).mask().min() == 0) {
      return {};
    }
    result_.linear_rows = taught.size() < pool.size() ? taught.size() : 0;
    std::vector<Index> used;
    std::ranges::set_union(taught, has_test_rows ? rows_ : taught, std::back_inserter(used));
    Task plain = task_;
    plain.hyperedges = plain.graphs = {};
    plain = select_to_fit(plain, used);
    const Spec spec(parse_yaml("{method: {type: ridge, transform: [autoscale]}, tune: {folds: 3, "
                               "rows: 400, grid: {method.ridge: [0.1, 1, 10]}}, decision: {type: "
                               "either, labels: {type: threshold, at_least: 1}}}",
                               "the linear baseline"),
                    registry_);
    try {
      const Model model = fit(spec, plain, {false}, context_);
      if (!has_test_rows) {
        return figures_of(cross_validate(model.spec(), plain, 5, {false}, context_).metrics);
      }
      std::vector<Index> places = rows_;
      for (Index& row : places) {
        row = static_cast<Index>(std::ranges::lower_bound(used, row) - used.begin());
      }
      return figures_of(
          judged(part_of(model.fitted(), places), result_.truth, first_numbers(rows_.size())));
    } catch (const InputError&) {
      return {};  // Too few labels for it are no reason to lose the run.
    }
  }

  const Outcome& outcome_;
  Task task_;
  const Registry& registry_;
  Context context_;
  std::vector<Index> rows_;
  Appraisal result_;
};

}  // namespace

Appraisal appraise(const Outcome& outcome, const Dataset& dataset, const Split& split,
                   const Registry& registry, const Context& context) {
  return Appraiser(outcome, dataset, split, registry, context).appraise();
}

std::vector<std::pair<MetricInfo, double>> yes_no_figures(const LabelMetrics& label) {
  const auto negatives = static_cast<double>(label.known - label.positives);
  return {
      {{"auc", "AUC"}, label.auc},
      {{"average_precision", "average precision"}, label.average_precision},
      {{"sensitivity", "sensitivity"}, label.recall},
      {{"specificity", "specificity"}, 1 - static_cast<double>(label.false_positives) / negatives},
      {{"precision", "precision"}, label.precision},
      {{"f1", "F1"}, label.f1}};
}

}  // namespace hgl
