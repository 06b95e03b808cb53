// Thresholds tuned on held-out scores. With `best` as a row's highest score, a row gets no label
// if best ≤ floor; otherwise it gets its best label and each other one with
//
//     score > threshold + slope × best
//
// All three numbers are chosen to maximise the metric. If every labelled row has exactly one label,
// the rule is `top`. A lone label has one threshold, and its `f1` is that label's own.
//
//     decision: {type: tuned, metric: macro_f1, per_label: true}
#include <algorithm>
#include <array>
#include <hgl/plugin.hpp>
#include <hgl/toolkit/choose.hpp>

namespace hgl::decisions {
namespace {

constexpr double below_all = std::numeric_limits<double>::lowest();
constexpr double above_all = std::numeric_limits<double>::max();
// With fewer positives, a label's own threshold is mostly noise.
constexpr double min_positives_for_own_threshold = 5;

enum class Goal { f1, accuracy, micro_f1, macro_f1 };

// A held-out cell, which is chosen when its key exceeds a threshold.
struct KeyedCell {
  double key;
  Index label;
  Index row;
};

// A metric, kept up to date while cells are chosen one by one. Each metric is a mean over groups of
// cells: rows, labels, or all cells as one.
class Tally {
 public:
  Tally(Goal goal, const arma::mat& truth)
      : goal_(goal), truth_(&truth), groups_(group_of(truth.n_rows - 1, truth.n_cols - 1) + 1) {
    for (Index row = 0; row < truth.n_cols; ++row) {
      for (Index label = 0; label < truth.n_rows; ++label) {
        groups_[group_of(label, row)].total += truth.at(label, row) > 0 ? 1 : 0;
      }
    }
    for (const Group& group : groups_) {
      sum_ += value_of(group);
    }
  }

  void change(const KeyedCell& cell, double by) {
    Group& group = groups_[group_of(cell.label, cell.row)];
    sum_ -= value_of(group);
    group.total += by;
    group.hits += truth_->at(cell.label, cell.row) > 0 ? by : 0;
    sum_ += value_of(group);
  }

  double value() const { return sum_ / static_cast<double>(groups_.size()); }

 private:
  struct Group {
    double hits = 0;
    double total = 0;  // true cells plus chosen cells
  };

  std::size_t group_of(std::size_t label, std::size_t row) const {
    if (goal_ == Goal::micro_f1) {
      return 0;
    }
    return goal_ == Goal::macro_f1 ? label : row;
  }

  double value_of(const Group& group) const {
    if (group.total == 0) {
      return 1;
    }
    return goal_ == Goal::accuracy ? group.hits / (group.total - group.hits)
                                   : 2 * group.hits / group.total;
  }

  Goal goal_;
  const arma::mat* truth_;
  std::vector<Group> groups_;
  double sum_ = 0;
};

struct Cut {
  double threshold;
  double value;
};

// The best threshold for cells that the tally does not hold yet. The metric is smoothed over nearby
// thresholds first, since its very highest point is mostly luck.
Cut best_cut(std::vector<KeyedCell> cells, Tally tally) {
  constexpr int steps = 256;
  constexpr int reach = 12;
  std::sort(cells.begin(), cells.end(), [](const KeyedCell& a, const KeyedCell& b) {
    return std::tie(b.key, a.row, a.label) < std::tie(a.key, b.row, b.label);
  });
  if (cells.empty()) {
    return {above_all, tally.value()};
  }
  const double range = cells.front().key - cells.back().key;
  const double step = (range > 0 ? range : 1) / (steps - 2 * reach - 2);
  const auto threshold_at = [&](double place) {
    return cells.front().key - (place - reach - 0.5) * step;
  };
  std::array<double, steps> curve{};
  auto next = cells.begin();
  for (int place = 0; place < steps; ++place) {
    for (; next != cells.end() && next->key > threshold_at(place); ++next) {
      tally.change(*next, 1);
    }
    curve[place] = tally.value();
  }

  double best = below_all;
  int first = 0;
  int last = 0;
  for (int place = 0; place < steps; ++place) {
    double smooth = 0;
    for (int offset = 1 - reach; offset < reach; ++offset) {
      smooth += (reach - std::abs(offset)) * curve[std::clamp(place + offset, 0, steps - 1)];
    }
    smooth /= reach * reach;
    if (smooth > best + 1e-12) {
      best = smooth;
      first = last = place;
    } else if (smooth > best - 1e-12 && last == place - 1) {
      last = place;
    }
  }
  return {threshold_at((first + last) / 2.0), best};
}

struct Rule {
  double slope = 0;
  double floor = below_all;
  arma::vec thresholds;
  double value = below_all;
};

// The search for the rule of one slope.
class RuleSearch {
 public:
  RuleSearch(const DecisionData& data, Goal goal, double slope)
      : truth_(data.held_out_labels), empty_(goal, truth_), best_(truth_.n_cols), slope_(slope) {
    others_.reserve(truth_.n_elem);
    for (Index row = 0; row < truth_.n_cols; ++row) {
      const double* scores = data.held_out_scores.colptr(row);
      const auto top =
          static_cast<Index>(std::max_element(scores, scores + truth_.n_rows) - scores);
      best_[row] = scores[top];
      for (Index label = 0; label < truth_.n_rows; ++label) {
        if (truth_.at(label, row) != 0) {
          (label == top ? tops_ : others_)
              .push_back({scores[label] - slope * best_[row], label, row});
        }
      }
    }
  }

