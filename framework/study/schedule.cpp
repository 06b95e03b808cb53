#include <fmt/format.h>

#include <algorithm>

#include "data/splits.hpp"
#include "study/comparison.hpp"
#include "study/judging.hpp"
#include "study/steps.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_runs = 2'000'000;
/// Raised by a release that corrects results, so that no run stored before it passes as current.
constexpr int results_edition = 3;

StudyLayout::Data describe_data(const StudyDataset& source, const Dataset& dataset,
                                const Study& study) {
  StudyLayout::Data data{source.name,
                         source.given != nullptr ? "" : to_yaml(source.description),
                         dataset.fingerprint().hex(),
                         dataset.rows(),
                         dataset.task.labels.n_rows,
                         {}};
  for (const View& view : dataset.task.views) {
    data.views.push_back(view.name);
  }
  // One draw of a few rows would say nothing.
  constexpr std::size_t usual_draws = 10;
  const bool draws_few = std::ranges::any_of(study.blocks, [](const VaryBlock& block) {
    return std::ranges::count(block.layout.keys, "per_class") > 0;
  });
  data.repeats = study.repeats.value_or(
      draws_few               ? usual_draws
      : study.needs_no_labels ? member_folds
                              : std::max<std::size_t>(1, dataset.split.train_rows.size()));
  if (dataset.split.type == SplitRule::Type::folds) {
    data.folds = static_cast<std::size_t>(dataset.split.amount);
  }
  return data;
}

std::size_t datasets_with_values(const Schedule& schedule) {
  return std::ranges::count_if(schedule.datasets,
                               [](const Dataset& one) { return one.task.continuous; });
}

std::vector<std::string> default_metrics(const Schedule& schedule) {
  if (const std::size_t count = datasets_with_values(schedule); count > 0) {
    return {"r2", count == schedule.datasets.size() ? "interval_coverage" : "f1"};
  }
  if (std::ranges::all_of(schedule.datasets,
                          [](const Dataset& one) { return one.task.label_names.size() == 1; })) {
    return {"macro_auc", "average_precision"};
  }
  if (std::ranges::all_of(schedule.datasets,
                          [](const Dataset& dataset) { return dataset.task.multiclass; })) {
    return {"accuracy"};  // With one label a row, F1 is the same.
  }
  // A row has too few masked cells to be judged by itself.
  if (std::ranges::any_of(schedule.runs, [](const PlannedRun& run) {
        return run.variant->protocol.scores_masked();
      })) {
    return {"micro_f1", "micro_aupr"};
  }
  return {"f1", "accuracy"};
}

/// A block of members or clusters has metrics of its own.
void choose_metrics(const Study& study, const Registry& registry, Schedule& schedule) {
  StudyLayout& layout = schedule.layout;
  const std::size_t with_values = datasets_with_values(schedule);
  for (std::size_t at = 0; at < study.blocks.size(); ++at) {
    const Protocol::Score score = study.variant(study.blocks[at], 0, 0).protocol.score;
    const bool is_apart = score == Protocol::Score::members || score == Protocol::Score::clusters;
    std::vector<MetricInfo> infos =
        !is_apart
            ? study_metrics(registry, with_values != schedule.datasets.size(), with_values > 0)
        : score == Protocol::Score::members ? member_metrics(registry)
                                            : cluster_metrics(registry);
    std::erase_if(infos, [](const MetricInfo& info) { return info.name == "seconds"; });
    std::ranges::copy_if(infos, std::back_inserter(layout.measured), [&](const MetricInfo& info) {
      return std::ranges::count(layout.measured, info.name, &MetricInfo::name) == 0;
    });
    std::vector<std::string>& own = layout.blocks[at].metrics;
    std::ranges::copy_if(study.metrics, std::back_inserter(own), [&](const std::string& name) {
      return name == "seconds" || std::ranges::count(infos, name, &MetricInfo::name) > 0;
    });
    if (own.empty()) {
      own = is_apart ? std::vector{infos[0].name, infos[1].name} : default_metrics(schedule);
    }
  }
  layout.measured.push_back({"seconds", "seconds", false});
  layout.metrics = layout.blocks.front().metrics;
  for (const std::string& name : study.metrics) {
    if (std::ranges::count(layout.measured, name, &MetricInfo::name) == 0) {
      throw InputError(study.file.at("metrics").location(),
                       "the metric " + name + " judges nothing that this study scores");
    }
  }
}

