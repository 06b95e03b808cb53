#include <fmt/format.h>

#include <hgl/spec.hpp>
#include <set>

#include "spec/params.hpp"
#include "support/text/checks.hpp"
#include "support/text/overrides.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

/// The keys that hold a share. All but the first may also hold one for each of some labels.
constexpr std::array shares{"coverage", "threshold", "sensitivity"};

void check_share(const std::string& key, const Value& share) {
  if (!(share.number() > 0 && share.number() < 1)) {
    throw InputError(
        share.location(),
        fmt::format("the {} is a share between 0 and 1, such as 0.9, not {}", key, share.text()));
  }
}

Path find_spec(const std::string& name, const Location& named_at) {
  Path beside = Path(named_at.file).parent_path() / name;
  std::error_code ignored;
  if (std::filesystem::exists(beside, ignored) && !std::filesystem::is_directory(beside, ignored)) {
    return beside;
  }
  std::vector<std::string> shipped;
  for (const auto& entry : std::filesystem::directory_iterator(installed_spec_dir(), ignored)) {
    if (entry.path().extension() == ".yaml") {
      shipped.push_back(entry.path().stem().string());
    }
  }
  if (std::ranges::count(shipped, name) > 0) {
    return installed_spec_dir() / (name + ".yaml");
  }
  std::ranges::sort(shipped);
  throw InputError(named_at, fmt::format("{} is neither a file nor a shipped spec; {}",
                                         in_quotes(name), suggest(name, shipped)));
}

Value read_spec(const std::string& name, const Location& named_at) {
  Value tree = read_yaml(find_spec(name, named_at));
  check_format_version(tree);
  return tree;
}

void check_spec_keys(const Value& tree) {
  check_keys(tree,
             {"hgl", "extends", "plugins", "params", "method", "calibration", "decision",
              "coverage", "threshold", "sensitivity", "tune", "seed"},
             "a spec");
}

bool is_within(const std::string& key, const std::string& outer) {
  return key == outer || key.starts_with(outer + ".");
}

/// Whether a component above the key has gone or changed its type, and taken the key along.
bool lost_its_owner(const std::string& key, const Value& before, const Value& after) {
  const auto type_of = [](const Value& value) {
    const Value* type = value.is_scalar() ? &value : value.find("type");
    return type == nullptr ? "" : type->str();
  };
  for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1)) {
    const Value* was = find_at(before, key.substr(0, dot));
    const Value* is = find_at(after, key.substr(0, dot));
    if (was != nullptr && (is == nullptr || type_of(*was) != type_of(*is))) {
      return true;
    }
  }
  return false;
}

/// What is left to tune of a key's values after a change at that key: if all are plain maps, the
/// entries that the change does not set. Null if nothing is left.
Value unsettled_values(const Value& values, const Value& change) {
  const auto is_plain = [](const Value& value) {
    return value.is_map() && value.find("type") == nullptr;
  };
  if (!is_plain(change) || !values.is_list() || !std::ranges::all_of(values.items(), is_plain)) {
    return {};
  }
  std::vector<Value> left;
  std::set<std::string> seen;
  for (Value value : values.items()) {
    for (const Value::Entry& entry : change.entries()) {
      value.erase(entry.first);
    }
    if (seen.insert(value.str()).second) {
      left.push_back(std::move(value));
    }
  }
  return seen == std::set<std::string>{"{}"}
             ? Value()
             : Value::list(std::move(left)).locate(values.location());
}

/// Takes what a change has settled out of the tuning grid. change_at(key) is its part at a key.
Value without_settled_keys(
    const Value& before, Value after,
    const std::function<std::optional<Value>(const std::string&)>& change_at) {
  const Value* old_grid = find_at(before, "tune.grid");
  if (old_grid == nullptr || !old_grid->is_map()) {
    return after;
  }
  for (const auto& [key, values] : old_grid->entries()) {
    const Value* now = find_at(after, "tune.grid." + key);
    if (now == nullptr || now->location().file != values.location().file) {
      continue;  // The change has its own say on this key's values.
    }
    if (lost_its_owner(key, before, after)) {
      after = merge_at(after, "tune.grid." + key, Value());
    } else if (const std::optional<Value> change = change_at(key)) {
      after = merge_at(after, "tune.grid." + key, unsettled_values(values, *change));
    }
  }
  return after;
}