  double lone_threshold() const { return best_cut(tops_, empty_).threshold; }

  Rule search(bool per_label) const {
    const std::vector<KeyedCell> likely = likeliest(others_, count_positives(others_));
    double floor = below_all;
    Cut cut = tune_threshold(likely, floor);
    if (const Cut raised = tune_floor(likely, cut.threshold); raised.threshold > below_all) {
      floor = raised.threshold;
      cut = tune_threshold(likely, floor);
    }
    Rule rule{slope_, floor, arma::vec(truth_.n_rows, arma::fill::value(cut.threshold)), cut.value};
    if (per_label) {
      tune_each_label(rule);
    }
    return rule;
  }

 private:
  double count_positives(const std::vector<KeyedCell>& cells) const {
    return static_cast<double>(
        std::count_if(cells.begin(), cells.end(),
                      [&](const KeyedCell& cell) { return truth_.at(cell.label, cell.row) > 0; }));
  }

  // No good threshold lets many more cells pass than there are positives.
  static std::vector<KeyedCell> likeliest(std::vector<KeyedCell> cells, double positives) {
    const auto most = static_cast<std::size_t>(5 * positives + 20);
    if (cells.size() > most) {
      const auto cut = cells.begin() + static_cast<std::ptrdiff_t>(most);
      std::nth_element(cells.begin(), cut, cells.end(),
                       [](const KeyedCell& a, const KeyedCell& b) { return a.key > b.key; });
      const double lowest = cut->key;
      std::erase_if(cells, [&](const KeyedCell& cell) { return cell.key < lowest; });
      cells.shrink_to_fit();
    }
    return cells;
  }

  Tally with_tops(double floor) const {
    Tally tally = empty_;
    for (const KeyedCell& cell : tops_) {
      if (best_[cell.row] > floor) {
        tally.change(cell, 1);
      }
    }
    return tally;
  }

  Cut tune_threshold(std::vector<KeyedCell> cells, double floor) const {
    std::erase_if(cells, [&](const KeyedCell& cell) { return best_[cell.row] <= floor; });
    return best_cut(std::move(cells), with_tops(floor));
  }

  Cut tune_floor(std::vector<KeyedCell> cells, double threshold) const {
    std::erase_if(cells, [&](const KeyedCell& cell) { return cell.key <= threshold; });
    cells.insert(cells.end(), tops_.begin(), tops_.end());
    Tally all = empty_;
    for (KeyedCell& cell : cells) {
      cell.key = best_[cell.row];
      all.change(cell, 1);
    }
    const Cut cut = best_cut(std::move(cells), empty_);
    return cut.value > all.value() + 1e-9 ? cut : Cut{below_all, all.value()};
  }

  // One round of coordinate ascent from the shared threshold.
  void tune_each_label(Rule& rule) const {
    std::vector<std::vector<KeyedCell>> by_label(truth_.n_rows);
    for (const KeyedCell& cell : others_) {
      if (best_[cell.row] > rule.floor) {
        by_label[cell.label].push_back(cell);
      }
    }
    Tally tally = with_tops(rule.floor);
    const auto change_label = [&](Index label, double by) {
      for (const KeyedCell& cell : by_label[label]) {
        if (cell.key > rule.thresholds[label]) {
          tally.change(cell, by);
        }
      }
    };
    for (Index label = 0; label < truth_.n_rows; ++label) {
      change_label(label, 1);
    }
    for (Index label = 0; label < truth_.n_rows; ++label) {
      const double positives = count_positives(by_label[label]);
      if (positives >= min_positives_for_own_threshold) {
        change_label(label, -1);
        rule.thresholds[label] = best_cut(likeliest(by_label[label], positives), tally).threshold;
        change_label(label, 1);
      }
    }
    rule.value = tally.value();
  }