class Scheduler {
 public:
  Scheduler(const Study& study, const ContentKeys& keys, Schedule& schedule, bool seeds_all)
      : study_(study), content_(keys), schedule_(schedule), seeds_all_(seeds_all) {
    for (const Dataset& dataset : schedule.datasets) {
      Fingerprint& key = data_keys_.emplace_back(keys.of(dataset));
      if (schedule.layout.keeps_scores) {  // Names change no metric, but the kept files hold them.
        for (const auto* names : {&dataset.ids, &dataset.task.label_names}) {
          for (const std::string& name : *names) {
            key.add(name);
          }
        }
      }
      has_test_rows_.push_back(!dataset.task.labelled().empty() &&
                               !choose_split(dataset, 0, 0).test.empty());
    }
  }

  void add_block(const VaryBlock& block) {
    StudyLayout::Block described = block.layout;
    tests_rows_ = described.test == "rows";
    for (std::size_t point = 0; point < block.points.size(); ++point) {
      for (const std::size_t method : block.methods) {
        add_entries(block, point, method, described.entries);
      }
    }
    std::ranges::stable_sort(described.entries, {}, &StudyLayout::Entry::dataset);
    schedule_.layout.blocks.push_back(std::move(described));
  }

  /// Lists the runs repeat by repeat, so that the work is even and the time left can be told.
  void finish() {
    std::map<std::string, std::size_t> positions;
    std::size_t trial_number = 0;
    for (auto& [trial, runs] : trials_) {
      // Each trial starts one lane later, so that no shard gets all runs of a slow method.
      std::size_t lane = trial_number++;
      for (PlannedRun& run : runs) {
        run.lane = tuners_.contains(run.key) ? 0 : lane++;
        positions.emplace(run.key, schedule_.runs.size());
        schedule_.runs.push_back(std::move(run));
      }
    }
    for (const auto& [key, tuner] : tuners_) {
      PlannedRun& run = schedule_.runs[positions.at(key)];
      run.tuned_by = positions.at(tuner);
      run.lane = schedule_.runs[*run.tuned_by].lane;
    }
  }

 private:
  struct Keyed {
    std::shared_ptr<const Variant> variant;
    Fingerprint spec;
    Fingerprint protocol;
  };

  Keyed keyed(Variant variant) const {
    const Fingerprint spec = content_.of(variant.spec);
    const Fingerprint protocol = content_.of(variant.protocol);
    return {std::make_shared<const Variant>(std::move(variant)), spec, protocol};
  }

  /// What a block with `tune: once` tunes on, unless that is the variant itself.
  std::optional<Keyed> tuner_of(const Variant& variant, std::size_t method) const {
    // Tuning must never see the cells that are judged.
    const Protocol base = variant.protocol.scores_masked() ? variant.protocol : Protocol();
    if (variant.spec.tuning().grid.empty() ||
        (!variant.changes_spec && variant.protocol.fingerprint() == base.fingerprint())) {
      return std::nullopt;
    }
    return keyed({base, false, study_.methods[method].spec, {}});
  }

  void check_suits(const Protocol& protocol, std::size_t dataset) const {
    const StudyLayout::Data& data = schedule_.layout.datasets[dataset];
    if (protocol.score == Protocol::Score::test && protocol.per_class == 0 &&
        !has_test_rows_[dataset]) {
      throw InputError(study_.datasets[dataset].description.location(),
                       fmt::format("{} has no test rows to compare methods on; give it 'train' and "
                                   "'test', or a split such as 'split: {{test_fraction: 0.3}}'",
                                   in_quotes(data.name)));
    }
    if (protocol.mask_views > 0 && data.views.size() < 2) {
      throw InputError(study_.file.at("vary").location(),
                       fmt::format("mask_views needs two views or more, but {} has one; give "
                                   "the block a 'datasets' list without it",
                                   in_quotes(data.name)));
    }
  }

