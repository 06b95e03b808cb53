// The usual metrics of labels and classes: of predicted sets, of rankings, and of probabilities.
#include <algorithm>
#include <hgl/plugin.hpp>

#include "pooled.hpp"
#include "rank_index.hpp"

namespace hgl {
namespace {

/// A mean that is undefined until it has a value.
struct Mean {
  double sum = 0;
  double count = 0;

  void add(double value, double times = 1) {
    sum += value;
    count += times;
  }
  void store(const char* name, Metrics& metrics) const {
    if (count > 0) {
      metrics.values[name] = sum / count;
    }
  }
};

struct Counts {
  std::size_t known = 0;
  std::size_t positives = 0;
  std::size_t predicted = 0;
  std::size_t hits = 0;

  void add(double truth, bool is_predicted) {
    known += truth != 0 ? 1 : 0;
    positives += truth > 0 ? 1 : 0;
    predicted += truth != 0 && is_predicted ? 1 : 0;
    hits += truth > 0 && is_predicted ? 1 : 0;
  }
  std::size_t errors() const { return positives + predicted - 2 * hits; }
};

double ratio(std::size_t part, std::size_t whole, double if_empty) {
  return whole == 0 ? if_empty : static_cast<double>(part) / static_cast<double>(whole);
}

/// The metrics of the predicted sets.
void add_set_metrics(const Judged& judged, std::span<const Index> rows, Metrics& metrics) {
  std::vector<Counts> of_label(judged.truth.n_rows);
  Mean f1, accuracy, micro_f1, macro_f1, hamming, subset, no_label;
  for (const Index row : rows) {
    const double* truth = judged.truth.colptr(row);
    const unsigned char* predicted = judged.predictions.colptr(row);
    Counts counts;
    for (std::size_t label = 0; label < of_label.size(); ++label) {
      counts.add(truth[label], predicted[label] != 0);
      of_label[label].add(truth[label], predicted[label] != 0);
    }
    if (counts.known == 0) {
      continue;
    }
    if (judged.kind == TargetKind::classes && counts.known == of_label.size()) {
      counts.positives = 1;
    }
    f1.add(ratio(2 * counts.hits, counts.positives + counts.predicted, 1));
    accuracy.add(ratio(counts.hits, counts.hits + counts.errors(), 1));
    micro_f1.add(2.0 * counts.hits, counts.positives + counts.predicted);
    hamming.add(counts.errors(), counts.known);
    subset.add(counts.errors() == 0 ? 1 : 0);
    no_label.add(std::count(predicted, predicted + of_label.size(), 1) == 0 ? 1 : 0);
  }
  for (const Counts& counts : of_label) {
    const double score =
        ratio(2 * counts.hits, counts.positives + counts.predicted, arma::datum::nan);
    metrics.by_label.push_back(
        {counts.known, counts.positives, ratio(counts.hits, counts.predicted, arma::datum::nan),
         ratio(counts.hits, counts.positives, arma::datum::nan), score, arma::datum::nan,
         arma::datum::nan, counts.hits, counts.predicted - counts.hits});
    if (!std::isnan(score)) {
      macro_f1.add(score);
    }
  }
  f1.store("f1", metrics);
  accuracy.store("accuracy", metrics);
  micro_f1.store("micro_f1", metrics);
  macro_f1.store("macro_f1", metrics);
  hamming.store("hamming_loss", metrics);
  subset.store("subset_accuracy", metrics);
  no_label.store("no_label", metrics);
}

/// The scores of the positive and the negative cells of a row or a label.
struct Classes {
  std::vector<double> positives;
  std::vector<double> negatives;

