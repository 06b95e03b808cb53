#include "study/judging.hpp"

#include <hgl/complete.hpp>
#include <hgl/explore.hpp>
#include <hgl/sampling.hpp>

namespace hgl {
namespace {

constexpr std::size_t ranked_candidates = 1000;
constexpr std::size_t shown_candidates = 100;

/// Those of the metrics of labels that do not come with hgl.
std::vector<MetricInfo> outside_metrics(const Registry& registry) {
  std::vector<MetricInfo> infos;
  for (const Registry::Entry* entry : registry.entries()) {
    const Declaration& declared = entry->offer.declaration;
    if (entry->offer.kind == Kind::metric && !declared.traits.takes_values &&
        entry->file.parent_path() != installed_plugin_dir()) {
      std::ranges::copy(registry.create<Metric>(declared.name)->figures(),
                        std::back_inserter(infos));
    }
  }
  return infos;
}

/// Adds the figures that `infos` names, for one class a row.
void add_figures(const std::vector<MetricInfo>& infos, const arma::mat& truth,
                 const Prediction& prediction, const std::vector<Index>& rows,
                 const Registry& registry, const Context& context, NamedFigures& figures) {
  for (const MetricInfo& info : infos) {
    const Metrics found = evaluate(prediction.against(truth, TargetKind::classes), rows, registry,
                                   context, info.name);
    if (found.values.contains(info.name)) {
      figures[info.name] = found.values.at(info.name);
    }
  }
}

std::vector<MetricInfo> matched_metrics(const Registry& registry) {
  std::vector<MetricInfo> infos{{"accuracy", "accuracy"}, {"macro_f1", "macro F1"}};
  std::ranges::copy(outside_metrics(registry), std::back_inserter(infos));
  return infos;
}

}  // namespace

std::vector<MetricInfo> member_metrics(const Registry& registry) {
  std::vector<MetricInfo> infos = rank_metrics({}).infos;
  std::ranges::copy(outside_metrics(registry), std::back_inserter(infos));
  return infos;
}

std::vector<MetricInfo> cluster_metrics(const Registry& registry) {
  std::vector<MetricInfo> infos{{"adjusted_rand", "adjusted Rand index"}, {"nmi", "NMI"}};
  std::ranges::copy(matched_metrics(registry), std::back_inserter(infos));
  return infos;
}

Judgement judge_members(const Spec& spec, const Trial& trial, const Context& context) {
  const Completion completion(spec, prepare_task(trial.dataset, {}, spec.registry(), context),
                              context);
  const std::vector<Candidates> ranked =
      completion.complete(trial.sets, ranked_candidates, context);
  // The last label stands for all rows that are not among the best.
  arma::mat truth(shown_candidates + 1, ranked.size(), arma::fill::value(-1));
  Prediction best{{arma::zeros(arma::size(truth))},
                  arma::uchar_mat(arma::size(truth), arma::fill::zeros)};
  best.predictions.row(0).ones();
  std::vector<std::size_t> ranks;
  for (std::size_t set = 0; set < ranked.size(); ++set) {
    const std::size_t place =
        std::ranges::find(ranked[set], trial.missing[set], &Candidate::instance) -
        ranked[set].begin();
    ranks.push_back(place < ranked[set].size() ? place + 1 : 0);
    truth(std::min(ranks.back() - 1, shown_candidates), set) = 1;
    for (std::size_t at = 0; at < std::min(ranked[set].size(), shown_candidates); ++at) {
      best.scores.values(at, set) = ranked[set][at].score;
    }
  }
  return {first_numbers(ranks.size()), {}, 1, [=, &spec, &context](const std::vector<Index>& sets) {
            std::vector<std::size_t> own;
            std::ranges::transform(sets, std::back_inserter(own),
                                   [&](Index set) { return ranks[set]; });
            NamedFigures figures = rank_metrics(own).values;
            add_figures(outside_metrics(spec.registry()), truth, best, sets, spec.registry(),
                        context, figures);
            return figures;
          }};
}

Judgement judge_clusters(const Spec& spec, const Trial& trial, const Context& context) {
  const Task& task = trial.dataset.task;
  const std::size_t count = task.labels.n_rows;
  const std::vector<Index> found =
      cluster(spec, prepare_task(trial.dataset, {}, spec.registry(), context), count, context)
          .of_instance;
  const arma::urowvec classes = arma::index_max(task.labels, 0);
  arma::mat shared(count, count, arma::fill::zeros);
  for (const Index row : task.labelled()) {
    shared(found[row], classes[row]) += 1;
  }
  const std::vector<Index> class_of = best_matching(shared);
  Prediction matched{{}, arma::uchar_mat(arma::size(task.labels), arma::fill::zeros)};
  for (std::size_t row = 0; row < found.size(); ++row) {
    matched.predictions(class_of[found[row]], row) = 1;
  }
  matched.scores.values = 2 * arma::conv_to<arma::mat>::from(matched.predictions) - 1;
  return {task.labelled(), task.groups, 1,
          [=, &task, &spec, &context](const std::vector<Index>& rows) {
            std::vector<Index> first;
            std::vector<Index> second;
            for (const Index row : rows) {
              first.push_back(found[row]);
              second.push_back(static_cast<Index>(classes[row]));
            }
            const Agreement match = agreement(first, second);
            NamedFigures figures{{"adjusted_rand", match.adjusted_rand},
                                 {"nmi", match.normalized_mutual_information}};
            add_figures(matched_metrics(spec.registry()), task.labels, matched, rows,
                        spec.registry(), context, figures);
            return figures;
          }};
}

// Kuhn and Munkres' method, by shortest augmenting paths. The extra column is where a path starts.
std::vector<Index> best_matching(const arma::mat& gains) {
  const auto size = static_cast<Index>(gains.n_rows);
  arma::vec row_price(size, arma::fill::zeros);
  arma::vec column_price(size + 1, arma::fill::zeros);
  std::vector<Index> row_of(size + 1, no_index);
  for (Index row = 0; row < size; ++row) {
    arma::vec slack(size, arma::fill::value(arma::datum::inf));
    std::vector<Index> before(size);
    std::vector<bool> is_reached(size + 1);
    Index column = size;
    for (row_of[column] = row; row_of[column] != no_index;) {
      is_reached[column] = true;
      Index next = no_index;
      for (Index other = 0; other < size; ++other) {
        const double cost =
            -gains(row_of[column], other) - row_price[row_of[column]] - column_price[other];
        if (!is_reached[other] && cost < slack[other]) {
          slack[other] = cost;
          before[other] = column;
        }
        next =
            !is_reached[other] && (next == no_index || slack[other] < slack[next]) ? other : next;
      }
      const double step = slack[next];
      for (Index other = 0; other <= size; ++other) {
        if (is_reached[other]) {
          row_price[row_of[other]] += step;
          column_price[other] -= step;
        } else {
          slack[other] -= step;
        }
      }
      column = next;
    }
    for (; column != size; column = before[column]) {
      row_of[column] = row_of[before[column]];
    }
  }
  std::vector<Index> column_of(size);
  for (Index column = 0; column < size; ++column) {
    column_of[row_of[column]] = column;
  }
  return column_of;
}

}  // namespace hgl
