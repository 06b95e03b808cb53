// The means of features over each label's rows.
#include <set>

#include "draw/steps.hpp"
#include "support/text/text.hpp"

namespace hgl::drawing {
namespace {

constexpr std::size_t usual_features = 6;

struct Candidate {
  FeatureMeans means;
  double deviation = 0;

  /// How far a label's mean lies from that of all rows, in standard deviations.
  double contrast(std::size_t label) const {
    const double gap = std::abs(means.by_label[label] - means.overall);
    return deviation > 0 && std::isfinite(gap) ? gap / deviation : 0;
  }
};

/// Rows that lack the view and cells that were empty do not count.
void add_candidates(const Dataset& dataset, std::size_t view, const std::vector<Label>& labels,
                    std::vector<Candidate>& candidates) {
  const Features& features = dataset.task.views[view].features;
  // A column for each label, and a last one for all rows.
  arma::mat sums(features.dimensions(), labels.size() + 1, arma::fill::zeros);
  arma::mat gaps(arma::size(sums), arma::fill::zeros);
  std::vector<double> sizes(sums.n_cols);
  const auto counts_in = [&](std::size_t group, Index row) {
    return group == labels.size() || dataset.task.labels(labels[group].index, row) > 0;
  };
  std::vector<std::pair<Index, Index>> imputed = dataset.sources[view].imputed;
  std::sort(imputed.begin(), imputed.end());
  const std::vector<Index> rows = dataset.task.views[view].present();
  for (std::size_t group = 0; group < sums.n_cols; ++group) {
    for (const Index row : rows) {
      if (counts_in(group, row)) {
        sizes[group] += 1;
        features.for_each(row, [&](std::size_t dimension, double value) {
          const std::pair cell(static_cast<Index>(dimension), row);
          sums(dimension, group) +=
              std::binary_search(imputed.begin(), imputed.end(), cell) ? 0 : value;
        });
      }
    }
    for (const auto& [dimension, row] : imputed) {
      gaps(dimension, group) += counts_in(group, row) ? 1 : 0;
    }
  }

  const arma::vec variance = dataset.task.views[view].missing.empty()
                                 ? features.variance()
                                 : features.select(rows).variance();
  for (std::size_t dimension = 0; dimension < sums.n_rows; ++dimension) {
    std::vector<double> means;
    for (std::size_t group = 0; group < sums.n_cols; ++group) {
      const double count = sizes[group] - gaps(dimension, group);
      means.push_back(count > 0 ? sums(dimension, group) / count : arma::datum::nan);
    }
    const double overall = means.back();
    means.pop_back();
    candidates.push_back({{view, dimension, means, overall}, std::sqrt(variance[dimension])});
  }
}

/// The labels take turns to pick the feature that sets them apart most.
std::vector<std::size_t> max_telling(const std::vector<Candidate>& candidates,
                                     const std::vector<std::string>& names, std::size_t labels) {
  std::vector<std::size_t> chosen;
  std::set<std::string> taken;
  for (std::size_t turn = 0; turn < usual_features * labels && chosen.size() < usual_features;
       ++turn) {
    std::size_t best = 0;
    double best_contrast = 0;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      const double contrast = candidates[at].contrast(turn % labels);
      if (contrast > best_contrast && !taken.contains(names[at])) {
        best = at;
        best_contrast = contrast;
      }
    }
    if (best_contrast > 0) {
      chosen.push_back(best);
      taken.insert(names[best]);
    }
  }
  std::stable_sort(chosen.begin(), chosen.end(), [&](std::size_t a, std::size_t b) {
    return candidates[a].means.view < candidates[b].means.view;
  });
  return chosen;
}

}  // namespace

std::vector<FeatureMeans> feature_table(const Dataset& dataset, const std::vector<Label>& labels,
                                        const std::vector<std::string>& names) {
  if (names.size() > max_features) {
    throw InputError("the table has room for " + counted(max_features, "feature"));
  }
  std::vector<Candidate> candidates;
  std::vector<std::string> known;
  for (std::size_t view = 0; view < dataset.task.views.size(); ++view) {
    add_candidates(dataset, view, labels, candidates);
    const std::vector<std::string>& of_view = dataset.sources[view].feature_names;
    known.insert(known.end(), of_view.begin(), of_view.end());
  }

  std::vector<FeatureMeans> table;
  for (const std::string& name : names) {
    const auto found = std::find(known.begin(), known.end(), name);
    if (found == known.end()) {
      throw InputError("no feature is called " + in_quotes(name) + "; " + suggest(name, known));
    }
    table.push_back(candidates.at(found - known.begin()).means);
  }
  if (names.empty()) {
    for (const std::size_t at : max_telling(candidates, known, labels.size())) {
      table.push_back(candidates[at].means);
    }
  }
  return table;
}

}  // namespace hgl::drawing
