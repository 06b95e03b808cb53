#include "study/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/metrics.hpp>
#include <hgl/sampling.hpp>

#include "core/checks.hpp"
#include "core/overrides.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"

namespace hgl {
namespace {

constexpr std::size_t most_points = 10'000;
constexpr std::size_t most_repeats = 10'000;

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

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) {
    names.push_back(item.name);
  }
  return names;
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

StudyDataset read_study_dataset(const Value::Entry& item, const LoadOptions& options) {
  StudyDataset dataset{item.first, item.second};
  std::string stem;
  if (!item.second.is_map()) {
    const std::string& name = item.second.text();
    stem = Path(name).stem().string();
    const std::optional<Path> shipped = shipped_file("datasets", name);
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

/// The study's `tune` for one method, which gets those keys of the grid that it has.
Spec with_tuning(const Spec& spec, Value tune) {
  if (const Value* grid = tune.find("grid"); grid != nullptr && grid->is_map()) {
    Value own = *grid;
    for (const auto& [key, values] : grid->entries()) {
      if (key != "decision" && !spec.has(key)) {
        own.erase(key);
      }
    }
    tune.set("grid", own);
  }
  return spec.with("tune", tune);
}

[[noreturn]] void reject_key(const std::string& key, const Location& where,
                             const std::vector<StudyMethod>& methods,
                             std::vector<std::string> known) {
  for (const StudyMethod& method : methods) {
    const Value resolved = method.spec.resolved();
    for (const auto& [name, value] : resolved.at("method").entries()) {
      if (std::find(known.begin(), known.end(), "method." + name) == known.end()) {
        known.push_back("method." + name);
      }
    }
  }
  throw InputError(
      where, fmt::format("no method has the key {}; {}", in_quotes(key), suggest(key, known)));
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
      if (axis.first != "decision" && std::none_of(methods.begin(), methods.end(), has)) {
        reject_key(axis.first, axis.second.location(), methods, {});
      }
    }
  }
  return methods;
}

/// The positions of the names that `choice` lists, or all positions without it.
std::vector<std::size_t> chosen_among(const Value* choice, const std::vector<std::string>& names,
                                      const std::string& what) {
  std::vector<std::size_t> positions;
  if (choice == nullptr) {
    positions = first_numbers<std::size_t>(names.size());
    return positions;
  }
  for (const Value& item : one_or_many(*choice)) {
    const std::size_t at = std::find(names.begin(), names.end(), item.text()) - names.begin();
    if (at == names.size()) {
      throw InputError(item.location(),
                       fmt::format("there is no {} called {}; {}", what, in_quotes(item.text()),
                                   suggest(item.text(), names)));
    }
    if (std::find(positions.begin(), positions.end(), at) == positions.end()) {
      positions.push_back(at);
    }
  }
  if (positions.empty()) {
    throw InputError(choice->location(), fmt::format("name at least one {}", what));
  }
  return positions;
}

/// Whether a key that takes one of two words has the second.
bool is_second_word(const Value& map, const std::string& key, const std::string& first,
                    const std::string& second) {
  const Value* value = map.find(key);
  if (value != nullptr && value->text() != first && value->text() != second) {
    throw InputError(value->location(), fmt::format("{} is {}, but must be '{}' or '{}'", key,
                                                    in_quotes(value->text()), first, second));
  }
  return value != nullptr && value->text() == second;
}

void add_varied_key(VaryBlock& block, const std::string& key, const Value& listed) {
  const std::vector<Value> values = listed.is_scalar() ? std::vector{listed} : grid_values(listed);
  if (values.empty()) {
    throw InputError(listed.location(), fmt::format("{} has no values", in_quotes(key)));
  }
  const bool in_step = block.together && block.points.size() > 1 && values.size() > 1;
  if (in_step && values.size() != block.points.size()) {
    throw InputError(
        listed.location(),
        fmt::format("{} has {}, but the keys before it have {}; with 'together' they "
                    "go in step, so give each as many",
                    in_quotes(key), counted(values.size(), "value"), block.points.size()));
  }
  if (!in_step && values.size() * block.points.size() > most_points) {
    throw InputError(listed.location(),
                     fmt::format("this block has over {} combinations; split it into several, or "
                                 "set 'together: true'",
                                 most_points));
  }
  std::vector<std::vector<Value>> points;
  for (std::size_t point = 0; point < block.points.size(); ++point) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!in_step || at == point) {
        points.push_back(block.points[point]);
        points.back().push_back(values[at]);
      }
    }
  }
  block.keys.push_back(key);
  block.points = std::move(points);
}

