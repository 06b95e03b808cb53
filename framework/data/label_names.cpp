#include "data/label_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/formats/text_file.hpp"
#include "data/spelling.hpp"
#include "support/text/text.hpp"

namespace hgl {

void name_numbered_labels(const TablePart& labels, const StoredTable* model, const Context& context,
                          Dataset& dataset) {
  if (labels.names.empty()) {
    return;
  }
  const std::string source = labels.names.string();
  const std::string text = read_text(labels.names, labels.encoding);
  std::vector<std::string_view> names;
  Lines lines(text, source);
  for (std::string_view line; lines.next(line);) {
    names.push_back(line);
  }
  const char* const key = "labels from 0";
  const bool from_0 = std::ranges::count(dataset.label_names, "0") > 0 ||
                      (model != nullptr && model->reading.find(key) != nullptr);
  if (from_0) {
    dataset.reading.set(key, true);
  }
  Dictionary distinct;
  for (std::string& label : dataset.label_names) {
    const std::size_t place = read_count(label).value_or(no_index) - (from_0 ? 0 : 1);
    if (place >= names.size() || names[place].empty()) {
      throw InputError({source, place < names.size() ? place + 1 : 0},
                       fmt::format("it has no name for label {}; its first line names label {}",
                                   in_quotes(label), from_0 ? 0 : 1));
    }
    if (distinct.find(names[place]) != no_index) {
      throw InputError({source, place + 1},
                       fmt::format("two labels are named {}; rename one", in_quotes(names[place])));
    }
    distinct.add(names[place]);
    label = names[place];
  }
  if (names.size() > dataset.label_names.size()) {
    context.note(fmt::format("the first line of {} is taken as the name of label {}", source,
                             from_0 ? 0 : 1));
  }
}

}  // namespace hgl
