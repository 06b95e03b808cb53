#include "spec/plugins/plugin_registry.hpp"

#include <fmt/format.h>

#include <hgl/spec.hpp>
#include <list>
#include <mutex>
#include <set>

#include "component/guard.hpp"
#include "graph/terms/bound_source.hpp"
#include "spec/prepared_method.hpp"
#include "support/text/text.hpp"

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

class PluginRegistry : public Registry {
 public:
  PluginRegistry(const std::vector<std::string>& plugin_dirs, bool allow_code)
      : folders_{installed_plugin_dir()}, allow_code_(allow_code) {
    for (const std::string& folder : plugin_dirs) {
      if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
        throw InputError({folder}, "there is no such plugin folder");
      }
      folders_.emplace_back(folder);
    }
  }

  std::vector<const Entry*> load(const Path& file) const override {
    const std::scoped_lock lock(mutex_);
    // The folders come first, so that a repeated name is blamed on the newcomer.
    load_folders();
    std::error_code error;
    const Path place = std::filesystem::canonical(file, error);
    if (error) {
      throw InputError({file.string()}, "cannot find this plugin library: " + error.message());
    }
    if (!loaded_.contains(place)) {
      std::vector<const Entry*> all;
      for (Library& library : open_libraries(file)) {
        std::ranges::copy(adopt(library.name, file, std::move(library.offers)),
                          std::back_inserter(all));
      }
      loaded_.emplace(place, std::move(all));
    }
    return loaded_.at(place);
  }

  void add(const std::string& library, std::vector<Offer> offers) const override {
    const std::scoped_lock lock(mutex_);
    load_folders();
    adopt(library, library, std::move(offers));
  }

  bool allows_code() const override { return allow_code_; }

  std::vector<const Entry*> entries() const override {
    const std::scoped_lock lock(mutex_);
    load_folders();
    std::vector<const Entry*> all;
    for (const auto& [key, entry] : entries_) {
      all.push_back(entry);
    }
    std::ranges::stable_sort(all, {}, [](const Entry* entry) { return entry->offer.kind; });
    return all;
  }

  const Entry& find(Kind kind, const Value& type) const override {
    const std::scoped_lock lock(mutex_);
    load_folders();
    if (const auto found = entries_.find({slot_of(kind), type.text()}); found != entries_.end()) {
      return *found->second;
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

  Value resolve(Kind kind, const Value& description) const override {
    Value given = description.is_scalar()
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
    given.erase("type");
    std::vector<Value::Entry> entries =
        resolve_parameters(find(kind, type).parameters, given, type.text(), this).entries();
    entries.insert(entries.begin(), {"type", type});
    return Value::map(std::move(entries)).locate(description.location());
  }

  std::shared_ptr<const Component> create(Kind kind, const Value& description) const override {
    const Value resolved = resolve(kind, description);
    const Offer& offer = find(kind, resolved.at("type")).offer;
    const Settings settings(resolved, *this);
    return guarded(offer.declaration.name, [&] {
      std::shared_ptr<Component> component = offer.create(settings);
      describe(*component, settings, offer.declaration.traits);
      const auto wrap = [&](std::shared_ptr<Component> outer) {
        describe(*outer, settings, component->traits());
        component = std::move(outer);
      };
      if (offer.kind == Kind::instantiation) {
        wrap(std::make_shared<GraphMethod>(settings,
                                           static_cast<const Instantiation&>(*component).terms()));
      }
      if (slot_of(offer.kind) == Kind::method) {
        wrap(std::make_shared<PreparedMethod>(std::static_pointer_cast<const Method>(component),
                                              settings));
      } else if (offer.kind == Kind::edges) {
        wrap(with_source_parameters(std::static_pointer_cast<EdgeSource>(component), settings));
      }
      return component;
    });
  }

 private:
  void load_folders() const {
    if (std::exchange(scanned_, true)) {
      return;
    }
    for (const Path& folder : folders_) {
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

  std::vector<const Entry*> adopt(const std::string& library, const Path& file,
                                  std::vector<Offer> offers) const {
    const Location where{file.string()};
    std::vector<const Entry*> adopted;
    for (Offer& offer : offers) {
      const std::pair key(slot_of(offer.kind), offer.declaration.name);
      if (const auto taken = entries_.find(key); taken != entries_.end()) {
        throw InputError(
            where,
            fmt::format("the {} {} is already provided by {}; give it another name",
                        kind_name(key.first), in_quotes(key.second), taken->second->file.string()));
      }
      std::vector<Parameter> parameters = all_parameters(offer, where);
      storage_.push_back({std::move(offer), std::move(parameters), library, file});
      adopted.push_back(entries_[key] = &storage_.back());
    }
    return adopted;
  }

  std::vector<Path> folders_;
  bool allow_code_;
  // Loading on demand does not change what the registry offers, so it counts as const.
  mutable std::recursive_mutex mutex_;
  mutable std::list<Entry> storage_;
  mutable std::map<std::pair<Kind, std::string>, const Entry*> entries_;
  mutable std::map<Path, std::vector<const Entry*>> loaded_;
  mutable bool scanned_ = false;
};

}  // namespace

std::shared_ptr<const Registry> plugin_registry(const std::vector<std::string>& plugin_dirs,
                                                bool allow_code) {
  return std::make_shared<PluginRegistry>(plugin_dirs, allow_code);
}

std::vector<Parameter> common_parameters(Kind kind) {
  switch (kind) {
    case Kind::edges:
      return edge_source_parameters();
    case Kind::solver:
      return {Parameter::number("tolerance", Stop().tolerance, "The residual at which it stops.")
                  .above(0),
              Parameter::integer("max_iterations", Stop().max_iterations,
                                 "The most iterations of one linear solve. At its default, it "
                                 "rises to 20 √rows on large data.")
                  .at_least(1)};
    case Kind::method:
      return PreparedMethod::parameters();
    case Kind::instantiation: {
      std::vector<Parameter> parameters = GraphMethod::parameters();
      std::ranges::copy(PreparedMethod::parameters(), std::back_inserter(parameters));
      return parameters;
    }
    default:
      return {};
  }
}

}  // namespace hgl
