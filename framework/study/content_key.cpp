#include "study/content_key.hpp"

#include <algorithm>
#include <fstream>
#include <hgl/explore.hpp>

#include "support/system/files.hpp"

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

// Any text that is a file's name counts, as a program's arguments are not declared to be files.
void add_named_files(Fingerprint& key, const Value& value) {
  if (value.is_scalar()) {
    const Path file = Path(value.location().file).parent_path() / value.text();
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored)) {
      add_content(key, file);
    }
  } else if (value.is_list()) {
    for (const Value& item : value.items()) {
      add_named_files(key, item);
    }
  } else if (value.is_map()) {
    for (const auto& [name, item] : value.entries()) {
      if (name != "type") {
        add_named_files(key, item);
      }
    }
  }
}

}  // namespace

bool mentions(const Value& value, const std::string& text) {
  if (value.is_list()) {
    return std::any_of(value.items().begin(), value.items().end(),
                       [&](const Value& item) { return mentions(item, text); });
  }
  if (value.is_map()) {
    return std::any_of(value.entries().begin(), value.entries().end(),
                       [&](const Value::Entry& entry) { return mentions(entry.second, text); });
  }
  return value.is_scalar() && value.text() == text;
}

Fingerprint ContentKeys::outside(const Value& value) const {
  Fingerprint key;
  add_named_files(key, value);
  const Path installed = installed_plugin_dir();
  for (const Registry::Entry* entry : registry_.entries()) {
    std::error_code ignored;
    if (mentions(value, entry->offer.declaration.name) &&
        !std::filesystem::equivalent(entry->file.parent_path(), installed, ignored)) {
      add_content(key.add(entry->library), entry->file);
    }
  }
  for (const auto& [name, text] : code_) {
    if (mentions(value, name)) {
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
  return Fingerprint("spec").add(content.str()).add(outside(content));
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
    key.add(outside(protocol.picker)).add(of(explore_spec(registry_)));
  }
  return key;
}

}  // namespace hgl