  void add_entries(const VaryBlock& block, std::size_t point, std::size_t method,
                   std::vector<StudyLayout::Entry>& entries) {
    const Keyed varied = keyed(study_.variant(block, point, method));
    const std::optional<Keyed> tuner =
        block.layout.tunes_once ? tuner_of(*varied.variant, method) : std::nullopt;
    for (const std::size_t dataset : block.datasets) {
      check_suits(varied.variant->protocol, dataset);
      const StudyLayout::Data& data = schedule_.layout.datasets[dataset];
      StudyLayout::Entry entry{dataset, method, point, varied.variant->applies, {}};
      for (std::size_t draw = 0; draw < data.repeats * data.folds; ++draw) {
        const std::string tuned_by = tuner ? add_run(*tuner, dataset, draw, "") : "";
        entry.runs.push_back(add_run(varied, dataset, draw, tuned_by));
      }
      entries.push_back(std::move(entry));
    }
  }

  std::string add_run(const Keyed& keyed, std::size_t dataset, std::size_t draw,
                      const std::string& tuned_by) {
    if (++count_ > max_runs) {
      throw InputError(study_.file.location(),
                       fmt::format("this study has over {} runs; vary fewer values", max_runs));
    }
    const std::uint64_t study_seed = schedule_.layout.seed;
    const std::uint64_t seed =
        (seeds_all_ ? study_seed : keyed.variant->spec.seed().value_or(study_seed)) + draw;
    Fingerprint content("run");
    content.add(results_edition)
        .add(data_keys_[dataset])
        .add(keyed.protocol)
        .add(draw)
        .add(study_seed);
    content.add(keyed.spec).add(seed).add(tuned_by);
    const SplitRule& rule = schedule_.datasets[dataset].split;
    const Protocol& protocol = keyed.variant->protocol;
    const StudyLayout::Data& data = schedule_.layout.datasets[dataset];
    const bool keeps_parts = tests_rows_ || data.repeats * data.folds == 1 ||
                             protocol.score == Protocol::Score::clusters ||
                             (protocol.score == Protocol::Score::test &&
                              rule.type == SplitRule::Type::listed && rule.train_rows.size() == 1);
    std::string key = content.add(tests_rows_).hex();
    if (keys_.insert(key).second) {
      trials_[{draw, dataset, keyed.protocol}].push_back(
          {key, dataset, draw, seed, keyed.variant, {}, 0, keeps_parts});
      if (!tuned_by.empty()) {
        tuners_.emplace(key, tuned_by);
      }
    }
    return key;
  }

  const Study& study_;
  ContentKeys content_;
  Schedule& schedule_;
  bool seeds_all_;
  bool tests_rows_ = false;
  std::vector<Fingerprint> data_keys_;
  std::vector<bool> has_test_rows_;
  std::size_t count_ = 0;
  std::set<std::string> keys_;
  std::map<std::tuple<std::size_t, std::size_t, Fingerprint>, std::vector<PlannedRun>> trials_;
  /// From a run's key to that of the run which tunes it.
  std::map<std::string, std::string> tuners_;
};

}  // namespace

Schedule schedule_study(const Value& file, const Registry& registry, const StudyOptions& options,
                        const Context& context) {
  const Study study = read_study(file, registry, options.load, options.datasets);
  Schedule schedule{.descriptions = {file}};
  StudyLayout& layout = schedule.layout;
  layout.title = study.title;
  layout.file = Path(study.file.location().file).filename().string();
  layout.yaml = to_yaml(study.file);
  layout.seed = options.seed.value_or(study.seed.value_or(0));
  layout.keeps_scores = options.keep_scores || study.keeps_scores;
  layout.names = study.names;
  layout.style = study.style;
  LoadOptions loading = options.load;
  loading.labels_optional = loading.labels_optional || study.needs_no_labels;
  for (const StudyDataset& source : study.datasets) {
    schedule.datasets.push_back(source.given != nullptr
                                    ? *source.given
                                    : load_dataset(source.description, loading, context));
    schedule.descriptions.push_back(source.description);
    layout.datasets.push_back(describe_data(source, schedule.datasets.back(), study));
  }
  for (const StudyMethod& method : study.methods) {
    const bool has_params = method.spec.tree().find("params") != nullptr;
    layout.methods.push_back(
        {method.name, to_yaml(has_params ? method.spec.tree() : method.spec.resolved())});
  }
  Scheduler scheduler(study, {registry, options.code}, schedule, options.seed || study.seed);
  for (const VaryBlock& block : study.blocks) {
    scheduler.add_block(block);
  }
  scheduler.finish();
  choose_metrics(study, registry, schedule);
  return schedule;
}

}  // namespace hgl