  const arma::mat& truth_;
  Tally empty_;
  std::vector<double> best_;
  double slope_;
  std::vector<KeyedCell> tops_;
  std::vector<KeyedCell> others_;
};

bool has_one_label_a_row(const arma::mat& labels) {
  for (arma::uword row = 0; row < labels.n_cols; ++row) {
    if (!labels.unsafe_col(row).is_zero() &&
        std::count(labels.begin_col(row), labels.end_col(row), 1.0) != 1) {
      return false;
    }
  }
  return true;
}

class Tuned : public Decision {
 public:
  static Declaration declare() {
    return {"tuned",
            "Tunes its thresholds on the scores that labelled rows get while they are held out.",
            {Parameter::choice("metric", {"f1", "accuracy", "micro_f1", "macro_f1"},
                               "What the thresholds maximise."),
             Parameter::flag("per_label", false, "Give each frequent label its own threshold."),
             Parameter::number("slope", "auto",
                               "How much of a row's best score is added to its threshold.")
                 .at_least(0)
                 .at_most(1)
                 .or_auto()},
            {.uses_held_out = true}};
  }

  explicit Tuned(const Settings& settings)
      : goal_(std::map<std::string, Goal>{{"f1", Goal::f1},
                                          {"accuracy", Goal::accuracy},
                                          {"micro_f1", Goal::micro_f1},
                                          {"macro_f1", Goal::macro_f1}}
                  .at(settings.text("metric"))),
        per_label_(settings.flag("per_label")) {
    if (const std::optional<double> slope = settings.number_or_auto("slope")) {
      slopes_ = {*slope};
    }
  }

  State fit(const DecisionData& data, const Context& context) const override {
    const arma::uword label_count = data.labels.n_rows;
    Rule best{0, 0, arma::vec(label_count, arma::fill::zeros)};  // the sign rule
    if (label_count > 1 && has_one_label_a_row(data.labels)) {
      best = {0, below_all, arma::vec(label_count, arma::fill::value(above_all))};
    } else if (label_count == 1 && !data.held_out_labels.is_empty()) {
      best.floor = RuleSearch(data, goal_ == Goal::f1 ? Goal::micro_f1 : goal_, 0).lone_threshold();
    } else if (!data.held_out_labels.is_empty()) {
      std::vector<Rule> rules(slopes_.size());
      // A search holds every cell, so large ones take turns.
      const std::size_t together = data.held_out_labels.n_elem > 4'000'000 ? rules.size() : 1;
      context.parallel_blocks(rules.size(), together, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          context.check_cancelled();
          rules[i] = RuleSearch(data, goal_, slopes_[i]).search(per_label_);
        }
      });
      best = *std::max_element(rules.begin(), rules.end(),
                               [](const Rule& a, const Rule& b) { return a.value < b.value; });
    }
    return State()
        .put("slope", best.slope)
        .put("floor", best.floor)
        .put("thresholds", best.thresholds);
  }

  arma::uchar_mat apply(const State& state, const arma::mat& scores,
                        const arma::mat& labels) const override {
    const arma::rowvec best = arma::max(scores, 0);
    arma::mat relative = scores;
    relative.each_row() -= state.number("slope") * best;
    arma::uchar_mat chosen = choose_labels(relative, labels, state.matrix("thresholds"), 0);
    const double floor = state.number("floor");
    for (arma::uword row = 0; row < scores.n_cols; ++row) {
      if (best[row] <= floor) {
        chosen.col(row).zeros();
      } else if (const arma::uword top = best_open(scores, labels, row); top < scores.n_rows) {
        chosen.at(top, row) = 1;
      }
    }
    return chosen;
  }

  Value results(const State& state, const std::vector<std::string>& names) const override {
    const arma::mat& thresholds = state.matrix("thresholds");
    if (names.size() == 1) {
      return Value::map({{"threshold", state.number("floor")}});
    }
    Value rule = Value::map();
    if (thresholds.min() == above_all) {
      rule.set("rule", "top");
    } else if (thresholds.min() == thresholds.max()) {
      rule = Value::map({{"threshold", thresholds.min()}, {"slope", state.number("slope")}});
    } else {
      std::vector<Value::Entry> by_label;
      for (std::size_t label = 0; label < names.size(); ++label) {
        by_label.emplace_back(names[label], thresholds(label));
      }
      rule = Value::map({{"thresholds", Value::map(by_label)}, {"slope", state.number("slope")}});
    }
    if (state.number("floor") > below_all) {
      rule.set("floor", state.number("floor"));
    }
    return rule;
  }

 private:
  // The row's best label that is not known to be negative; none if it has a known positive.
  static arma::uword best_open(const arma::mat& scores, const arma::mat& labels, arma::uword row) {
    arma::uword top = scores.n_rows;
    for (arma::uword label = 0; label < scores.n_rows; ++label) {
      if (labels.at(label, row) > 0) {
        return scores.n_rows;
      }
      if (labels.at(label, row) == 0 &&
          (top == scores.n_rows || scores.at(label, row) > scores.at(top, row))) {
        top = label;
      }
    }
    return top;
  }

  Goal goal_;
  bool per_label_;
  std::vector<double> slopes_{0, 0.25, 0.5, 0.75};
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("tuned", hgl::decisions::Tuned)
