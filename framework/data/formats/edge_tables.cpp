// Tables with a line for each edge, or for each member of a hyperedge.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "data/formats/csv_dialect.hpp"
#include "data/formats/edge_files.hpp"
#include "data/table/limits.hpp"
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
  /// That of a column which, as in HIF, says `tail` or `head`.
  std::size_t direction = no_index;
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

/// The place of each role's usual name, or no_index.
std::array<std::size_t, 3> usual_places(const std::vector<std::string_view>& names,
                                        const PairRoles& roles) {
  std::array<std::size_t, 3> named{no_index, no_index, no_index};
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::string name =
        lowercase(trim(names[place].substr(names[place].starts_with('#') ? 1 : 0)));
    for (std::size_t role = 0; role < named.size(); ++role) {
      named[role] = roles.usual_names[role].contains(name) ? place : named[role];
    }
  }
  return named;
}

/// Whether a word stands above numbers, or two words that are no ids above two that are.
bool heads_pairs(CsvRecords records, const IdIndex& ids) {
  if (likeness_of_next(records).words_above_numbers > 0) {
    return true;
  }
  const auto next_ids = [&] {
    records.next_filled();
    return std::ranges::count_if(
        records.fields(), [&](auto field) { return ids.find(std::string(field)) != no_index; });
  };
  return next_ids() == 0 && std::ranges::none_of(records.fields(), spells_number) && next_ids() > 0;
}

PairColumns find_pair_columns(CsvRecords records, const PairRoles& roles,
                              const EdgeReading& reading) {
  const bool is_headed =
      reading.csv.header ? *reading.csv.header : heads_pairs(records, reading.ids);
  if (!records.next_filled()) {
    return {};
  }
  const std::vector<std::string> names = header_names(records);
  const auto found = std::ranges::find(names, std::string("direction"), lowercase);
  const std::size_t direction =
      found != names.end() && reading.are_hyperedges ? found - names.begin() : no_index;
  std::array<std::size_t, 3> named{no_index, no_index, no_index};
  if (!reading.columns.is_null()) {
    bool by_name = false;
    for (std::size_t role = 0; role < reading.columns.items().size(); ++role) {
      const Value& choice = reading.columns.items()[role];
      named.at(role) = chosen_place(choice, records, reading.csv.header.value_or(true));
      by_name = by_name || !read_count(choice.text());
    }
    if (named[0] == named[1]) {
      throw InputError(reading.columns.location(), "the first two 'columns' must differ");
    }
    return {named, reading.csv.header.value_or(by_name || is_headed), true, direction};
  }
  named = reading.csv.header.value_or(true) ? usual_places(records.fields(), roles) : named;
  if (named[0] != no_index && named[1] != no_index) {
    const bool third_is_weight =
        named[2] == no_index && named[0] + named[1] == 1 && records.filled() == 3 && direction != 2;
    return {{named[0], named[1], third_is_weight ? 2 : named[2]}, true, true, direction};
  }
  if (records.filled() > 3) {
    throw InputError(
        records.here(),
        fmt::format("{}, but here are {} columns ({}); choose among them with '{}' "
                    "beside the 'file'",
                    roles.line_is, names.size(), list_names(names, 20), roles.setting));
  }
  // A data frame writes its index first.
  const std::size_t first = is_headed && names.front().empty() && records.filled() > 1 ? 1 : 0;
  return {{first, first + 1, first + 2}, is_headed};
}

/// Steps through the pairs of a table.
class PairReader {
 public:
  PairReader(std::string_view text, const PairRoles& roles, const EdgeReading& reading,
             EdgeFile& file)
      : start_(sniff_csv(text, file.source, reading.csv, ' ')),
        mark_(reading.csv.mark != DecimalMark::unknown ? reading.csv.mark
                                                       : find_decimal_mark(start_.records).mark),
        roles_(roles),
        columns_(find_pair_columns(start_.records, roles, reading)),
        file_(file) {
    CsvRecords first = start_.records;
    if (columns_.has_header) {
      start_.records.next_filled();
    } else if (!reading.csv.header && first.next_filled()) {
      file.doubtful_line = first.line();
    }
  }

  bool next() {
    CsvRecords& records = start_.records;
    do {
      if (!records.next_filled()) {
        return false;
      }
    } while (records.fields().front().starts_with('#') || records.fields().front() == "%");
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

  std::string_view field(std::size_t role) const { return cell(columns_.places.at(role)); }

  Index node(std::size_t role) {
    return file_.nodes.add(field(role), start_.records.line(), columns_.places[role] + 1);
  }

  double weight() const {
    double plain = 1;
    if (field(2).empty() || (mark_ != DecimalMark::comma && read_plain_number(field(2), plain))) {
      return plain;
    }
    const Location where = start_.records.here(columns_.places[2] + 1);
    const std::optional<SpelledNumber> number = read_spelled_number(field(2));
    if (number && number->is_unclear_under(mark_)) {
      throw InputError(where, unclear_number(field(2), *number));
    }
    if (!number) {
      throw InputError(where,
                       fmt::format("the weight is {}, but must be a number", in_quotes(field(2))));
    }
    return number->value_under(mark_);
  }

  Role role() const {
    const std::string word = lowercase(cell(columns_.direction));
    if (word == "tail") {
      return Role::tail;
    }
    return word == "head" ? Role::head : Role::both;
  }

 private:
  std::string_view cell(std::size_t place) const {
    const std::vector<std::string_view>& fields = start_.records.fields();
    return place < fields.size() ? fields[place] : "";
  }

  CsvStart start_;
  DecimalMark mark_;
  const PairRoles& roles_;
  PairColumns columns_;
  EdgeFile& file_;
  std::optional<bool> weighted_;
};

}  // namespace

EdgeFile parse_pairs(std::string_view text, const EdgeReading& reading, const Context& context) {
  const std::string& source = reading.source;
  EdgeFile file{source};
  if (!reading.are_hyperedges) {
    for (PairReader pairs(text, edge_roles(), reading, file); pairs.next();) {
      const Index from = pairs.node(0);
      file.edges.add_edge(from, pairs.node(1), pairs.weight());
    }
    return file;
  }
  Dictionary hyperedges;
  Memberships memberships;
  for (PairReader pairs(text, membership_roles(), reading, file); pairs.next();) {
    memberships.add(hyperedges.add(pairs.field(1)), pairs.node(0), pairs.weight(), pairs.role());
    if (hyperedges.words().size() > limits::hyperedges) {
      throw InputError({source},
                       fmt::format("it is past the limit of {} hyperedges", limits::hyperedges));
    }
  }
  memberships.read_signs(source, context);
  file.edges = memberships.gather(std::vector<double>(hyperedges.words().size(), 1));
  file.names = hyperedges.words();
  return file;
}

bool names_pairs(const std::vector<std::string_view>& header, bool are_hyperedges) {
  const auto places = usual_places(header, are_hyperedges ? membership_roles() : edge_roles());
  return places[0] != no_index && places[1] != no_index;
}

}  // namespace hgl
