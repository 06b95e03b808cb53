#include <fmt/format.h>

#include <hgl/spec.hpp>

#include "core/checks.hpp"
#include "core/overrides.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"
#include "spec/params.hpp"

namespace hgl {
namespace {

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
  check_keys(tree, {"hgl", "extends", "plugins", "params", "method", "decision", "tune", "seed"},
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

/// Takes the keys that a change has settled out of the tuning grid.
Value without_settled_keys(const Value& before, Value after,
                           const std::function<bool(const std::string&)>& is_set) {
  const Value* old_grid = find_at(before, "tune.grid");
  if (old_grid == nullptr || !old_grid->is_map()) {
    return after;
  }
  for (const auto& [key, values] : old_grid->entries()) {
    const Value* now = find_at(after, "tune.grid." + key);
    const bool is_inherited = now != nullptr && now->location().file == values.location().file;
    if (is_inherited && (is_set(key) || lost_its_owner(key, before, after))) {
      after = merge_at(after, "tune.grid." + key, Value());
    }
  }
  return after;
}

Value follow_extends(Value tree, std::size_t depth) {
  constexpr std::size_t most_ancestors = 32;
  check_spec_keys(tree);
  const Value* name = tree.find("extends");
  if (name == nullptr) {
    return tree;
  }
  if (depth == most_ancestors) {
    throw InputError(
        name->location(),
        fmt::format("`extends` goes round in a circle, or past {} specs", most_ancestors));
  }
  const Value parent = follow_extends(read_spec(name->text(), name->location()), depth + 1);
  tree.erase("extends");
  return without_settled_keys(
      parent, merge(parent, tree).locate(tree.location()),
      [&](const std::string& key) { return find_at(tree, key) != nullptr; });
}

/// The value under a top-level key, unless it is absent or null.
const Value* section(const Value& tree, const std::string& key) {
  const Value* found = tree.find(key);
  return found == nullptr || found->is_null() ? nullptr : found;
}

/// Loads the libraries, and returns their names or full paths.
Value load_plugins(const Value& libraries, const Registry& registry) {
  std::vector<Value> loaded = one_or_many(libraries);
  for (Value& library : loaded) {
    registry.require(library);
    if (names_a_path(library.text())) {
      library = std::filesystem::canonical(find_file(library.text(), library.location())).string();
    }
  }
  return Value::list(std::move(loaded));
}

}  // namespace

Spec Spec::load(const std::string& name, const Registry& registry, const Location& named_at) {
  return {read_spec(name, named_at), registry};
}

Spec::Spec(const Value& tree, const Registry& registry) : registry_(&registry) {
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
  changed.tree_ =
      without_settled_keys(tree_, merge_at(tree_, key, change), [&](const std::string& tuned) {
        return is_within(key, tuned) ||
               (is_within(tuned, key) &&
                (!change.is_map() || find_at(change, tuned.substr(key.size() + 1)) != nullptr));
      });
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
  if (key == "decision" || find_at(tree_, key) != nullptr || find_at(filled, key) != nullptr) {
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
       {std::pair("method", Kind::method), std::pair("decision", Kind::decision)}) {
    if (const Value* typed = section(tree_, key)) {
      filled.set(key, registry_->resolve(
                          kind, params == nullptr ? *typed : substitute_params(*typed, *params)));
    }
  }
  if (const Value* tune = section(tree_, "tune")) {
    filled.set("tune", *tune);
  }
  return filled;
}

Plan Spec::plan() const {
  const Value filled = resolved();
  const Value* decision = filled.find("decision");
  return {registry_->create<Method>(filled.at("method")),
          decision == nullptr ? nullptr : registry_->create<Decision>(*decision)};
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
