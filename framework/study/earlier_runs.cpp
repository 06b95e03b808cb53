// The keys of format 1 left out `tune.margin` and `tune.rows`, and some of that release's scores
// were wrong. So no old key is trusted: the stored layout says what each run was, and the run is
// kept only if that is the whole story and the same as now.
#include "study/earlier_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

/// Components and values that have given other scores since release 1.0.
constexpr std::array corrected_words = {"centred", "hinge", "logistic", "autoscale"};

bool means_the_same(const Value& description, const ContentKeys& keys) {
  // The layout does not hold the content of outside files.
  return keys.outside(description) == Fingerprint() &&
         std::ranges::none_of(corrected_words,
                              [&](const char* word) { return mentions(description, word); });
}

bool means_the_same(const Dataset& dataset, const ContentKeys& keys) {
  // Thresholds are now tuned differently where no label is known to be negative, and the
  // neighbours of many sparse rows are no longer exact.
  constexpr std::size_t most_exact_rows = 20'000;
  return dataset.truth.min() < 0 && dataset.rows() <= most_exact_rows &&
         std::ranges::all_of(dataset.sources, [&](const ViewSource& source) {
           return means_the_same(Value::list(source.transforms), keys);
         });
}

/// All that decides a run but its draw, or nothing if a layout cannot vouch for it.
std::optional<Fingerprint> identify(const Variant& variant, const ContentKeys& keys) {
  // The layout does not say whether a spec's own seed or the study's was used.
  if (!variant.spec.tuning().grid.empty() || variant.spec.seed() ||
      !means_the_same(variant.spec.resolved(), keys)) {
    return std::nullopt;
  }
  return keys.of(variant.spec).add(keys.of(variant.protocol));
}

/// The same for an entry of the earlier layout.
std::optional<Fingerprint> identify(const StudyLayout& layout, const StudyLayout::Block& block,
                                    const StudyLayout::Entry& entry, const Registry& registry,
                                    const ContentKeys& keys) {
  try {
    Study study;
    if (const Value file = parse_yaml(layout.yaml, ""); file.find("left_out") != nullptr) {
      study.protocol.set("left_out", file.at("left_out"));
    }
    study.methods.push_back(
        {"", Spec(parse_yaml(layout.methods[entry.method].yaml, ""), registry)});
    VaryBlock point{.keys = block.keys, .points = {{}}};
    for (const std::string& value : block.points[entry.point]) {
      point.points[0].push_back(parse_yaml(value, ""));
    }
    const Variant variant = study.variant(point, 0, 0);
    return variant.applies == entry.applies ? identify(variant, keys) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// From the data's fingerprint, a run's identity and its draw to its earlier key.
using EarlierKeys = std::map<std::tuple<std::string, Fingerprint, std::size_t>, std::string>;

EarlierKeys earlier_keys(const StudyLayout& layout, const Registry& registry,
                         const ContentKeys& keys) {
  EarlierKeys found;
  for (const StudyLayout::Block& block : layout.blocks) {
    for (const StudyLayout::Entry& entry : block.entries) {
      const std::optional<Fingerprint> identity = identify(layout, block, entry, registry, keys);
      for (std::size_t draw = 0; identity && draw < entry.runs.size(); ++draw) {
        found[{layout.datasets[entry.dataset].fingerprint, *identity, draw}] = entry.runs[draw];
      }
    }
  }
  return found;
}

}  // namespace

void adopt_earlier_runs(const StudyLayout& earlier, const Schedule& schedule,
                        const ContentKeys& keys, const StudyStore& store, const Context& context) {
  const StudyLayout& layout = schedule.layout;
  const EarlierKeys candidates =
      earlier.seed == layout.seed && !layout.keeps_scores
          ? earlier_keys(earlier, schedule.runs.front().variant->spec.registry(), keys)
          : EarlierKeys();
  std::set<std::string> others = run_keys(earlier);
  std::erase_if(others, [&](const std::string& key) { return !store.has_run(key); });
  std::size_t kept = 0;
  for (const PlannedRun& run : schedule.runs) {
    const std::optional<Fingerprint> identity = identify(*run.variant, keys);
    const auto match = candidates.find(
        {layout.datasets[run.dataset].fingerprint, identity.value_or(Fingerprint()), run.draw});
    if (match == candidates.end() || !means_the_same(schedule.datasets[run.dataset], keys)) {
      continue;
    }
    const std::optional<RunRecord> record = store.load(match->second, earlier.format);
    const auto has = [&](const std::string& metric) { return record->metrics.contains(metric); };
    if (record && std::ranges::all_of(layout.metrics, has)) {
      store.save(run.key, {*record});
      kept += others.erase(match->second);
    }
  }
  if (!others.empty()) {
    context.note(fmt::format(
        "{} stored by release 1.0 cannot be shown to match this study, and will be done again "
        "where it needs them; {} kept. That release did not record every tuning setting, and some "
        "of its scores have since been corrected",
        counted(others.size(), "run"), counted(kept, "other is", "others are")));
  }
}

}  // namespace hgl
