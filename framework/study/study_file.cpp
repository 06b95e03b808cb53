#include "study/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/comparison.hpp"
#include "support/text/checks.hpp"
#include "support/text/overrides.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_repeats = 10'000;

std::vector<std::string> shipped_names(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(installed_spec_dir() / folder, ignored)) {
    if (entry.path().extension() == ".yaml") {
      names.push_back(entry.path().stem().string());
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<Path> shipped_file(const std::string& folder, const std::string& name) {
  const std::vector<std::string> names = shipped_names(folder);
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    return std::nullopt;
  }
  return installed_spec_dir() / folder / (name + ".yaml");
}

/// The entries of a map, or the items of a list with no names.
std::vector<Value::Entry> named_items(const Value& file, const std::string& key) {
  const Value* value = file.find(key);
  std::vector<Value::Entry> items;
  if (value != nullptr && value->is_map()) {
    items = value->entries();
  } else if (value != nullptr && !value->is_null()) {
    for (const Value& item : one_or_many(*value)) {
      items.emplace_back("", item);
    }
  }
  if (items.empty()) {
    throw InputError((value == nullptr ? file : *value).location(),
                     fmt::format("a study needs at least one entry under '{}'", key));
  }
  return items;
}

void require_new_name(const std::vector<std::string>& taken, const std::string& name,
                      const Value& item, const std::string& key) {
  if (name.empty() || std::find(taken.begin(), taken.end(), name) != taken.end()) {
    throw InputError(item.location(),
                     fmt::format("{}; write '{}' as a map from names of your choice",
                                 name.empty() ? "this entry has no name"
                                              : "two entries are called " + in_quotes(name),
                                 key));
  }
}

StudyDataset read_study_dataset(const Value::Entry& item, const LoadOptions& options,
                                std::span<const Dataset> in_memory) {
  StudyDataset dataset{item.first, item.second};
  std::string stem;
  if (!item.second.is_map()) {
    const std::string& name = item.second.text();
    if (const auto given = std::ranges::find(in_memory, name, &Dataset::name);
        given != in_memory.end()) {
      return {item.first.empty() ? name : item.first, item.second, &*given};
    }
    stem = Path(name).stem().string();
    std::error_code ignored;
    const bool is_beside = std::filesystem::is_regular_file(
        Path(item.second.location().file).parent_path() / name, ignored);
    const std::optional<Path> shipped = is_beside ? std::nullopt : shipped_file("datasets", name);
    dataset.description = read_yaml(
        shipped ? *shipped : find_file(name, item.second.location(), options.data_dir, stem));
    check_format_version(dataset.description);
  } else if (item.second.find("hgl") == nullptr) {
    dataset.description.set("hgl", format_version);
  }
  check_dataset(dataset.description, options);
  if (dataset.name.empty()) {
    const Value* name = dataset.description.find("name");
    dataset.name = name == nullptr ? stem : name->text();
  }
  return dataset;
}

std::vector<StudyDataset> read_datasets(const Value& file, const LoadOptions& options,
                                        std::span<const Dataset> in_memory) {
  std::vector<Value::Entry> items;
  if (file.find("datasets") != nullptr || in_memory.empty()) {
    items = named_items(file, "datasets");
  } else {
    for (const Dataset& given : in_memory) {
      items.emplace_back("", given.name);
    }
  }
  std::vector<StudyDataset> datasets;
  for (const Value::Entry& item : items) {
    StudyDataset dataset = read_study_dataset(item, options, in_memory);
    require_new_name(names_of(datasets), dataset.name, item.second, "datasets");
    datasets.push_back(std::move(dataset));
  }
  return datasets;
}

/// The study's `tune` for one method, which gets those keys of the grid that it has.
Spec with_tuning(const Spec& spec, Value tune) {
  if (const Value* grid = tune.find("grid"); grid != nullptr && grid->is_map()) {
    Value own = *grid;
    for (const auto& [key, values] : grid->entries()) {
      if (!spec.has(key)) {
        own.erase(key);
      }
    }
    tune.set("grid", own);
  }
  return spec.with("tune", tune);
}

std::vector<StudyMethod> read_methods(const Value& file, const Registry& registry) {
  std::vector<StudyMethod> methods;
  for (const auto& [given, item] : named_items(file, "methods")) {
    const bool in_place = item.is_map();
    const std::string name = given.empty() && !in_place ? Path(item.text()).stem().string() : given;
    require_new_name(names_of(methods), name, item, "methods");
    Spec spec =
        in_place ? Spec(item, registry) : Spec::load(item.text(), registry, item.location());
    if (const Value* decision = file.find("decision")) {
      // Deleted first, or a method's own rule of the same type would keep its parameters.
      spec = spec.with("decision", Value()).with("decision", *decision);
    }
    if (const Value* tune = file.find("tune")) {
      spec = with_tuning(spec, *tune);
    }
    spec.check();
    methods.push_back({name, spec});
  }
  if (const Value* grid = find_at(file, "tune.grid"); grid != nullptr && grid->is_map()) {
    for (const Value::Entry& axis : grid->entries()) {
      const auto has = [&](const StudyMethod& method) { return method.spec.has(axis.first); };
      if (std::none_of(methods.begin(), methods.end(), has)) {
        reject_key(axis.first, axis.second.location(), methods, {});
      }
    }
  }
  return methods;
}

}  // namespace

Path find_study(const std::string& name) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(name, ignored)) {
    return name;
  }
  if (const std::optional<Path> shipped = shipped_file("studies", name)) {
    return *shipped;
  }
  throw InputError(fmt::format("{} is neither a file nor a shipped study; {}", in_quotes(name),
                               suggest(name, shipped_names("studies"))));
}

Study read_study(const Value& file, const Registry& registry, const LoadOptions& options,
                 std::span<const Dataset> in_memory) {
  check_format_version(file);
  check_keys(file,
             {"hgl", "title", "datasets", "methods", "vary", "repeats", "left_out", "metrics",
              "decision", "tune", "seed", "reference", "score", "mask_rows", "keep_scores"},
             "a study");
  Study study;
  study.file = file;
  const Value* title = file.find("title");
  study.title = title != nullptr ? title->text() : Path(file.location().file).stem().string();
  if (study.title.empty()) {
    study.title = "Study";
  }
  if (const Value* repeats = file.find("repeats")) {
    study.repeats = whole_number(*repeats, "repeats", 1, max_repeats);
  }
  if (const Value* seed = file.find("seed")) {
    study.seed = whole_number(*seed, "seed", 0, INT64_MAX);
  }
  for (const char* key : {"left_out", "score", "mask_rows"}) {
    if (const Value* value = file.find(key)) {
      study.protocol.set(key, *value);
    }
  }
  if (const Value* keep = file.find("keep_scores")) {
    study.keeps_scores = keep->flag();
  }
  if (const Value* metrics = file.find("metrics")) {
    for (const std::size_t at :
         chosen_among(metrics, names_of(study_metrics(registry)), "metric")) {
      study.metrics.push_back(study_metrics(registry)[at].name);
    }
  }
  study.methods = read_methods(file, registry);
  study.datasets = read_datasets(file, options, in_memory);
  if (const Value* vary = file.find("vary"); vary != nullptr && !vary->is_null()) {
    for (const Value& block : one_or_many(*vary)) {
      study.blocks.push_back(read_block(block, study));
    }
  }
  if (study.blocks.empty()) {
    study.blocks.push_back(read_block(Value::map(), study));
  }
  return study;
}

}  // namespace hgl
