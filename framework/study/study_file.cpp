#include "study/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/comparison.hpp"
#include "study/judging.hpp"
#include "support/text/checks.hpp"
#include "support/text/overrides.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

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
  if (std::ranges::count(shipped_names(folder), name) == 0) {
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

std::vector<std::string> known_metrics(const Registry& registry) {
  std::vector<std::string> known = names_of(study_metrics(registry, true, true));
  for (const auto& infos : {member_metrics(registry), cluster_metrics(registry)}) {
    std::ranges::copy_if(names_of(infos), std::back_inserter(known), [&](const std::string& name) {
      return std::ranges::count(known, name) == 0;
    });
  }
  return known;
}

/// A value goes by itself, or as KEY=VALUE.
StudyNames read_names(const Value& given, const Study& study, const Registry& registry) {
  std::vector<std::string> known = known_metrics(registry);
  std::ranges::copy(names_of(study.methods), std::back_inserter(known));
  std::ranges::copy(names_of(study.datasets), std::back_inserter(known));
  std::set<std::string> varied;
  for (const VaryBlock& block : study.blocks) {
    for (const std::vector<std::string>& point : block.layout.points) {
      for (std::size_t at = 0; at < point.size(); ++at) {
        varied.insert({block.layout.keys[at], point[at], block.layout.keys[at] + "=" + point[at]});
      }
    }
  }
  known.insert(known.begin(), varied.begin(), varied.end());
  StudyNames names;
  for (const auto& [name, shown] : given.entries()) {
    chosen_among(&Value(name).locate(shown.location()), known,
                 "key, value, metric, method or data set");
    if (shown.text().empty()) {
      throw InputError(shown.location(), "a name cannot be empty");
    }
    names[name] = shown.text();
  }
  return names;
}

}  // namespace

std::vector<Parameter> study_parameters() {
  const std::vector<Parameter> of_blocks = block_parameters();
  std::vector<Parameter> parameters = {
      Parameter::integer("hgl", {}, "The format version.").required(),
      Parameter::text("title", {}, "The report's heading."),
      Parameter::any("datasets", "Data set files, shipped names or descriptions."),
      Parameter::any("methods", "Specs, in a list or by name."),
      Parameter::text("reference", {}, "The method that each other one is tested against."),
      Parameter::any("vary", "A block of keys and their values, or a list of blocks."),
      Parameter::integer("repeats", {}, "How many splits to draw.").at_least(1).at_most(10'000),
      Parameter::any("decision", "Replaces every method's own."),
      Parameter::any("tune", "Merged into every method's own; null turns tuning off."),
      Parameter::integer("seed", {}, "Fixes all splits and masks."),
      Parameter::texts("metrics", "Those that get figures and tables."),
      *std::ranges::find(of_blocks, "test", &Parameter::name),
      Parameter::any("names", "What to call keys, values, metrics, methods and data sets."),
      Parameter::section(
          "format",
          {Parameter::flag("percent", false, "Show shares in per cent."),
           Parameter::integer("digits", {}, "After the point: 3, or 1 in per cent.").at_most(8),
           Parameter::choice("spread", {"interval", "deviation", "none"}, "What follows a mean."),
           Parameter::choice("width", {"auto", "column", "page"}, "Of tables and figures."),
           Parameter::number("column_width", 225, "In points.").at_least(100).at_most(1000),
           Parameter::number("page_width", 460, "In points.").at_least(100).at_most(2000)},
          "How tables and figures are set."),
      Parameter::flag("keep_scores", false, "Whether to write each run's scores.")};
  std::ranges::copy_if(Protocol::parameters(), std::back_inserter(parameters),
                       [](const Parameter& one) { return one.type == Parameter::Type::choice; });
  return parameters;
}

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
  const Value resolved = resolve_parameters(study_parameters(), file, "a study", &registry);
  const Settings given(resolved, registry);
  Study study{.file = file, .keeps_scores = given.flag("keep_scores")};
  study.title =
      given.has("title") ? given.text("title") : Path(file.location().file).stem().string();
  if (study.title.empty()) {
    study.title = "Study";
  }
  study.repeats = given.has("repeats") ? std::optional(given.integer("repeats")) : std::nullopt;
  study.seed = given.has("seed") ? std::optional(given.integer("seed")) : std::nullopt;
  for (const auto& [key, value] : resolved.entries()) {
    if (declares(Protocol::parameters(), key)) {
      study.protocol.set(key, value);
    }
  }
  if (given.has("metrics")) {
    const std::vector<std::string> known = known_metrics(registry);
    for (const std::size_t at : chosen_among(file.find("metrics"), known, "metric")) {
      study.metrics.push_back(known[at]);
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
  study.needs_no_labels = std::ranges::all_of(study.blocks, [&](const VaryBlock& block) {
    return study.variant(block, 0, 0).protocol.score == Protocol::Score::members;
  });
  if (given.has("format")) {
    const Value& style = given["format"];
    study.style = {
        style.at("percent").flag(),
        style.find("digits") != nullptr ? static_cast<int>(style.at("digits").integer()) : -1,
        style.at("spread").text(),
        style.at("width").text(),
        style.at("column_width").number(),
        style.at("page_width").number()};
  }
  if (given.has("names")) {
    study.names = read_names(file.at("names"), study, registry);
  }
  return study;
}

}  // namespace hgl
