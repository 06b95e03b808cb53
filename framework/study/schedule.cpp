#include "study/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/yaml.hpp"
#include "data/splits.hpp"
#include "study/content_key.hpp"

namespace hgl {
namespace {

constexpr std::size_t most_runs = 2'000'000;

StudyLayout::Data describe_data(const StudyDataset& source, const Dataset& dataset,
                                const Study& study) {
  if (choose_split(dataset, 0, 0).test.empty()) {
    throw InputError(source.description.location(),
                     fmt::format("{} has no test rows to compare methods on; give it 'train' and "
                                 "'test', or a split such as 'split: {{test_fraction: 0.3}}'",
                                 in_quotes(source.name)));
  }
  StudyLayout::Data data{source.name,    to_yaml(source.description), dataset.fingerprint().hex(),
                         dataset.rows(), dataset.truth.n_rows,        {}};
  for (const View& view : dataset.views) {
    data.views.push_back(view.name);
  }
  data.repeats = study.repeats.value_or(std::max<std::size_t>(1, dataset.split.train_rows.size()));
  if (dataset.split.type == SplitRule::Type::folds) {
    data.folds = static_cast<std::size_t>(dataset.split.amount);
  }
  return data;
}

StudyLayout::Block describe_block(const VaryBlock& block) {
  StudyLayout::Block described{block.title, block.keys, {}, block.together, block.tunes_once, {}};
  for (const std::vector<Value>& point : block.points) {
    described.points.emplace_back();
    for (const Value& value : point) {
      described.points.back().push_back(value.is_scalar() ? value.text() : value.str());
    }
  }
  return described;
}

class Scheduler {
 public:
  Scheduler(const Study& study, Schedule& schedule, bool seeds_all)
      : study_(study), schedule_(schedule), seeds_all_(seeds_all) {
    for (const Dataset& dataset : schedule.datasets) {
      data_keys_.push_back(content_key(dataset, study.methods.front().spec.registry()));
    }
  }

  void add_block(const VaryBlock& block) {
    StudyLayout::Block described = describe_block(block);
    for (std::size_t point = 0; point < block.points.size(); ++point) {
      for (const std::size_t method : block.methods) {
        add_entries(block, point, method, described.entries);
      }
    }
    std::stable_sort(described.entries.begin(), described.entries.end(),
                     [](const StudyLayout::Entry& a, const StudyLayout::Entry& b) {
                       return a.dataset < b.dataset;
                     });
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
  };

  static Keyed keyed(Variant variant) {
    const Fingerprint spec = content_key(variant.spec);
    return {std::make_shared<const Variant>(std::move(variant)), spec};
  }

  void add_entries(const VaryBlock& block, std::size_t point, std::size_t method,
                   std::vector<StudyLayout::Entry>& entries) {
    const Keyed varied = keyed(study_.variant(block, point, method));
    const Protocol& protocol = varied.variant->protocol;
    std::optional<Keyed> tuner;
    if (block.tunes_once && !varied.variant->spec.tuning().grid.empty() &&
        (!varied.variant->changes.empty() || protocol.fingerprint() != Protocol().fingerprint())) {
      tuner = keyed({{}, {}, study_.methods[method].spec, {}});
    }
    for (const std::size_t dataset : block.datasets) {
      const StudyLayout::Data& data = schedule_.layout.datasets[dataset];
      if (protocol.mask_views > 0 && data.views.size() < 2) {
        throw InputError(study_.file.at("vary").location(),
                         fmt::format("mask_views needs two views or more, but {} has one; give "
                                     "the block a 'datasets' list without it",
                                     in_quotes(data.name)));
      }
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
    if (++count_ > most_runs) {
      throw InputError(study_.file.location(),
                       fmt::format("this study has over {} runs; vary fewer values", most_runs));
    }
    const std::uint64_t study_seed = schedule_.layout.seed;
    const std::uint64_t seed =
        (seeds_all_ ? study_seed : keyed.variant->spec.seed().value_or(study_seed)) + draw;
    const Fingerprint protocol = keyed.variant->protocol.fingerprint();
    Fingerprint content("run");
    content.add(data_keys_[dataset]).add(protocol).add(draw).add(study_seed);
    content.add(keyed.spec).add(seed).add(tuned_by);
    std::string key = content.hex();
    if (keys_.insert(key).second) {
      trials_[{draw, dataset, protocol}].push_back({key, dataset, draw, seed, keyed.variant, {}});
      if (!tuned_by.empty()) {
        tuners_.emplace(key, tuned_by);
      }
    }
    return key;
  }

  const Study& study_;
  Schedule& schedule_;
  bool seeds_all_;
  std::vector<Fingerprint> data_keys_;
  std::size_t count_ = 0;
  std::set<std::string> keys_;
  std::map<std::tuple<std::size_t, std::size_t, Fingerprint>, std::vector<PlannedRun>> trials_;
  /// From a run's key to that of the run which tunes it.
  std::map<std::string, std::string> tuners_;
};

}  // namespace

Schedule schedule_study(const Study& study, const LoadOptions& options,
                        std::optional<std::uint64_t> seed, const Context& context) {
  Schedule schedule;
  StudyLayout& layout = schedule.layout;
  layout.title = study.title;
  layout.file = Path(study.file.location().file).filename().string();
  layout.yaml = to_yaml(study.file);
  layout.seed = seed.value_or(study.seed.value_or(0));
  bool all_multiclass = true;
  for (const StudyDataset& source : study.datasets) {
    schedule.datasets.push_back(load_dataset(source.description, options, context));
    layout.datasets.push_back(describe_data(source, schedule.datasets.back(), study));
    all_multiclass = all_multiclass && schedule.datasets.back().multiclass;
  }
  layout.metrics = study.metrics;
  if (layout.metrics.empty()) {
    // With one label a row, the two are the same.
    layout.metrics = all_multiclass ? std::vector<std::string>{"accuracy"}
                                    : std::vector<std::string>{"f1", "accuracy"};
  }
  for (const StudyMethod& method : study.methods) {
    Value spec = method.spec.resolved();
    if (method.spec.tree().find("params") != nullptr) {
      spec = method.spec.tree();
    }
    layout.methods.push_back({method.name, to_yaml(spec)});
  }
  Scheduler scheduler(study, schedule, seed || study.seed);
  for (const VaryBlock& block : study.blocks) {
    scheduler.add_block(block);
  }
  scheduler.finish();
  return schedule;
}

}  // namespace hgl
