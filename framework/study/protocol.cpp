#include "study/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <hgl/sampling.hpp>

#include "data/splits.hpp"
#include "study/damage.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<Index> rows_outside(const std::vector<Index>& rows, const std::vector<Index>& others) {
  std::vector<Index> rest;
  std::ranges::set_difference(rows, others, std::back_inserter(rest));
  return rest;
}

/// For each class, the `count` of its rows that come first in the draw.
std::vector<Index> first_of_classes(const Task& task, const std::vector<Index>& pool,
                                    std::size_t count, const RowDraw& random) {
  std::vector<std::vector<Index>> classes(task.multiclass ? task.labels.n_rows : 0);
  for (const Index row : pool) {
    if (task.multiclass && task.labels.col(row).max() > 0) {
      classes[task.labels.col(row).index_max()].push_back(row);
    }
  }
  std::vector<Index> rows;
  for (const std::vector<Index>& own : classes) {
    std::ranges::copy(sample_rows(own, count, random), std::back_inserter(rows));
  }
  std::ranges::sort(rows);
  return rows;
}

/// Where the data has no test rows that stay the same, the rows that are not drawn are judged.
void draw_per_class(Trial& trial, std::size_t count, const RowDraw& random) {
  const Dataset& dataset = trial.dataset;
  if (!dataset.task.multiclass) {
    trial.inapplicable = "per_class needs one class a row";
    return;
  }
  const bool uses_all = trial.split.test.empty() ||
                        dataset.split.type == SplitRule::Type::per_class ||
                        dataset.split.type == SplitRule::Type::test_fraction;
  const std::vector<Index> pool = uses_all ? dataset.task.labelled() : trial.split.train;
  trial.split.train = first_of_classes(dataset.task, pool, count, random);
  trial.sampled = static_cast<double>(trial.split.train.size()) / static_cast<double>(pool.size());
  if (uses_all) {
    trial.split.test = without_groups_of(rows_outside(pool, trial.split.train), trial.split.train,
                                         dataset.task.groups);
    trial.inapplicable = trial.split.test.empty() ? "per_class leaves no test rows" : "";
  }
}

void hide_hyperedges(Trial& trial, std::size_t draw, std::uint64_t seed) {
  constexpr std::size_t max_hidden = 5000;
  if (hideable_hyperedges(trial.dataset.task) < member_folds) {
    trial.inapplicable = "the data set has too few hyperedges to hide some";
    return;
  }
  HiddenMembers hidden = hide_members(trial.dataset.task, draw % member_folds,
                                      {.folds = member_folds, .max_hyperedges = max_hidden},
                                      seed + draw / member_folds);
  trial.dataset.task = std::move(hidden.task);
  trial.sets = std::move(hidden.sets);
  trial.missing = std::move(hidden.missing);
  trial.test_key.add(draw);
}

const std::vector<std::string> scores{"test", "masked", "members", "clusters"};

void drop_rows(Trial& trial, const std::vector<Index>& dropped) {
  const std::vector<Index> kept = rows_outside(first_numbers(trial.dataset.rows()), dropped);
  trial.dataset = select_rows(trial.dataset, kept);
  if (!trial.hidden.empty()) {
    trial.hidden = columns_of(trial.hidden, kept);
  }
  for (std::vector<Index>* rows : {&trial.split.train, &trial.split.test}) {
    for (Index& row : *rows) {
      row = static_cast<Index>(std::lower_bound(kept.begin(), kept.end(), row) - kept.begin());
    }
  }
}

/// The sizes of the protocol's earlier samples, then that of its own.
std::vector<std::size_t> sample_sizes(const Protocol& protocol, std::size_t pool) {
  const bool by_count = protocol.train_count > 0;
  std::vector<double> amounts = protocol.earlier_samples;
  amounts.push_back(by_count ? static_cast<double>(protocol.train_count) : protocol.train_ratio);
  std::vector<std::size_t> sizes;
  sizes.reserve(amounts.size());
  for (const double amount : amounts) {
    sizes.push_back(std::max<std::size_t>(1, share_of(amount, by_count ? 1 : pool)));
  }
  return sizes;
}

}  // namespace

const std::vector<Parameter>& Protocol::parameters() {
  const auto share = [](const char* name, const char* help) {
    return Parameter::number(name, 0, help).at_least(0).at_most(1);
  };
  static const std::vector<Parameter> parameters = {
      Parameter::number("train_ratio", 1, "The share of training rows to sample.")
          .above(0)
          .at_most(1),
      Parameter::integer("train_count", {}, "The number of training rows to sample.").at_least(1),
      Parameter::integer("per_class", {}, "The number of labelled rows of each class.").at_least(1),
      share("label_noise", "The share of the sampled rows that get another row's labels."),
      share("hyperedge_noise", "The share of the edges' members that become random rows."),
      share("mask_labels", "The share of the sampled rows that lose one positive label."),
      share("mask_cells", "The share of the sampled rows' known label cells that is hidden."),
      share("mask_whole_labels", "The share of the labels that lose all their cells."),
      share("mask_views", "The share of the sampled rows that lose one view."),
      Parameter::choice("mask_rows", {"train", "all"}, "The rows that may lose a view."),
      Parameter::choice(
          "score", scores,
          "Judge the test rows, hidden cells, hidden members of hyperedges, or clusters."),
      Parameter::choice("left_out", {"dropped", "unlabelled"}, "The rows outside the sample."),
      Parameter::component("picker", Kind::picker, {}, "Picks the sample, in place of chance.")};
  return parameters;
}

