// The checks of the components that work as fit → state → apply.
#include <fmt/format.h>

#include <hgl/sampling.hpp>

#include "verify/checker.hpp"

namespace hgl::verify {
namespace {

const std::vector<Index> some_rows{2, 5, 25};

bool nearly_equal(const arma::mat& a, const arma::mat& b) {
  return arma::approx_equal(a, b, "both", 1e-6, 1e-6);
}

/// Scores that agree with the sample's labels, but not everywhere.
arma::mat sample_scores(const Task& task) {
  return task.views[0].features.dense().head_rows(sample_labels) - 0.5;
}

/// The cosine of two matrices of scores, each label less its mean; 1 if the first says nothing.
double score_agreement(arma::mat a, arma::mat b) {
  a.each_col() -= arma::vec(arma::mean(a, 1));
  b.each_col() -= arma::vec(arma::mean(b, 1));
  return a.is_zero(1e-9) ? 1 : arma::norm_dot(a, b);
}

}  // namespace

void check_transform(Checker& checker) {
  const auto transform = checker.create<Transform>();
  const auto fit = [&](const Task& task, const Features& features, const Context& context) {
    return transform->fit(features, transform->uses_labels() ? task.labels : arma::mat(), context);
  };
  checker.check("new rows are treated as fitted ones", [&](const Task& task) {
    for (const View& view : task.views) {
      const State state = fit(task, view.features, Context());
      const Features all = transform->apply(state, view.features, Context());
      expect(all.instances() == task.instances() && all.is_finite(),
             "it changed the number of instances, or gave values that are not finite");
      const Features fresh = must_work(
          [&] { return transform->apply(state, view.features.select(some_rows), Context()); });
      expect(nearly_equal(fresh.to_dense(), all.select(some_rows).to_dense()),
             "apply() depends on the other rows that it is given");
    }
  });
  checker.check_repeats([&](const Task& task, const Context& context) {
    const Features& features = task.views[1].features;
    return transform->apply(fit(task, features, context), features, context).fingerprint();
  });
}

void check_stage(Checker& checker) {
  const auto stage = checker.create<Stage>();
  checker.check("keeps the instances and labels", [&](const Task& task) {
    const Task staged = stage->fit(task, false, Context()).task;
    expect(nearly_equal(staged.labels, task.labels), "the labels changed");
    for (const View& view : staged.views) {
      expect(view.features.instances() == task.instances() && view.features.is_finite(),
             "a view has another number of instances, or values that are not finite");
    }
  });
  const auto result = [&](const Task& task, const Context& context) {
    return stage->fit(task, false, context).task.without_labels().fingerprint();
  };
  checker.check_repeats(result);
  if (!stage->uses_labels()) {
    checker.check("ignores the labels, as it declares", [&](const Task& task) {
      expect(result(task, Context()) == result(task.without_labels(), Context()),
             "the task changes with the labels, which would leak them between folds");
    });
  }
  if (!stage->cannot_predict()) {
    checker.check("gives new rows the same views", [&](const Task& task) {
      const Staged staged = stage->fit(task, true, Context());
      const Task fresh = must_work([&] {
        return stage->apply(staged.state, task.select(some_rows).without_labels(), Context());
      });
      const auto shape = [](const View& view) {
        return std::pair(view.name, view.features.dimensions());
      };
      expect(std::ranges::equal(fresh.views, staged.task.views, {}, shape, shape),
             "apply() and fit() give different views");
    });
  }
}

void check_method(Checker& checker) {
  const auto method = checker.create<Method>();
  checker.check("finite scores for every row",
                [&](const Task& task) { method->fit(task, false, Context()); });
  checker.check_repeats([&](const Task& task, const Context& context) {
    return Fingerprint().add(method->fit(task, false, context).scores.values);
  });
  if (method->cannot_predict()) {
    return;
  }
  checker.check("scores new rows much as fit() does", [&](const Task&) {
    // A graph method's new row has edges of its own, so its scores are close and not equal.
    const Task task = sample_task(5, 4 * sample_rows);
    const Fit fit = method->fit(task, true, Context());
    std::vector<Index> unlabelled = first_numbers(task.instances());
    std::erase_if(unlabelled, [&](Index row) { return !task.labels.col(row).is_zero(); });
    const Scores scores =
        must_work([&] { return method->predict(fit.state, task.select(unlabelled), Context()); });
    const double cosine = score_agreement(columns_of(fit.scores.values, unlabelled), scores.values);
    expect(cosine > 0.5,
           fmt::format(
               "on the same rows, the scores of predict() and of fit() have a cosine of {:.2f}",
               cosine));
  });
}

void check_metric(Checker& checker) {
  const auto metric = checker.create<Metric>();
  const auto measured = [&](const Task& task, const std::string& only, const Context& context) {
    const arma::mat scores = sample_scores(task);
    const arma::mat probabilities = 1 / (1 + arma::exp(-scores));
    const auto chosen = arma::conv_to<arma::uchar_mat>::from(scores > 0);
    const TargetKind kind = metric->traits().takes_values ? TargetKind::values : TargetKind::labels;
    Metrics metrics;
    metric->measure({task.labels, scores, chosen, &probabilities, kind}, task.labelled(), only,
                    metrics, context);
    return metrics.values;
  };
  checker.check("gives its figures, also one at a time", [&](const Task& task) {
    const std::vector<MetricInfo> figures = metric->figures();
    const std::map<std::string, double> all = measured(task, "", Context());
    expect(!all.empty(), "it gave no figure");
    for (const auto& [name, value] : all) {
      // One target's own figure has its number after the name.
      expect(std::ranges::count(figures, name.substr(0, name.find(' ')), &MetricInfo::name) == 1,
             name + " is not among figures()");
      expect(std::isfinite(value) && measured(task, name, Context())[name] == value,
             name + " is not finite, or differs when asked for alone");
    }
  });
  checker.check_repeats([&](const Task& task, const Context& context) {
    Fingerprint result;
    for (const auto& [name, value] : measured(task, "", context)) {
      result.add(name).add(value);
    }
    return result;
  });
}

void check_calibration(Checker& checker) {
  const auto calibration = checker.create<Calibration>();
  const auto result = [&](const Task& task, bool multiclass, const Context& context) {
    const arma::mat scores = sample_scores(task);
    arma::mat labels = task.labels;
    for (const Index row : multiclass ? task.labelled() : std::vector<Index>()) {
      labels.col(row).fill(-1);
      labels(scores.col(row).index_max(), row) = 1;
    }
    const State state = calibration->fit(scores, labels, multiclass, context);
    return must_work([&] { return calibration->apply(state, scores, multiclass); });
  };
  checker.check("gives probabilities", [&](const Task& task) {
    const arma::mat p = result(task, false, Context());
    expect(
        arma::size(p) == arma::size(task.labels) && p.is_finite() && p.min() >= 0 && p.max() <= 1,
        "they have the wrong size, or lie outside 0 to 1");
    expect(nearly_equal(arma::sum(result(task, true, Context())), arma::ones(1, p.n_cols)),
           "with one label a row, they do not sum to 1");
  });
  checker.check_repeats([&](const Task& task, const Context& context) {
    return Fingerprint().add(result(task, false, context));
  });
}

void check_decision(Checker& checker) {
  const auto made = checker.create<Decision>();
  const Decision& decision = made->suited_to(false);
  checker.check_repeats([&](const Task& task, const Context& context) {
    const arma::mat scores = sample_scores(task);
    const State state = decision.fit({scores, task.labels, scores, task.labels}, context);
    const arma::uchar_mat chosen =
        must_work([&] { return decision.apply(state, scores, task.labels); });
    expect(arma::size(chosen) == arma::size(scores), "it gave predictions of the wrong size");
    return Fingerprint().add_bytes(chosen.memptr(), chosen.n_elem);
  });
}

}  // namespace hgl::verify