  void add(double truth, double score) {
    if (truth != 0) {
      (truth > 0 ? positives : negatives).push_back(score);
    }
  }
};

constexpr std::array ranking_names{"ranking_loss",      "one_error",      "coverage",
                                   "average_precision", "precision_at_1", "precision_at_3",
                                   "precision_at_5"};
constexpr std::array<double, 3> precision_depths{1, 3, 5};
using RankingMeans = std::array<Mean, ranking_names.size()>;

/// The positives are in falling order. A tie counts against the positive label.
void add_row_ranking(const Classes& row, RankingMeans& means) {
  const auto at_least = [](const std::vector<double>& scores, double bar) {
    return static_cast<double>(std::ranges::count_if(scores, [bar](double s) { return s >= bar; }));
  };
  double misordered = 0;
  double precision = 0;
  double deepest = 0;
  double fewest_above = arma::datum::inf;
  std::array<double, precision_depths.size()> hits{};
  double place = 0;
  for (const double score : row.positives) {
    const double negatives = at_least(row.negatives, score);
    const double positives = at_least(row.positives, score);
    misordered += negatives;
    precision += positives / (positives + negatives);
    deepest = std::max(deepest, positives + negatives);
    fewest_above = std::min(fewest_above, negatives);
    place += 1;
    for (std::size_t k = 0; k < hits.size(); ++k) {
      hits[k] += place + negatives <= precision_depths[k] ? 1 : 0;
    }
  }
  for (std::size_t k = 0; k < hits.size(); ++k) {
    if (static_cast<double>(row.positives.size() + row.negatives.size()) >= precision_depths[k]) {
      means[4 + k].add(hits[k] / precision_depths[k]);
    }
  }
  if (row.positives.empty()) {
    return;
  }
  if (!row.negatives.empty()) {
    means[0].add(misordered / static_cast<double>(row.positives.size() * row.negatives.size()));
  }
  means[1].add(fewest_above > 0 ? 1 : 0);
  means[2].add(deepest - 1);
  means[3].add(precision / static_cast<double>(row.positives.size()));
}

void add_ranking_metrics(const Judged& judged, std::span<const Index> rows, Metrics& metrics,
                         const Context& context) {
  if (judged.truth.n_rows < 2) {
    return;
  }
  constexpr std::size_t block = 1024;
  std::vector<RankingMeans> of_block(rows.size() / block + 1);
  context.parallel_blocks(rows.size(), block, [&](std::size_t begin, std::size_t end) {
    Classes classes;
    for (const Index row : rows.subspan(begin, end - begin)) {
      classes.positives.clear();
      classes.negatives.clear();
      for (std::size_t label = 0; label < judged.truth.n_rows; ++label) {
        classes.add(judged.truth.at(label, row), judged.scores.at(label, row));
      }
      if (judged.kind == TargetKind::classes && classes.negatives.size() == judged.truth.n_rows) {
        classes.positives.push_back(-arma::datum::inf);
      }
      std::ranges::sort(classes.positives, std::greater<>());
      add_row_ranking(classes, of_block[begin / block]);
    }
  });
  for (std::size_t metric = 0; metric < ranking_names.size(); ++metric) {
    Mean mean;
    for (const RankingMeans& means : of_block) {
      mean.add(means[metric].sum, means[metric].count);
    }
    mean.store(ranking_names[metric], metrics);
  }
}

/// The areas under the ROC curve, where a tie counts half, and under the precision-recall curve.
void add_areas(Classes& label, LabelMetrics& metrics) {
  std::vector<double>& positives = label.positives;
  if (positives.empty()) {
    return;
  }
  std::ranges::sort(positives);
  double wins = 0;
  std::vector<std::size_t> negatives_by_rank(positives.size() + 1);
  RankIndex(positives).count_lower(label.negatives, [&](double score, std::size_t lower) {
    const auto tied = positives.begin() + static_cast<std::ptrdiff_t>(lower);
    const auto above = tied != positives.end() && *tied == score
                           ? std::upper_bound(tied, positives.end(), score)
                           : tied;
    wins += static_cast<double>(positives.end() - above) + 0.5 * static_cast<double>(above - tied);
    ++negatives_by_rank[above - positives.begin()];
  });
  metrics.average_precision = average_precision(positives, negatives_by_rank);
  if (!label.negatives.empty()) {
    metrics.auc = wins / static_cast<double>(positives.size() * label.negatives.size());
  }
}

void add_macro_auc(const Judged& judged, std::span<const Index> rows, Metrics& metrics,
                   const Context& context) {
  constexpr std::size_t labels_a_cache_line = 8;
  context.parallel_blocks(
      judged.truth.n_rows, labels_a_cache_line, [&](std::size_t begin, std::size_t end) {
        std::vector<Classes> labels(end - begin);
        for (const Index row : rows) {
          for (std::size_t label = begin; label < end; ++label) {
            labels[label - begin].add(judged.truth.at(label, row), judged.scores.at(label, row));
          }
        }
        for (std::size_t label = begin; label < end; ++label) {
          add_areas(labels[label - begin], metrics.by_label[label]);
        }
      });
  Mean mean;
  for (const LabelMetrics& label : metrics.by_label) {
    if (!std::isnan(label.auc)) {
      mean.add(label.auc);
      ++metrics.auc_labels;
    }
  }
  mean.store("macro_auc", metrics);
  // A lone label has no ranks within a row, so its average precision ranks the rows.
  if (metrics.by_label.size() == 1 && metrics.by_label[0].positives > 0) {
    metrics.values["average_precision"] = metrics.by_label[0].average_precision;
  }
}

class Classification : public Metric {
 public:
  static Declaration declare() {
    return {"classification", "F1, AUC, log loss and the other metrics of labels and classes."};
  }

  std::vector<MetricInfo> figures() const override {
    return {
        {"f1", "F1"},
        {"accuracy", "accuracy"},
        {"micro_f1", "micro F1"},
        {"macro_f1", "macro F1"},
        {"hamming_loss", "Hamming loss", false},
        {"subset_accuracy", "subset accuracy"},
        {"ranking_loss", "ranking loss", false},
        {"one_error", "one-error", false},
        {"coverage", "coverage", false},
        {"average_precision", "average precision"},
        {"macro_auc", "macro AUC"},
        {"no_label", "rows with no label", false},
        {"precision_at_1", "precision at 1"},
        {"precision_at_3", "precision at 3"},
        {"precision_at_5", "precision at 5"},
        {"micro_aupr", "micro AUPR"},
        {"log_loss", "log loss", false, true},
        {"brier", "Brier score", false, true},
        {"calibration_error", "calibration error", false, true},
    };
  }

  void measure(const Judged& judged, std::span<const Index> rows, const std::string& only,
               Metrics& metrics, const Context& context) const override {
    add_set_metrics(judged, rows, metrics);
    if (only.empty() || std::ranges::count(ranking_names, only) > 0) {
      add_ranking_metrics(judged, rows, metrics, context);
    }
    if (only.empty() || only == "macro_auc" ||
        (only == "average_precision" && judged.truth.n_rows == 1)) {
      add_macro_auc(judged, rows, metrics, context);
    }
    if (only.empty() || only == "micro_aupr") {
      add_pooled_precision(judged, rows, metrics, context);
    }
    if (!metrics.values.contains(only)) {
      add_probability_metrics(judged, rows, metrics);
    }
  }
};

}  // namespace
}  // namespace hgl

HGL_PLUGIN("classification", hgl::Classification)
