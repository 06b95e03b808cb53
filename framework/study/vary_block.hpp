// Reading one entry of a study's `vary`.
#pragma once

#include "study/study_file.hpp"

namespace hgl {

/// Checks every spec that the block would run. The study has its methods and data sets.
VaryBlock read_block(const Value& typed, const Study& study);

/// The positions of the names that `choice` lists, or all positions without it.
std::vector<std::size_t> chosen_among(const Value* choice, const std::vector<std::string>& names,
                                      const std::string& what);

/// Refuses a key that no method has, and suggests one of theirs or of `known`.
[[noreturn]] void reject_key(const std::string& key, const Location& where,
                             const std::vector<StudyMethod>& methods,
                             std::vector<std::string> known);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) {
    names.push_back(item.name);
  }
  return names;
}

}  // namespace hgl
