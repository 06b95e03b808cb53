#include <fstream>
#include <hgl/explore.hpp>
#include <set>

#include "study/steps.hpp"
#include "support/system/outputs.hpp"

namespace hgl {
namespace {

void add_content(Fingerprint& key, const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  while (stream) {
    stream.read(block.data(), static_cast<std::streamsize>(block.size()));
    key.add_bytes(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
}

}  // namespace

Fingerprint ContentKeys::outside(const Value& value) const {
  Fingerprint key;
  std::set<std::string> texts;
  // Any text that is a file's name counts, as a program's arguments are not declared to be files.
  std::set<const Value*> types;
  visit_values(value, [&](const Value& part) {
    types.insert(part.find("type"));
    if (!part.is_scalar()) {
      return;
    }
    texts.insert(part.text());
    const Path file = Path(part.location().file).parent_path() / part.text();
    if (std::error_code ignored;
        !types.contains(&part) && std::filesystem::is_regular_file(file, ignored)) {
      add_content(key, file);
    }
  });
  const Path installed = installed_plugin_dir();
  for (const Registry::Entry* entry : registry.entries()) {
    std::error_code ignored;
    if (texts.contains(entry->offer.declaration.name) &&
        !std::filesystem::equivalent(entry->file.parent_path(), installed, ignored)) {
      add_content(key.add(entry->library), entry->file);
    }
  }
  for (const auto& [name, text] : code) {
    if (texts.contains(name)) {
      key.add(name).add(text);
    }
  }
  return key;
}

Fingerprint ContentKeys::of(const Spec& spec) const {
  Value content = spec.resolved();
  // The seed is part of a run's key already, and the tuning follows with its defaults.
  content.erase("seed");
  content.erase("tune");
  const Tuning tuning = spec.tuning();
  content.set("tune", tuning.settings);
  for (const GridAxis& axis : tuning.grid) {
    content.set("grid " + axis.key, Value::list(axis.values));
    if (axis.key.starts_with("params")) {
      // The resolved spec no longer shows where its own knobs act.
      content.set("typed", spec.tree());
    }
  }
  // A run records every metric, whether the spec names it or not.
  std::vector<Value> used{content};
  for (const Registry::Entry* entry : registry.entries()) {
    if (entry->offer.kind == Kind::metric) {
      used.push_back(Value::map({{"type", entry->offer.declaration.name}}));
    }
  }
  return Fingerprint("spec").add(content.str()).add(outside(Value::list(std::move(used))));
}

Fingerprint ContentKeys::of(const Dataset& dataset) const {
  Fingerprint key = dataset.fingerprint();
  for (const ViewSource& source : dataset.sources) {
    key.add(outside(Value::list(source.transforms)));
  }
  return key;
}

Fingerprint ContentKeys::of(const Protocol& protocol) const {
  Fingerprint key = protocol.fingerprint();
  if (!protocol.picker.is_null()) {
    key.add(outside(protocol.picker)).add(of(explore_spec(registry)));
  }
  return key;
}

}  // namespace hgl
