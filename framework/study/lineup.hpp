// Who is compared with whom in a block: methods, ways of picking rows, or one method's settings.
#pragma once

#include <optional>

#include "study/results.hpp"

namespace hgl {

struct Lineup {
  /// Without the keys that tell contenders apart. An entry's `method` is a position in `names`.
  StudyLayout::Block block;
  std::vector<std::string> names;
  /// The contender that each other one is tested against. Without one, all pairs are tested.
  std::optional<std::size_t> reference = {};
  /// The method whose settings contend, if they do.
  std::string subject = {};
};

/// The block's methods; if its `picker` varies, each method with each picker.
Lineup method_lineup(const StudyLayout::Block& block, const StudyLayout& layout);

/// One for each contender of `methods` that the block gives several settings.
std::vector<Lineup> setting_lineups(const Lineup& methods);

/// The positions of the keys that have several values.
std::vector<std::size_t> varying_keys(const StudyLayout::Block& block);

/// "training ratio" for train_ratio, and so on; a spec's key is its own title.
std::string key_title(const std::string& key);

}  // namespace hgl
