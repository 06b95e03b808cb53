#include "data/formats/arff_hierarchy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/formats/text_file.hpp"
#include "support/text/text.hpp"

namespace hgl {

LabelHierarchy::LabelHierarchy(std::string_view declaration, const Location& where) {
  std::vector<std::string_view> entries;
  for (std::string_view entry; !(entry = take_word(declaration, ",{}")).empty();) {
    entries.push_back(entry);
  }
  const bool are_pairs =
      std::ranges::all_of(entries,
                          [](auto entry) { return std::ranges::count(entry, '/') == 1; }) &&
      std::ranges::any_of(entries, [](auto entry) { return entry.starts_with("root/"); });
  for (const std::string_view entry : entries) {
    if (entry.starts_with('/') || entry.ends_with('/')) {
      throw InputError(where, in_quotes(entry) + " is not a path such as 1/2");
    }
    are_pairs ? add_pair(entry, where) : add_path(entry, where);
  }
  if (parents_.empty()) {
    throw InputError(where, "the hierarchy lists no labels; write them as in 1,1/1,1/2");
  }
  is_found_.resize(parents_.size());
}

Index LabelHierarchy::add(std::string_view name, const Location& where) {
  const Index label = names_.add(name);
  if (label >= limits::hierarchy_labels) {
    throw InputError(where, fmt::format("the hierarchy is past the limit of {} labels",
                                        limits::hierarchy_labels));
  }
  parents_.resize(names().size());
  return label;
}

void LabelHierarchy::add_path(std::string_view path, const Location& where) {
  if (static_cast<std::size_t>(std::ranges::count(path, '/')) >= limits::nesting) {
    throw InputError(where, fmt::format("it nests deeper than the limit of {}", limits::nesting));
  }
  Index parent = no_index;
  for (std::size_t end = 0; end < path.size();) {
    end = std::min(path.find('/', end + 1), path.size());
    const Index label = add(path.substr(0, end), where);
    if (parent != no_index) {
      parents_[label] = {parent};
    }
    parent = label;
  }
}

void LabelHierarchy::add_pair(std::string_view pair, const Location& where) {
  const std::string_view above = pair.substr(0, pair.find('/'));
  const Index parent = above == "root" ? no_index : add(above, where);
  const Index child = add(pair.substr(above.size() + 1), where);
  if (parent != no_index) {
    parents_[child].push_back(parent);
  }
}

const std::vector<Index>& LabelHierarchy::labels_of(std::string_view cell, const Location& where) {
  found_.clear();
  const auto find = [&](Index label) {
    if (!is_found_[label]) {
      is_found_[label] = true;
      found_.push_back(label);
    }
  };
  for (std::string_view name; !(name = take_word(cell, "@")).empty();) {
    if (const Index label = names_.find(name); label != no_index) {
      find(label);
    } else if (name != "root") {
      throw InputError(where, fmt::format("the hierarchy has no label {}; {}", in_quotes(name),
                                          suggest(name, names())));
    }
  }
  std::size_t done = 0;
  while (done < found_.size()) {
    std::ranges::for_each(parents_[found_[done++]], find);
  }
  for (const Index label : found_) {
    is_found_[label] = false;
  }
  return found_;
}

}  // namespace hgl
