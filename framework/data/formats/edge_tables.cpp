// Tables with a line for each edge, or for each member of a hyperedge.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "data/formats/csv_dialect.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The two columns that a kind of table pairs, and then that of the weights.
struct PairRoles {
  std::array<std::set<std::string>, 3> usual_names;
  std::string_view line_is;
  std::string_view setting;
};

const PairRoles& edge_roles() {
  static const PairRoles roles{
      {{{"source", "from", "src", "node1"}, {"target", "to", "dst", "node2"}, {"weight"}}},
      "an edge is a source, a target and perhaps a weight",
      "columns: [SOURCE, TARGET, WEIGHT]"};
  return roles;
}

const PairRoles& membership_roles() {
  static const PairRoles roles{
      {{{"node", "nodes", "node_id", "vertex", "member"},
        {"edge", "edges", "edge_id", "hyperedge", "hyperedges", "hyperedge_id"},
        {"weight"}}},
      "a line is a node, a hyperedge and perhaps a weight",
      "columns: [NODE, HYPEREDGE, WEIGHT]"};
  return roles;
}

struct PairColumns {
  std::array<std::size_t, 3> places{0, 1, 2};
  bool has_header = false;
  /// Whether other columns may stand beside these.
  bool is_chosen = false;
};

/// Some databases start their header with #.
std::vector<std::string> header_names(const CsvRecords& first) {
  std::vector<std::string> names(first.fields().begin(), first.fields().end());
  if (names.front().starts_with('#')) {
    names.front() = std::string(trim(std::string_view(names.front()).substr(1)));
  }
  return names;
}

std::size_t chosen_place(const Value& choice, const CsvRecords& first, bool may_be_named) {
  const std::vector<std::string> names = header_names(first);
  const std::string& name = choice.text();
  auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    found = std::ranges::find(names, lowercase(name), lowercase);
  }
  const std::optional<std::size_t> number = read_count(name);
  if (number ? *number >= names.size() : found == names.end() || !may_be_named) {
    throw InputError(
        choice.location(),
        fmt::format("{} has no column {}; {}. Columns also go by their numbers, from 0 to {}",
                    first.here().file, in_quotes(name),
                    may_be_named ? suggest(name, names) : "it has no header", names.size() - 1));
  }
  return number.value_or(found - names.begin());
}

/// Whether a word in the first record stands above a number in the second.
bool has_word_above_number(CsvRecords records) {
  std::vector<bool> is_word;
  for (const std::string_view field : records.fields()) {
    is_word.push_back(!field.empty() && !read_spelled_number(field));
  }
  if (!records.next_filled()) {
    return false;
  }
  for (std::size_t at = 0; at < std::min(is_word.size(), records.fields().size()); ++at) {
    if (is_word[at] && read_spelled_number(records.fields()[at])) {
      return true;
    }
  }
  return false;
}

PairColumns find_pair_columns(CsvRecords records, const PairRoles& roles,
                              const EdgeTableOptions& options) {
  if (!records.next_filled()) {
    return {};
  }
  std::array<std::size_t, 3> named{no_index, no_index, no_index};
  if (!options.columns.is_null()) {
    bool by_name = false;
    for (std::size_t role = 0; role < options.columns.items().size(); ++role) {
      const Value& choice = options.columns.items()[role];
      named.at(role) = chosen_place(choice, records, options.header.value_or(true));
      by_name = by_name || !read_count(choice.text());
    }
    if (named[0] == named[1]) {
      throw InputError(options.columns.location(), "the first two 'columns' must differ");
    }
    return {named, options.header.value_or(by_name || has_word_above_number(records)), true};
  }
  const std::vector<std::string> names = header_names(records);
  for (std::size_t place = 0; place < names.size() && options.header.value_or(true); ++place) {
    for (std::size_t role = 0; role < named.size(); ++role) {
      named[role] = roles.usual_names[role].contains(lowercase(names[place])) ? place : named[role];
    }
  }
  if (named[0] != no_index && named[1] != no_index) {
    const bool third_is_weight =
        named[2] == no_index && named[0] + named[1] == 1 && records.filled() == 3;
    return {{named[0], named[1], third_is_weight ? 2 : named[2]}, true, true};
  }
  if (records.filled() > 3) {
    throw InputError(
        records.here(),
        fmt::format("{}, but here are {} columns ({}); choose among them with '{}' "
                    "beside the 'file'",
                    roles.line_is, names.size(), list_names(names, 20), roles.setting));
  }
  return {.has_header = options.header.value_or(has_word_above_number(records))};
}