/// What a change at `key` amounts to at the key `tuned`, if it touches that.
std::optional<Value> change_seen_from(const std::string& tuned, const std::string& key,
                                      const Value& change) {
  if (key == tuned || (is_within(tuned, key) && !change.is_map())) {
    return key == tuned ? change : Value();
  }
  if (is_within(key, tuned)) {
    return Value::map({{split_text(key.substr(tuned.size() + 1), '.').front(), change}});
  }
  const Value* part =
      is_within(tuned, key) ? find_at(change, tuned.substr(key.size() + 1)) : nullptr;
  return part == nullptr ? std::nullopt : std::optional(*part);
}

Value follow_extends(Value tree, std::size_t depth) {
  constexpr std::size_t max_ancestors = 32;
  check_spec_keys(tree);
  const Value* name = tree.find("extends");
  if (name == nullptr) {
    return tree;
  }
  if (depth == max_ancestors) {
    throw InputError(
        name->location(),
        fmt::format("`extends` goes round in a circle, or past {} specs", max_ancestors));
  }
  const Value parent = follow_extends(read_spec(name->text(), name->location()), depth + 1);
  tree.erase("extends");
  return without_settled_keys(parent, merge(parent, tree).locate(tree.location()),
                              [&](const std::string& key) {
                                const Value* change = find_at(tree, key);
                                return change == nullptr ? std::nullopt : std::optional(*change);
                              });
}

/// The value under a top-level key, unless it is absent or null.
const Value* section(const Value& tree, const std::string& key) {
  const Value* found = tree.find(key);
  return found == nullptr || found->is_null() ? nullptr : found;
}

void require_library(const Value& library, const Registry& registry) {
  const std::string& name = library.text();
  std::set<std::string> known;
  for (const Registry::Entry* entry : registry.entries()) {
    // A shipped component may have had a library to itself.
    const bool is_shipped = entry->file.parent_path() == installed_plugin_dir();
    if (entry->library == name || entry->file.stem() == name ||
        (is_shipped && entry->offer.declaration.name == name)) {
      return;
    }
    known.insert(entry->library);
  }
  throw InputError(library.location(),
                   fmt::format("there is no plugin library {}: put {}.so in {}, or name its folder "
                               "with --plugin-dir; {}",
                               in_quotes(name), printable(name), installed_plugin_dir().string(),
                               suggest(name, {known.begin(), known.end()})));
}

/// Loads the libraries, and returns their names or full paths.
Value load_plugins(const Value& libraries, const Registry& registry) {
  std::vector<Value> loaded = one_or_many(libraries);
  for (Value& library : loaded) {
    const std::string name = library.text();
    if (name.find('/') == std::string::npos && !name.ends_with(".so")) {
      require_library(library, registry);
      continue;
    }
    if (!registry.allows_code()) {
      throw InputError(
          library.location(),
          fmt::format("this spec loads the library {}; if you trust it, pass --allow-code",
                      in_quotes(name)));
    }
    const Path file = find_file(name, library.location());
    registry.load(file);
    library = std::filesystem::canonical(file).string();
  }
  return Value::list(std::move(loaded));
}

}  // namespace

Spec Spec::load(const std::string& name, const Registry& registry, const Location& named_at) {
  return {read_spec(name, named_at), registry};
}

Spec::Spec(const Value& tree, const Registry& registry) : registry_(registry.shared_from_this()) {
  if (tree.find("hgl") != nullptr) {
    check_format_version(tree);
  }
  tree_ = follow_extends(tree, 0);
}

