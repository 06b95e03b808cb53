// The XML file in which Mulan lists a data set's labels.
#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "data/formats/readers.hpp"
#include "data/table/limits.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

struct MulanLabels : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view tag = node.name();
    if (tag == "label" || tag.ends_with(":label")) {
      names.emplace_back(node.attribute("name").value());
    }
    return depth() < static_cast<int>(limits::nesting);
  }

  std::vector<std::string> names;
};

}  // namespace

std::vector<std::string> parse_mulan_labels(std::string_view text, const std::string& source) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const std::string_view before = text.substr(0, parsed.offset);
    const std::size_t line = 1 + std::count(before.begin(), before.end(), '\n');
    throw InputError({source, line}, "this is not valid XML: " + lowercase(parsed.description()));
  }
  MulanLabels labels;
  if (!document.traverse(labels)) {
    throw InputError({source},
                     fmt::format("it nests deeper than the limit of {}", limits::nesting));
  }
  if (labels.names.empty()) {
    throw InputError({source}, "it lists no labels; each needs a <label name=\"...\"/>");
  }
  return labels.names;
}

}  // namespace hgl