/// Steps through the pairs of a table.
class PairReader {
 public:
  PairReader(std::string_view text, const PairRoles& roles, const EdgeTableOptions& options,
             EdgeFile& file)
      : start_(sniff_csv(text, file.source, ' ', options.header.value_or(true))),
        roles_(roles),
        columns_(find_pair_columns(start_.records, roles, options)),
        file_(file) {
    CsvRecords first = start_.records;
    if (columns_.has_header) {
      start_.records.next_filled();
    } else if (!options.header && first.next_filled()) {
      file.doubtful_line = first.line();
    }
  }

  bool next() {
    CsvRecords& records = start_.records;
    do {
      if (!records.next_filled()) {
        return false;
      }
    } while (records.fields().front().starts_with('#'));
    if (field(0).empty() || field(1).empty()) {
      throw InputError(records.here(columns_.places[field(0).empty() ? 0 : 1] + 1),
                       fmt::format("this cell is empty, but {}", roles_.line_is));
    }
    if (!columns_.has_header && !columns_.is_chosen && records.filled() > 3) {
      throw InputError(records.here(), std::string(roles_.line_is));
    }
    if (weighted_.has_value() && *weighted_ == field(2).empty()) {
      throw InputError(records.here(columns_.places[2] + 1),
                       "some edges have a weight and others none; give one to all");
    }
    weighted_ = !field(2).empty();
    return true;
  }

  std::string_view field(std::size_t role) const {
    const std::vector<std::string_view>& fields = start_.records.fields();
    return columns_.places[role] < fields.size() ? fields[columns_.places[role]] : "";
  }

  Index node(std::size_t role) {
    return file_.nodes.add(field(role), start_.records.line(), columns_.places[role] + 1);
  }

  double weight() const {
    const std::size_t place = columns_.places[2];
    return field(2).empty() ? 1
                            : checked_weight(csv_number(start_.records, place, start_.mark),
                                             field(2), start_.records.here(place + 1));
  }

 private:
  CsvStart start_;
  const PairRoles& roles_;
  PairColumns columns_;
  EdgeFile& file_;
  std::optional<bool> weighted_;
};

}  // namespace

EdgeFile parse_edge_table(std::string_view text, const std::string& source,
                          const EdgeTableOptions& options) {
  EdgeFile file{source};
  for (PairReader pairs(text, edge_roles(), options, file); pairs.next();) {
    const Index from = pairs.node(0);
    file.edges.add_edge(from, pairs.node(1), pairs.weight());
  }
  return file;
}

EdgeFile parse_membership_table(std::string_view text, const std::string& source,
                                const EdgeTableOptions& options) {
  EdgeFile file{source};
  Dictionary hyperedges;
  Memberships memberships;
  for (PairReader pairs(text, membership_roles(), options, file); pairs.next();) {
    memberships.add(hyperedges.add(pairs.field(1)), pairs.node(0), pairs.weight());
    if (hyperedges.words().size() > limits::hyperedges) {
      throw InputError({source},
                       fmt::format("it is past the limit of {} hyperedges", limits::hyperedges));
    }
  }
  file.edges = memberships.gather(std::vector<double>(hyperedges.words().size(), 1));
  return file;
}

bool looks_like_membership_table(std::string_view text) {
  // A title may stand above the header.
  constexpr int lines_tried = 5;
  Lines lines(text, {});
  std::string_view line;
  for (int tried = 0; tried < lines_tried && lines.next_content(line, '#'); ++tried) {
    std::array<bool, 2> named{};
    for (std::string_view word; !(word = take_word(line, ",;|\"")).empty();) {
      for (std::size_t role = 0; role < named.size(); ++role) {
        named[role] |= membership_roles().usual_names[role].contains(lowercase(word));
      }
    }
    if (named[0] && named[1]) {
      return true;
    }
  }
  return false;
}

}  // namespace hgl
