#include <fmt/format.h>

#include <hgl/graph_method.hpp>
#include <hgl/registry.hpp>

#include "component/guard.hpp"
#include "core/text.hpp"
#include "method/prepared_method.hpp"
#include "plugin/loader.hpp"
#include "plugin/resolve.hpp"

namespace hgl {
namespace {

/// Instantiations and methods share their names, since either can follow `method:`.
Kind slot_of(Kind kind) { return kind == Kind::instantiation ? Kind::method : kind; }

std::vector<Parameter> all_parameters(const Offer& offer, const Location& where) {
  std::vector<Parameter> parameters = offer.declaration.parameters;
  std::ranges::copy(common_parameters(offer.kind), std::back_inserter(parameters));
  std::set<std::string> names{"type"};
  for (const Parameter& parameter : parameters) {
    if (!names.insert(parameter.name).second) {
      throw InputError(where,
                       fmt::format("{} declares the parameter {}, which it already has",
                                   in_quotes(offer.declaration.name), in_quotes(parameter.name)));
    }
  }
  return parameters;
}

}  // namespace

std::string kind_name(Kind kind) {
  constexpr std::array names{"edge source", "instantiation", "method",  "solver",
                             "loss",        "transform",     "decision"};
  return names.at(static_cast<std::size_t>(kind));
}

Registry::Registry(RegistryOptions options) : options_(std::move(options)) {
  for (const Path& folder : options_.plugin_dirs) {
    if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
      throw InputError({folder.string()}, "there is no such plugin folder");
    }
  }
}

std::vector<Path> Registry::folders() const {
  std::vector<Path> all{options_.installed_dir};
  all.insert(all.end(), options_.plugin_dirs.begin(), options_.plugin_dirs.end());
  return all;
}

void Registry::load_folders() const {
  if (std::exchange(scanned_, true)) {
    return;
  }
  for (const Path& folder : folders()) {
    std::set<Path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
      if (entry.path().extension() == ".so") {
        files.insert(entry.path());
      }
    }
    for (const Path& file : files) {
      load(file);
    }
  }
}

void Registry::require(const Value& library) const {
  const std::string& name = library.text();
  if (names_a_path(name)) {
    if (!options_.allow_code) {
      throw InputError(library.location(),
                       fmt::format("this spec loads the library {}; if you trust it, pass "
                                   "--allow-code",
                                   in_quotes(name)));
    }
    load(find_file(name, library.location()));
    return;
  }
  std::set<std::string> known;
  for (const Entry* entry : entries()) {
    if (entry->library == name || entry->file.stem() == name) {
      return;
    }
    known.insert(entry->library);
  }
  throw InputError(library.location(),
                   fmt::format("there is no plugin library {}: put {}.so in {}, or name its folder "
                               "with --plugin-dir; {}",
                               in_quotes(name), printable(name), options_.installed_dir.string(),
                               suggest(name, {known.begin(), known.end()})));
}

std::vector<const Registry::Entry*> Registry::load(const Path& file) const {
  const std::scoped_lock lock(mutex_);
  // The folders come first, so that a repeated name is blamed on the newcomer.
  load_folders();
  std::error_code error;
  const Path place = std::filesystem::canonical(file, error);
  if (error) {
    throw InputError({file.string()}, "cannot find this plugin library: " + error.message());
  }
  if (!loaded_.contains(place)) {
    Library library = open_library(file);
    loaded_.emplace(place, adopt(library.name, file, std::move(library.offers)));
  }
  return loaded_.at(place);
}

void Registry::add(const std::string& library, std::vector<Offer> offers) const {
  const std::scoped_lock lock(mutex_);
  load_folders();
  adopt(library, library, std::move(offers));
}

std::vector<const Registry::Entry*> Registry::adopt(const std::string& library, const Path& file,
                                                    std::vector<Offer> offers) const {
  const Location where{file.string()};
  std::vector<const Entry*> adopted;
  for (Offer& offer : offers) {
    const std::pair key(slot_of(offer.kind), offer.declaration.name);
    std::vector<Parameter> parameters = all_parameters(offer, where);
    const auto [place, is_new] =
        entries_.emplace(key, Entry{std::move(offer), std::move(parameters), library, file});
    if (!is_new) {
      throw InputError(
          where,
          fmt::format("the {} {} is already provided by {}; give it another name",
                      kind_name(key.first), in_quotes(key.second), place->second.file.string()));
    }
    adopted.push_back(&place->second);
  }
  return adopted;
}

std::vector<const Registry::Entry*> Registry::entries() const {
  const std::scoped_lock lock(mutex_);
  load_folders();
  std::vector<const Entry*> all;
  for (const auto& [key, entry] : entries_) {
    all.push_back(&entry);
  }
  std::ranges::stable_sort(all, {}, [](const Entry* entry) { return entry->offer.kind; });
  return all;
}

const Registry::Entry& Registry::find(Kind kind, const Value& type) const {
  const std::scoped_lock lock(mutex_);
  load_folders();
  if (const auto found = entries_.find({slot_of(kind), type.text()}); found != entries_.end()) {
    return found->second;
  }
  std::vector<std::string> known;
  for (const auto& [key, entry] : entries_) {
    if (key.first == slot_of(kind)) {
      known.push_back(key.second);
    }
  }
  throw InputError(
      type.location(),
      fmt::format("no plugin, installed or under --plugin-dir, provides the {} {}; {}",
                  kind_name(slot_of(kind)), in_quotes(type.text()), suggest(type.text(), known)));
}

Value Registry::resolve(Kind kind, const Value& description) const {
  const Value given = description.is_scalar()
                          ? Value::map({{"type", description}}).locate(description.location())
                          : description;
  const Value* typed = given.find("type");
  if (typed == nullptr || !typed->is_scalar()) {
    throw InputError(description.location(),
                     fmt::format("expected the name of the {}, or a map with its `type`",
                                 kind_name(slot_of(kind))));
  }
  Value type = *typed;
  if (type.location().file.empty()) {
    type.locate(description.location());
  }
  std::vector<Value::Entry> entries =
      resolve_parameters(find(kind, type).parameters, given, type.text(), {"type"}, *this)
          .entries();
  entries.insert(entries.begin(), {"type", type});
  return Value::map(std::move(entries)).locate(description.location());
}

std::shared_ptr<const Component> Registry::create(Kind kind, const Value& description) const {
  const Value resolved = resolve(kind, description);
  const Offer& offer = find(kind, resolved.at("type")).offer;
  const Settings settings(resolved, *this);
  const auto described = [&](std::shared_ptr<Component> component) {
    component->description_ = resolved;
    return component;
  };
  return guarded(offer.declaration.name, [&] {
    std::shared_ptr<Component> component = described(offer.create(settings));
    if (offer.kind == Kind::instantiation) {
      component = described(
          std::make_shared<GraphMethod>(static_cast<const Instantiation&>(*component), settings));
    }
    if (slot_of(offer.kind) == Kind::method) {
      component = described(std::make_shared<PreparedMethod>(
          std::static_pointer_cast<const Method>(component), settings));
    }
    return component;
  });
}

}  // namespace hgl
