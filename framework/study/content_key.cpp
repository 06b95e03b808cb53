#include "study/content_key.hpp"

#include <fstream>

#include "core/files.hpp"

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

void add_outside_files(Fingerprint& key, const Value& value, const Registry& registry) {
  add_named_files(key, value);
  const Path installed = installed_plugin_dir();
  for (const Registry::Entry* entry : registry.entries()) {
    std::error_code ignored;
    if (mentions(value, entry->offer.declaration.name) &&
        !std::filesystem::equivalent(entry->file.parent_path(), installed, ignored)) {
      add_content(key, entry->file);
    }
  }
}

}  // namespace

Fingerprint content_key(const Spec& spec) {
  Value content = spec.resolved();
  // The seed is part of a run's key already, and the tuning follows with its defaults.
  content.erase("seed");
  content.erase("tune");
  const Tuning tuning = spec.tuning();
  for (const GridAxis& axis : tuning.grid) {
    content.set("grid " + axis.key, Value::list(axis.values));
    if (axis.key.starts_with("params")) {
      // The resolved spec no longer shows where its own knobs act.
      content.set("typed", spec.tree());
    }
  }
  Fingerprint key("spec");
  key.add(content.str()).add(tuning.metric).add(static_cast<int>(tuning.strategy));
  key.add(tuning.folds).add(tuning.trials).add(tuning.passes);
  add_outside_files(key, content, spec.registry());
  return key;
}

Fingerprint content_key(const Dataset& dataset, const Registry& registry) {
  Fingerprint key = dataset.fingerprint();
  for (const ViewSource& source : dataset.sources) {
    add_outside_files(key, Value::list(source.transforms), registry);
  }
  return key;
}

}  // namespace hgl