void check_block(const VaryBlock& block, const Value& typed, const Study& study) {
  std::vector<bool> used(block.keys.size());
  for (std::size_t point = 0; point < block.points.size(); ++point) {
    for (const std::size_t method : block.methods) {
      const Variant variant = study.variant(block, point, method);
      if (!variant.changes.empty()) {
        variant.spec.plan();
      }
      for (std::size_t key = 0; key < used.size(); ++key) {
        used[key] = used[key] || variant.applies[key];
      }
    }
  }
  for (std::size_t key = 0; key < used.size(); ++key) {
    if (!used[key]) {
      std::vector<std::string> known = Protocol::keys();
      known.insert(known.end(), {"together", "title", "datasets", "methods", "tune", "decision"});
      reject_key(block.keys[key], typed.at(block.keys[key]).location(), study.methods, known);
    }
  }
}

VaryBlock read_block(const Value& typed, const Study& study) {
  VaryBlock block;
  block.points.emplace_back();
  block.datasets = chosen_among(typed.find("datasets"), names_of(study.datasets), "data set");
  block.methods = chosen_among(typed.find("methods"), names_of(study.methods), "method");
  block.tunes_once = is_second_word(typed, "tune", "each", "once");
  if (const Value* together = typed.find("together")) {
    block.together = together->flag();
  }
  for (const auto& [key, value] : typed.entries()) {
    if (key == "title") {
      block.title = value.text();
    } else if (key != "datasets" && key != "methods" && key != "tune" && key != "together") {
      add_varied_key(block, key, value);
    }
  }
  check_block(block, typed, study);
  return block;
}

}  // namespace

Variant Study::variant(const VaryBlock& block, std::size_t point, std::size_t method) const {
  Variant result{{}, {}, methods[method].spec, {}};
  result.protocol.keeps_left_out = keeps_left_out;
  for (std::size_t at = 0; at < block.keys.size(); ++at) {
    const std::string& key = block.keys[at];
    const Value& value = block.points[point][at];
    if (result.protocol.set(key, value)) {
      result.applies.push_back(true);
      continue;
    }
    // Every method decides, even if its spec leaves the rule to the default.
    result.applies.push_back(key == "decision" || result.spec.has(key));
    if (result.applies.back()) {
      if (key == "decision") {
        result.changes.emplace_back(key, Value());
        result.spec = result.spec.with(key, Value());
      }
      result.changes.emplace_back(key, value);
      result.spec = result.spec.with(key, value);
    }
  }
  return result;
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

Study read_study(const Value& file, const Registry& registry, const LoadOptions& options) {
  check_format_version(file);
  check_keys(file,
             {"hgl", "title", "datasets", "methods", "vary", "repeats", "left_out", "metrics",
              "decision", "tune", "seed"},
             "a study");
  Study study;
  study.file = file;
  const Value* title = file.find("title");
  study.title = title != nullptr ? title->text() : Path(file.location().file).stem().string();
  if (const Value* repeats = file.find("repeats")) {
    study.repeats = whole_number(*repeats, "repeats", 1, most_repeats);
  }
  if (const Value* seed = file.find("seed")) {
    study.seed = whole_number(*seed, "seed", 0, INT64_MAX);
  }
  study.keeps_left_out = is_second_word(file, "left_out", "dropped", "unlabelled");
  if (const Value* metrics = file.find("metrics")) {
    for (const std::size_t at : chosen_among(metrics, names_of(metric_infos()), "metric")) {
      study.metrics.push_back(metric_infos()[at].name);
    }
  }
  study.methods = read_methods(file, registry);
  for (const Value::Entry& item : named_items(file, "datasets")) {
    StudyDataset dataset = read_study_dataset(item, options);
    require_new_name(names_of(study.datasets), dataset.name, item.second, "datasets");
    study.datasets.push_back(std::move(dataset));
  }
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

void check_study(const Value& file, const Registry& registry, const LoadOptions& options) {
  read_study(file, registry, options);
}

}  // namespace hgl
