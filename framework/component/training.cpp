#include <hgl/neighbours.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/training.hpp>
#include <hgl/vectorized.hpp>

namespace hgl {
namespace {

/// 1 for each known cell. The others become 0, in `labels` too.
arma::mat take_known(arma::mat& labels, TargetKind kind) {
  arma::mat known = arma::conv_to<arma::mat>::from(Targets(labels, kind).mask());
  labels.replace(arma::datum::nan, 0);
  return known;
}

}  // namespace

Training::Training(const Features& all, const Task& task)
    : rows(task.labelled()), features(all.select(rows)), labels(columns_of(task.labels, rows)) {
  known = take_known(labels, task.kind());
}

arma::mat Training::signs() const {
  arma::mat result = labels;
  result.replace(0.0, -1.0);
  return result;
}

CentredLabels::CentredLabels(const Task& task, std::vector<Index> labelled)
    : rows(std::move(labelled)), targets(task.labels.n_rows, rows.size(), arma::fill::none) {
  const auto group_of = [&](Index row) { return task.groups.empty() ? row : task.groups[row]; };
  std::ranges::sort(rows, {}, [&](Index row) { return std::pair(group_of(row), row); });
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || group_of(rows[i]) != group_of(rows[i - 1])) {
      starts.push_back(i);
    }
  }
  starts.push_back(rows.size());

  arma::mat labels = columns_of(task.labels, rows);
  const arma::mat known = take_known(labels, task.kind());
  const arma::vec counts = arma::sum(known, 1);
  means = arma::sum(labels, 1) / arma::clamp(counts, 1, arma::datum::inf);
  means(arma::find(counts == 0)).fill(task.continuous ? 0 : -1);
  // A label that is seldom known is scaled up no more than the average one, as it is noisy.
  const double usual = counts.empty() ? 1 : std::max(arma::mean(counts), 1.0);
  const arma::vec scale =
      static_cast<double>(rows.size()) / arma::clamp(counts, usual, arma::datum::inf);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      const double value = labels.at(label, i);
      targets.at(label, i) =
          static_cast<float>(known.at(label, i) * (value - means[label]) * scale[label]);
    }
  }
}

void CentredLabels::recentre(arma::fmat& held_out, const arma::frowvec& masses) const {
  for (std::size_t group = 0; group < groups() && groups() > 1; ++group) {
    const std::size_t others = rows.size() - (starts[group + 1] - starts[group]);
    const arma::fvec lean = arma::sum(targets.cols(starts[group], starts[group + 1] - 1), 1) /
                            static_cast<float>(others);
    for (std::size_t i = starts[group]; i < starts[group + 1]; ++i) {
      held_out.col(i) += masses[i] * lean;
    }
  }
}

Scores nothing_known(std::size_t labels, std::size_t instances) {
  return {arma::mat(labels, instances, arma::fill::zeros), first_numbers(instances)};
}

std::vector<Index> shuffled_start(std::size_t size, std::size_t count, std::mt19937_64 random) {
  std::vector<Index> order = first_numbers(size);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(order[i], order[i + random() % (size - i)]);
  }
  order.resize(count);
  return order;
}

State linear_model(arma::mat weights, const arma::vec& bias) {
  return State().put("weights", std::move(weights)).put("bias", bias);
}

arma::mat linear_scores(const State& model, const Features& features, const Context& context) {
  arma::mat scores = features.project(model.matrix("weights"), context);
  scores.each_col() += model.matrix("bias");
  return scores;
}

arma::mat combine_instances(const arma::mat& coefficients, const Features& features,
                            const arma::vec& mean) {
  if (!features.is_sparse()) {
    arma::mat centred = features.dense();
    centred.each_col() -= mean;
    return coefficients * centred.t();
  }
  const arma::vec totals = -arma::sum(coefficients, 1);
  arma::mat sums = totals * mean.t();
  vectorized([&, width = sums.n_rows] {
    for (std::size_t i = 0; i < features.instances(); ++i) {
      const double* coefficient = coefficients.colptr(i);
      features.for_each(i, [&](arma::uword dimension, double value) {
        double* sum = sums.colptr(dimension);
        for (std::size_t row = 0; row < width; ++row) {
          sum[row] += value * coefficient[row];
        }
      });
    }
  });
  return sums;
}

arma::mat centred_gram(const Features& features, const Context& context) {
  arma::mat gram = squared_distances(features, features, context);
  const arma::vec means = arma::mean(gram, 1);
  const double overall = arma::mean(means);
  for (arma::uword b = 0; b < gram.n_cols; ++b) {
    for (arma::uword a = 0; a <= b; ++a) {
      gram.at(b, a) = gram.at(a, b) = (means[a] + means[b] - overall - gram.at(a, b)) / 2;
    }
  }
  return gram;
}

arma::mat centred_scatter(const Features& features, const arma::vec& mean) {
  if (!features.is_sparse()) {
    arma::mat centred = features.dense();
    centred.each_col() -= mean;
    return centred * centred.t();
  }
  arma::mat scatter = mean * mean.t();
  scatter *= -static_cast<double>(features.instances());
  for (std::size_t i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](arma::uword b, double second) {
      features.for_each(i,
                        [&](arma::uword a, double first) { scatter.at(a, b) += first * second; });
    });
  }
  return scatter;
}

}  // namespace hgl