Spec Spec::with(const std::string& key, const Value& change) const {
  if (is_within(key, "extends")) {
    throw InputError(change.location(), "`extends` can only be set in the spec's file");
  }
  Spec changed = *this;
  changed.tree_ = without_settled_keys(
      tree_, merge_at(tree_, key, change),
      [&](const std::string& tuned) { return change_seen_from(tuned, key, change); });
  // A mistyped name would otherwise be a new parameter that nothing uses.
  if (const Value* params = section(changed.tree_, "params"); params && is_within(key, "params")) {
    const Value* declared = section(tree_, "params");
    for (const Value::Entry& entry : params->entries()) {
      param_named(declared == nullptr ? Value::map() : *declared, entry.first, change.location());
    }
  }
  return changed;
}

bool Spec::has(const std::string& key) const {
  const Value filled = resolved();
  if (key == "decision" || key == "calibration" || std::ranges::count(shares, key) > 0 ||
      find_at(tree_, key) != nullptr || find_at(filled, key) != nullptr) {
    return true;
  }
  // An optional parameter that is not set shows only in its component's declaration.
  const std::size_t dot = key.rfind('.');
  const Value* type =
      dot == std::string::npos ? nullptr : find_at(filled, key.substr(0, dot) + ".type");
  return type != nullptr &&
         std::ranges::any_of(registry_->entries(), [&](const Registry::Entry* entry) {
           return entry->offer.declaration.name == type->text() &&
                  std::ranges::count(entry->parameters, key.substr(dot + 1), &Parameter::name) > 0;
         });
}

Value Spec::resolved() const {
  check_spec_keys(tree_);
  if (section(tree_, "method") == nullptr) {
    throw InputError(tree_.location(), "a spec needs a `method`, such as `method: {type: l2f}`");
  }
  Value filled = Value::map({{"hgl", format_version}});
  if (const auto own_seed = seed()) {
    filled.set("seed", *own_seed);
  }
  if (const Value* libraries = section(tree_, "plugins")) {
    filled.set("plugins", load_plugins(*libraries, *registry_));
  }
  const Value* params = section(tree_, "params");
  for (const auto& [key, kind] :
       {std::pair("method", Kind::method), std::pair("calibration", Kind::calibration),
        std::pair("decision", Kind::decision)}) {
    if (const Value* typed = section(tree_, key)) {
      filled.set(key, registry_->resolve(
                          kind, params == nullptr ? *typed : substitute_params(*typed, *params)));
    }
  }
  for (const std::string key : shares) {
    if (const Value* given = section(tree_, key)) {
      const bool is_named = given->is_map() && key != shares.front();
      for (const Value::Entry& entry :
           is_named ? given->entries() : std::vector<Value::Entry>{{"", *given}}) {
        check_share(key, entry.second);
      }
      filled.set(key, *given);
    }
  }
  if (filled.find("threshold") != nullptr && filled.find("sensitivity") != nullptr) {
    throw InputError(filled.at("sensitivity").location(),
                     "set a threshold or a sensitivity, but not both");
  }
  if (const Value* tune = section(tree_, "tune")) {
    filled.set("tune", *tune);
  }
  return filled;
}

Plan Spec::plan() const {
  const Value filled = resolved();
  const Settings settings(filled, *registry_);
  return {settings.component<Method>("method"), settings.component<Decision>("decision"),
          settings.component<Calibration>("calibration")};
}

std::optional<std::string> Spec::cannot_predict() const {
  std::optional<std::string> reason = plan().method->cannot_predict();
  for (const GridAxis& axis : tuning().grid) {
    for (std::size_t i = 0; i < axis.values.size() && !reason; ++i) {
      reason = with(axis.key, axis.values[i]).plan().method->cannot_predict();
    }
  }
  return reason;
}

void Spec::check() const {
  plan();
  for (const GridAxis& axis : tuning().grid) {
    for (const Value& value : axis.values) {
      with(axis.key, value).plan();
    }
  }
}

std::optional<std::uint64_t> Spec::seed() const {
  const Value* seed = section(tree_, "seed");
  return seed == nullptr ? std::nullopt : std::optional(whole_number(*seed, "seed", 0, SIZE_MAX));
}

}  // namespace hgl
