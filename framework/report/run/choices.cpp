#include <fmt/format.h>

#include <set>

#include "data/plan/file_plan.hpp"
#include "report/parts/table.hpp"
#include "report/run/page.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Takes out of a message all that is not known to be harmless. Messages quote the cells and ids
/// that they name, or list them after a colon, and only a warning gives a cell's number.
class Redactor {
 public:
  explicit Redactor(const Dataset& dataset) {
    const Task& task = dataset.task;
    names_.insert(task.label_names.begin(), task.label_names.end());
    for (const ColumnRun& run : dataset.columns) {
      names_.insert(run.names.begin(), run.names.end());
    }
    for (const View& view : task.views) {
      names_.insert(view.name);
    }
    for (const std::vector<Parameter>& keys : {dataset_parameters(), file_keys()}) {
      std::ranges::for_each(keys, [&](const Parameter& key) { names_.insert(key.name); });
    }
  }

  std::string operator()(const std::string& message, bool hides_numbers) const {
    std::string shown;
    for (std::size_t at = 0; at < message.size();) {
      const bool opens =
          message[at] == '\'' && (at == 0 || message[at - 1] == ' ' || message[at - 1] == '(');
      const std::size_t end = opens ? closing_quote(message, at) : at;
      if (opens) {
        const std::string quoted = message.substr(at + 1, end - at - 1);
        shown += is_harmless(quoted) ? "'" + quoted + "'" : "'…'";
      } else if (message.compare(at, 2, ": ") == 0) {
        return shown + listed_names(message.substr(at + 2), shown);
      } else if (hides_numbers && message[at] >= '0' && message[at] <= '9') {
        shown += shown.ends_with("…") ? "" : "…";
      } else {
        shown += message[at];
      }
      at = end + 1;
    }
    return shown;
  }

 private:
  static std::size_t closing_quote(const std::string& text, std::size_t open) {
    std::size_t end = text.find('\'', open + 1);
    while (end < text.size() - 1 &&
           std::string_view(" ,;:).").find(text[end + 1]) == std::string_view::npos) {
      end = text.find('\'', end + 1);
    }
    return std::min(end, text.size());
  }

  /// A name, or a setting such as `group: none`.
  bool is_harmless(const std::string& quoted) const {
    return names_.contains(quoted) || (quoted.find(": ") != std::string::npos &&
                                       names_.contains(quoted.substr(0, quoted.find(": "))));
  }

  std::string listed_names(const std::string& list, const std::string& before) const {
    const std::string items = list.substr(0, list.rfind(" and "));
    const bool is_known = std::ranges::all_of(split_text(items, ','), [&](const std::string& item) {
      return names_.contains(std::string(trim(item)));
    });
    if (is_known && (items == list || list.ends_with(" more"))) {
      return ": " + list;
    }
    return std::ranges::count(before, '(') > std::ranges::count(before, ')') ? ")" : "";
  }

  std::set<std::string> names_;
};

std::string column_use(const std::string& role) {
  if (role.empty()) {
    return "not used";
  }
  if (role == "label" || role == "class" || role == "value") {
    return "what is predicted";
  }
  return role == "view all" ? "to predict from" : role;
}

}  // namespace

std::string choices_html(const Report& report) {
  const Dataset& dataset = report.dataset;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> alike;
  for (const ColumnRun& run : dataset.columns) {
    std::ranges::copy(run.names, std::back_inserter(alike[{column_use(run.role), run.type}]));
  }
  ResultTable table{"", {"columns", "read as", "use"}, {}, 3};
  for (const auto& [reading, names] : alike) {
    table.rows.push_back({{list_names(names, 8)}, {reading.second}, {reading.first}});
  }
  std::string items;
  for (std::size_t view = 0; view < dataset.sources.size(); ++view) {
    if (const std::size_t gaps = dataset.sources[view].imputed.size(); gaps > 0) {
      items += element(
          "li", fmt::format("{} in the view {} got the mean of the column",
                            counted(gaps, "empty cell"), in_quotes(dataset.task.views[view].name)));
    }
  }
  const Redactor redacted(dataset);
  std::string warnings;
  for (const std::string& note : report.context.notes()) {
    items += note.starts_with("view ") || note.starts_with("no test row")
                 ? ""
                 : element("li", redacted(note, false));
  }
  for (const std::string& warning : report.context.warnings()) {
    warnings += warning.starts_with("view ") ? "" : alert_box(redacted(warning, true));
  }
  return warnings + (table.rows.empty() ? "" : to_html(table)) +
         (items.empty() ? "" : "<ul class=\"choices\">\n" + items + "</ul>\n") +
         element("p",
                 "Ids and cells are left out of this page. report.json has the messages whole.");
}

}  // namespace hgl
