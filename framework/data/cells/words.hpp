// Text in any script: its words, and its spelling whatever the letter case.
#pragma once

#include <span>
#include <string>

#include "data/table.hpp"

namespace hgl {

/// In lower case, with accents composed and no-break spaces made plain.
std::string folded(std::string_view text);

/// Each text's folded words, as places in `vocabulary`. Words end where Unicode says (UAX 29).
std::vector<std::vector<Index>> split_words(std::span<const std::string> texts,
                                            Dictionary& vocabulary, const Context& context);

}  // namespace hgl