Protocol Protocol::read(const Value& settings, const Registry& registry) {
  const Value resolved = resolve_parameters(parameters(), settings, "a block", &registry);
  const Settings given(resolved, registry);
  return {
      .train_ratio = given.number("train_ratio"),
      .train_count = given.has("train_count") ? given.integer("train_count") : 0,
      .mask_labels = given.number("mask_labels"),
      .mask_cells = given.number("mask_cells"),
      .mask_whole_labels = given.number("mask_whole_labels"),
      .mask_views = given.number("mask_views"),
      .masks_all_rows = given.text("mask_rows") == "all",
      .score = static_cast<Score>(std::ranges::find(scores, given.text("score")) - scores.begin()),
      .keeps_left_out = given.text("left_out") == "unlabelled",
      .picker = given.has("picker") ? given["picker"] : Value(),
      .per_class = given.has("per_class") ? given.integer("per_class") : 0,
      .label_noise = given.number("label_noise"),
      .hyperedge_noise = given.number("hyperedge_noise")};
}

Fingerprint Protocol::fingerprint() const {
  // This names every member, so a new one does not compile until it has its place in the key.
  const auto& [ratio, count, labels, cells, whole, views, all_rows, judged, keeps, picks, earlier,
               each, wrong_labels, wrong_members] = *this;
  Fingerprint key("protocol");
  key.add(ratio).add(count).add(labels).add(cells).add(views).add(all_rows && views > 0);
  key.add(static_cast<int>(judged)).add(keeps && (ratio < 1 || count > 0)).add(picks.str());
  key.add(whole).add(each).add(wrong_labels).add(wrong_members);
  for (const double amount : earlier) {
    key.add(amount);
  }
  return key;
}

Trial draw_trial(const Dataset& dataset, const Protocol& protocol, std::size_t draw,
                 std::uint64_t seed, const PickRows& pick) {
  const auto random = [&](std::string_view purpose) {
    return RowDraw{Fingerprint(purpose).add(seed).add(static_cast<std::uint64_t>(draw)),
                   dataset.task.groups};
  };
  const bool has_split = protocol.score == Protocol::Score::test || protocol.scores_masked();
  Trial trial{dataset, has_split ? choose_split(dataset, draw, seed) : Split()};
  if (protocol.score == Protocol::Score::members) {
    hide_hyperedges(trial, draw, seed);
  }
  if (protocol.hyperedge_noise > 0) {
    spoil_edges(trial.dataset.task, protocol.hyperedge_noise, random("spoil edges").key);
  }
  const std::vector<Index> pool = trial.split.train;
  if (protocol.train_count > pool.size()) {
    trial.inapplicable = fmt::format("train_count is more than the data set's {}",
                                     counted(pool.size(), "training row"));
    return trial;
  }
  const bool is_picked = !protocol.picker.is_null();
  if (protocol.per_class > 0) {
    draw_per_class(trial, protocol.per_class, random("sample"));
  } else if (!pool.empty()) {
    const std::vector<std::size_t> sizes = sample_sizes(protocol, pool.size());
    trial.split.train =
        is_picked ? pick(pool, sizes)
                  : sample_rows(pool, sizes.back(), random("sample"),
                                first_of_classes(dataset.task, pool, 1, random("sample")));
    trial.sampled =
        static_cast<double>(trial.split.train.size()) / static_cast<double>(pool.size());
  }
  trial.train_key.add_bytes(trial.split.train.data(), trial.split.train.size() * sizeof(Index));
  trial.test_key.add_bytes(trial.split.test.data(), trial.split.test.size() * sizeof(Index));
  if (protocol.mask_labels > 0) {
    mask_labels(trial, protocol.mask_labels, random("mask labels"));
  }
  if (protocol.mask_cells > 0) {
    mask_cells(trial, protocol.mask_cells, random("mask cells"));
  }
  if (protocol.mask_whole_labels > 0) {
    mask_whole_labels(trial, protocol.mask_whole_labels, random("mask whole labels"));
  }
  if (protocol.scores_masked() && trial.inapplicable.empty()) {
    trial.hidden = dataset.task.labels;
    trial.hidden(arma::find(trial.dataset.task.targets().mask()))
        .fill(dataset.task.targets().unknown());
    trial.test_key.add_bytes(trial.hidden.memptr(), trial.hidden.n_elem * sizeof(double));
    trial.inapplicable = Targets(trial.hidden, dataset.task.kind()).labelled().empty()
                             ? "no label cell is masked, so none is judged"
                             : "";
  }
  if (protocol.label_noise > 0) {
    spoil_labels(trial, protocol.label_noise, random("spoil labels"));
  }
  if (protocol.mask_views > 0) {
    std::vector<std::vector<Index>> parts = {has_split ? trial.split.train
                                                       : first_numbers(dataset.rows())};
    if (protocol.masks_all_rows && has_split) {
      // Part by part, so that the test rows lose the same views at every size of sample.
      parts.push_back(trial.split.test);
      parts.push_back(
          rows_outside(rows_outside(first_numbers(dataset.rows()), parts[0]), parts[1]));
    }
    for (const std::vector<Index>& rows : parts) {
      mask_views(trial.dataset.task.views, rows, protocol.mask_views, random("mask views"));
    }
  }
  if (trial.split.train.size() < pool.size() && !protocol.keeps_left_out && !is_picked &&
      protocol.per_class == 0) {
    drop_rows(trial, rows_outside(pool, trial.split.train));
  }
  return trial;
}

}  // namespace hgl
