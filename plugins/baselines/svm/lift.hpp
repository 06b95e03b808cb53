// LIFT (Zhang 2011). For each label, k-means finds q = ⌈ratio × min(positives, negatives)⌉ centres
// among the positive rows and q among the negative ones, and a linear SVM learns from a row's
// distances to them. Platt's sigmoid turns its margin into a probability p; the score is 2p − 1.
//
//     method: {type: lift, ratio: 0.1, c: 1}
#pragma once

#include <hgl/kmeans.hpp>
#include <hgl/plugin.hpp>
#include <hgl/toolkit/training.hpp>

#include "liblinear.hpp"

namespace hgl::baselines {

inline constexpr std::size_t max_kmeans_steps = 30;

// centres × instances.
inline arma::mat distances_to(const arma::mat& centres, const Features& rows,
                              const Context& context) {
  if (!rows.is_sparse()) {
    return arma::sqrt(
        arma::clamp(squared_distances(Features(centres), rows, context), 0, HUGE_VAL));
  }
  arma::mat distances = rows.project(centres.t(), context);
  const arma::rowvec centre_norms = arma::sum(arma::square(centres), 0);
  for (arma::uword i = 0; i < distances.n_cols; ++i) {
    double norm = 0;
    rows.for_each(i, [&](arma::uword, double value) { norm += value * value; });
    for (arma::uword c = 0; c < distances.n_rows; ++c) {
      distances.at(c, i) =
          std::sqrt(std::max(norm + centre_norms[c] - 2 * distances.at(c, i), 0.0));
    }
  }
  return distances;
}

// Lloyd's algorithm from randomly chosen rows.
inline arma::mat cluster_centres(const Features& rows, std::size_t count,
                                 const std::mt19937_64& random, const Context& context) {
  const Features starts = rows.select(shuffled_start(rows.instances(), count, random));
  return kmeans_from(rows, starts.to_dense(), max_kmeans_steps, context).centres;
}

struct Sigmoid {
  double slope = 0;
  double offset = 0;
};

// Platt (1999): logistic regression of the margins on softened targets, by damped Newton steps.
inline Sigmoid fit_sigmoid(const arma::vec& margins, const arma::vec& signs) {
  const auto positives = static_cast<double>(std::count(signs.begin(), signs.end(), 1.0));
  const double negatives = static_cast<double>(signs.n_elem) - positives;
  struct Local {
    double loss = 0;
    Sigmoid newton_step;
  };
  const auto expand = [&](const Sigmoid& at) {
    double loss = 0;
    Sigmoid gradient;
    Sigmoid curvature{1e-12, 1e-12};
    double cross = 0;
    for (arma::uword i = 0; i < margins.n_elem; ++i) {
      const double target = signs[i] > 0 ? (positives + 1) / (positives + 2) : 1 / (negatives + 2);
      const double z = at.slope * margins[i] + at.offset;
      const double small = std::exp(-std::abs(z));
      const double p = (z > 0 ? 1 : small) / (1 + small);
      loss += std::max(z, 0.0) + std::log1p(small) - target * z;
      gradient.slope += (p - target) * margins[i];
      gradient.offset += p - target;
      curvature.slope += p * (1 - p) * margins[i] * margins[i];
      curvature.offset += p * (1 - p);
      cross += p * (1 - p) * margins[i];
    }
    const double determinant = curvature.slope * curvature.offset - cross * cross;
    return Local{loss,
                 {(cross * gradient.offset - curvature.offset * gradient.slope) / determinant,
                  (cross * gradient.slope - curvature.slope * gradient.offset) / determinant}};
  };

  Sigmoid best{0, std::log((positives + 1) / (negatives + 1))};
  Local local = expand(best);
  double length = 1;
  for (int attempt = 0; attempt < 100 && length > 1e-6; ++attempt) {
    const Sigmoid trial{best.slope + length * local.newton_step.slope,
                        best.offset + length * local.newton_step.offset};
    const Local there = expand(trial);
    if (!(there.loss <= local.loss)) {
      length /= 2;
      continue;
    }
    best = trial;
    if (local.loss - there.loss < 1e-6 * local.loss) {
      break;
    }
    local = there;
    length = 1;
  }
  return best;
}

class Lift : public Classifier {
 public:
  static Declaration declare() {
    return {"lift",
            "LIFT: a linear SVM a label, on distances to that label's own cluster centres.",
            {Parameter::number("ratio", 0.1, "Centres a class, as a share of the smaller class.")
                 .above(0)
                 .at_most(1),
             cost_parameter()}};
  }

  explicit Lift(const Settings& settings)
      : ratio_(settings.number("ratio")), cost_(settings.number("c")) {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    const Training training(features, task);
    const arma::mat signs = training.signs().t();
    std::vector<State> models(signs.n_cols);
    context.parallel_for(models.size(), [&](std::size_t label) {
      context.check_cancelled();
      models[label] = train_label(training.features, signs.col(label), label, context);
    });
    State state;
    for (std::size_t label = 0; label < models.size(); ++label) {
      state.put(std::to_string(label), std::move(models[label]));
    }
    return state;
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    arma::mat scores(state.items().size(), features.instances());
    context.parallel_for(scores.n_rows, [&](std::size_t label) {
      const State& model = state.nested(std::to_string(label));
      if (model.has("constant")) {
        scores.row(label).fill(model.number("constant"));
        return;
      }
      const arma::mat logits =
          model.matrix("weights").t() * distances_to(model.matrix("centres"), features, context);
      const double bias = model.number("bias");
      for (arma::uword i = 0; i < scores.n_cols; ++i) {
        scores.at(label, i) = 1 - 2 / (1 + std::exp(logits[i] + bias));
      }
    });
    return scores;
  }

 private:
  State train_label(const Features& rows, const arma::vec& signs, std::size_t label,
                    const Context& context) const {
    std::vector<Index> positives;
    std::vector<Index> negatives;
    for (Index i = 0; i < signs.n_elem; ++i) {
      (signs[i] > 0 ? positives : negatives).push_back(i);
    }
    const auto smaller = static_cast<double>(std::min(positives.size(), negatives.size()));
    if (smaller == 0) {
      return State().put("constant", signs.front());
    }
    // Rounding makes 0.1 × 30 a little more than 3.
    const auto count = static_cast<std::size_t>(std::ceil(ratio_ * smaller * (1 - 1e-12)));
    Fingerprint key("lift centres");
    key.add(rows.fingerprint()).add(signs).add(count).add(label).add(context.seed());
    const auto centres = context.cached<arma::mat>(key, [&](const Context& inner) {
      const std::mt19937_64 random = context.random("lift", label);
      const arma::mat first = cluster_centres(rows.select(positives), count, random, inner);
      return arma::mat(
          arma::join_rows(first, cluster_centres(rows.select(negatives), count, random, inner)));
    });

    // LIBLINEAR penalises the bias, which centring keeps small.
    arma::mat distances = distances_to(*centres, rows, context);
    const arma::vec mean = arma::mean(distances, 1);
    distances.each_col() -= mean;
    const arma::vec weights = SvmRows(Features(distances)).train(signs, cost_).head(2 * count);
    const Sigmoid sigmoid = fit_sigmoid(distances.t() * weights, signs);
    return State()
        .put("centres", *centres)
        .put("weights", arma::mat(sigmoid.slope * weights))
        .put("bias", sigmoid.offset - sigmoid.slope * arma::dot(weights, mean));
  }

  double ratio_;
  double cost_;
};

}  // namespace hgl::baselines
