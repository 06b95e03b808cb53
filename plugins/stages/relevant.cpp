// Joins the features that say more about the labels than chance would, from all views, into one.
// With n labelled rows and r a feature's correlation with a label, the feature is multiplied by
//
//     √(Σ_labels frequency × max(r² − 4 / n, 0))
//
// With `folded`, a dense feature may instead go with the labels by its distance from its mean, as a
// measurement that is bad at both ends does. That correlation must pass 12 / n. If no feature is
// left, every row lacks the view.
//
//     stages: [{type: relevant, most: 200}]
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::stages {
namespace {

constexpr double plain_chance = 4;
constexpr double folded_chance = 12;
constexpr std::size_t max_rows_for_correlations = 20'000;

/// The squares of the factors above.
arma::vec excess_correlations(const View& view, const arma::mat& labels, std::vector<Index> rows,
                              double chance_level) {
  std::erase_if(rows, [&](Index row) { return !view.has(row); });
  const Features features = view.features.select(rows);
  const arma::vec mean = features.mean();
  const arma::vec variance = features.variance();
  const auto count = static_cast<double>(rows.size());
  std::vector<std::vector<Index>> positives(labels.n_rows);
  for (Index i = 0; i < rows.size(); ++i) {
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      if (labels.at(label, rows[i]) > 0) {
        positives[label].push_back(i);
      }
    }
  }
  arma::vec excess(features.dimensions(), arma::fill::zeros);
  for (const std::vector<Index>& own : positives) {
    if (own.empty() || own.size() == rows.size()) {
      continue;
    }
    const double frequency = static_cast<double>(own.size()) / count;
    arma::vec sums(features.dimensions(), arma::fill::zeros);
    for (const Index i : own) {
      features.for_each(i, [&](std::size_t feature, double value) { sums[feature] += value; });
    }
    for (std::size_t j = 0; j < excess.n_elem; ++j) {
      const double covariance = sums[j] / count - frequency * mean[j];
      const double spread = variance[j] * frequency * (1 - frequency);
      if (spread > 0) {
        excess[j] +=
            frequency * std::max(covariance * covariance / spread - chance_level / count, 0.0);
      }
    }
  }
  return excess;
}

/// The same for values, each of which counts alike.
arma::vec excess_with_values(const View& view, const arma::mat& values, std::vector<Index> labelled,
                             double chance_level) {
  std::erase_if(labelled, [&](Index row) { return !view.has(row); });
  arma::vec excess(view.features.dimensions(), arma::fill::zeros);
  for (std::size_t target = 0; target < values.n_rows; ++target) {
    std::vector<Index> rows = labelled;
    std::erase_if(rows, [&](Index row) { return std::isnan(values.at(target, row)); });
    if (rows.size() < 2) {
      continue;
    }
    const Features features = view.features.select(rows);
    const auto count = static_cast<double>(rows.size());
    arma::rowvec own = columns_of(values.row(target), rows);
    own = arma::normalise(own - arma::mean(own));
    const arma::vec products = combine_instances(own, features, features.mean()).t();
    const arma::vec variance = features.variance();
    for (const arma::uword j : arma::uvec(arma::find(variance > 0))) {
      excess[j] += std::max(products[j] * products[j] / variance[j] - chance_level, 0.0) / count;
    }
  }
  return excess;
}

arma::vec excess_of(const View& view, const Task& task, const std::vector<Index>& rows,
                    bool folds) {
  const auto excess = task.continuous ? excess_with_values : excess_correlations;
  arma::vec plain = excess(view, task.labels, rows, plain_chance);
  std::vector<Index> present = rows;
  std::erase_if(present, [&](Index row) { return !view.has(row); });
  if (!folds || view.features.is_sparse() || present.empty()) {
    return plain;
  }
  arma::mat folded = columns_of(view.features.dense(), present);
  folded.each_col() -= arma::vec(arma::mean(folded, 1));
  folded = arma::abs(folded);
  return arma::max(plain,
                   excess({"", Features(std::move(folded))}, columns_of(task.labels, present),
                          first_numbers(present.size()), folded_chance));
}

/// The features whose factor is not 0, multiplied by it.
class Narrowing {
 public:
  Narrowing(const Task& task, const arma::mat& factors) : views_(task.views), factors_(factors) {
    for (const double factor : factors) {
      places_.push_back(count_);
      count_ += factor != 0 ? 1 : 0;
    }
    std::size_t dimensions = 0;
    for (const View& view : views_) {
      offsets_.push_back(dimensions);
      dimensions += view.features.dimensions();
    }
    offsets_.push_back(dimensions);
    if (dimensions != factors.n_elem) {
      throw InputError("the parts of the model do not fit together");
    }
  }

  /// `fill` stands for a missing view.
  View joined(const arma::mat& fill, bool is_sparse) const {
    const std::size_t rows = views_[0].features.instances();
    arma::mat dense(is_sparse ? 0 : count_, rows, arma::fill::zeros);
    std::vector<arma::uword> features;
    std::vector<double> values;
    arma::uvec starts(rows + 1, arma::fill::zeros);
    std::vector<Index> missing;
    for (Index row = 0; row < rows; ++row) {
      const bool has_any = visit_row(row, fill, [&](std::size_t place, double value) {
        if (is_sparse) {
          features.push_back(place);
          values.push_back(value);
        } else {
          dense.at(place, row) = value;
        }
      });
      starts[row + 1] = values.size();
      if (!has_any) {
        missing.push_back(row);
      }
    }
    return {"relevant",
            is_sparse ? Features(arma::sp_mat(arma::uvec(features), starts, arma::vec(values),
                                              count_, rows))
                      : Features(std::move(dense)),
            std::move(missing)};
  }

 private:
  bool keeps_any(std::size_t view) const {
    const auto place = [&](std::size_t feature) {
      return feature < places_.size() ? places_[feature] : count_;
    };
    return place(offsets_[view + 1]) > place(offsets_[view]);
  }

  /// Calls visit(place, value) for each kept value. A row with none of them is not filled.
  template <class Visit>
  bool visit_row(Index row, const arma::mat& fill, const Visit& visit) const {
    bool has_any = false;
    for (std::size_t view = 0; view < views_.size(); ++view) {
      has_any = has_any || (keeps_any(view) && views_[view].has(row));
    }
    for (std::size_t view = 0; has_any && view < views_.size(); ++view) {
      const auto offer = [&, offset = offsets_[view]](std::size_t feature, double value) {
        if (const double scaled = factors_[offset + feature] * value; scaled != 0) {
          visit(places_[offset + feature], scaled);
        }
      };
      if (views_[view].has(row)) {
        views_[view].features.for_each(row, offer);
      } else if (!views_[view].features.is_sparse()) {
        for (std::size_t feature = 0; feature < views_[view].features.dimensions(); ++feature) {
          offer(feature, fill(offsets_[view] + feature));
        }
      }
    }
    return has_any;
  }

  const std::vector<View>& views_;
  const arma::mat& factors_;
  /// Where each view's features begin, and how many kept features precede each feature.
  std::vector<std::size_t> offsets_;
  std::vector<std::size_t> places_;
  std::size_t count_ = 0;
};

class Relevant : public Stage {
 public:
  static Declaration declare() {
    return {"relevant",
            "Joins the features that go with the labels beyond chance into one view, weighted by "
            "how much.",
            {Parameter::integer("most", 1000, "The most features to keep.").at_least(1),
             Parameter::flag("folded", false,
                             "Also keep features that tell by their distance from their mean.")},
            {.takes_values = true}};
  }

  explicit Relevant(const Settings& settings)
      : most_(settings.integer("most")), folds_(settings.flag("folded")) {}

  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    std::mt19937_64 random = context.random("relevant");
    std::vector<Index> rows = shuffled(task.labelled(), random);
    rows.resize(std::min(rows.size(), max_rows_for_correlations));
    std::ranges::sort(rows);
    arma::vec factors;
    for (const View& view : task.views) {
      context.check_cancelled();
      factors = arma::join_cols(
          factors, arma::vec(arma::sqrt(view.weight * excess_of(view, task, rows, folds_))));
    }
    if (factors.n_elem > most_) {
      const arma::uvec order = arma::stable_sort_index(factors, "descend");
      factors(order.tail(factors.n_elem - most_)).zeros();
    }
    // A missing sparse view is filled with zeros, and so stays sparse.
    const bool is_sparse =
        std::ranges::any_of(task.views, [](const View& view) { return view.features.is_sparse(); });
    State state;
    state.put("factors", arma::mat(factors))
        .put("fill", arma::mat(view_means(task.views)))
        .put("sparse", is_sparse ? 1.0 : 0.0);
    return {apply(state, std::move(task), context), state};
  }

  Task apply(const State& state, Task fresh, const Context& /*context*/) const override {
    fresh.views = {Narrowing(fresh, state.matrix("factors"))
                       .joined(state.matrix("fill"), state.number("sparse") != 0)};
    return fresh;
  }

 private:
  std::size_t most_;
  bool folds_;
};

}  // namespace
}  // namespace hgl::stages

HGL_PLUGIN("relevant", hgl::stages::Relevant)
