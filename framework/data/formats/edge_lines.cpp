// The formats with one hyperedge a line, and lists of row numbers.
#include <fmt/format.h>

#include <algorithm>

#include "data/cells/spelling.hpp"
#include "data/formats/csv_dialect.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// What may stand between row numbers, so that a printed list reads too.
constexpr std::string_view number_separators = ",;|[]{}\"";

bool is_list_of_numbers(std::string_view line) {
  return std::ranges::all_of(line, [](char letter) {
    return (letter >= '0' && letter <= '9') || letter == ' ' || letter == ',' ||
           std::string_view("\t;|[]{}\".:eE+-").find(letter) != std::string_view::npos;
  });
}

/// Within a name, # starts no comment.
std::string_view before_comment(std::string_view line) {
  const std::string_view start = line.substr(0, line.find('#'));
  const bool is_whole = start.size() == line.size();
  return is_whole || is_list_of_numbers(start) ? start : line.substr(0, line.find(" # "));
}

/// Names may hold spaces, unless nothing else parts them.
char delimiter_of_names(std::string_view text) {
  constexpr std::string_view delimiters = "\t,;| ";
  std::size_t best = delimiters.size() - 1;
  Lines lines(text, {});
  for (std::string_view line; lines.next_content(line, '#');) {
    line = trim(before_comment(line));
    for (std::size_t at = 0; at < best; ++at) {
      best = line.find(delimiters[at]) != std::string_view::npos ? at : best;
    }
  }
  return delimiters[best];
}

std::string_view without_pair(std::string_view text, std::string_view opens,
                              std::string_view closes) {
  const std::size_t kind = text.size() < 2 ? std::string_view::npos : opens.find(text.front());
  return kind != std::string_view::npos && text.back() == closes[kind]
             ? text.substr(1, text.size() - 2)
             : text;
}

void add_named_members(std::string_view line, char delimiter, const Lines& lines, EdgeFile& file,
                       std::vector<Index>& members) {
  CsvRecords record(without_pair(trim(line), "[{(", "]})"), delimiter, file.source, lines.number());
  record.next();
  for (const std::string_view field : record.fields()) {
    if (!field.empty()) {
      members.push_back(
          file.nodes.add(without_pair(field, "'", "'"), lines.number(), members.size() + 1));
    }
  }
}

struct HmetisHeader {
  std::size_t hyperedges = 0;
  std::size_t nodes = 0;
  bool weighs_hyperedges = false;
  bool weighs_nodes = false;
};

HmetisHeader read_hmetis_header(Lines& lines) {
  std::string_view line;
  lines.next_content(line, '%');
  const auto hyperedges = read_count(take_word(line));
  const auto nodes = read_count(take_word(line));
  const std::string_view code = take_word(line);
  const std::size_t weights = code.empty() ? 0 : read_count(code).value_or(no_index);
  if (!hyperedges || !nodes || weights % 10 > 1 || weights > 11 || !take_word(line).empty()) {
    throw InputError(lines.here(),
                     "an hMETIS file starts with the number of hyperedges, the number of nodes "
                     "and, if there are weights, 1, 10 or 11");
  }
  if (*hyperedges > limits::hyperedges) {
    throw InputError(lines.here(1), fmt::format("{} hyperedges are past the limit of {}",
                                                *hyperedges, limits::hyperedges));
  }
  check_shape(*nodes, 0, lines.here(2));
  return {*hyperedges, *nodes, weights % 10 == 1, weights >= 10};
}

}  // namespace

EdgeFile parse_hyperedge_lines(std::string_view text, const EdgeReading& reading) {
  EdgeFile file{reading.source, EdgeFile::Nodes::numbers};
  std::optional<char> delimiter;
  Lines lines(text, reading.source);
  std::vector<Index> members;
  for (std::string_view line; lines.next_content(line, '#');) {
    // A spreadsheet saves an empty row as its delimiters.
    if (lines.number() <= reading.csv.skip.value_or(0) || line.starts_with("% ") ||
        line.find_first_not_of(",; ") == std::string_view::npos) {
      continue;
    }
    line = before_comment(line);
    double weight = 1;
    // A colon may also be part of a name, as in GO:0008150.
    const std::size_t colon = line.find(':');
    if (const std::string_view typed = trim(line.substr(0, colon));
        colon != std::string_view::npos && parse_number(typed)) {
      weight = checked_weight(parse_number(typed), typed, lines.here(1));
      line.remove_prefix(colon + 1);
    }
    members.clear();
    if (is_list_of_numbers(line)) {
      for (std::string_view word; !(word = take_word(line, number_separators)).empty();) {
        members.push_back(file.nodes.add(word, lines.number(), members.size() + 1));
      }
    } else {
      if (!delimiter) {
        delimiter = delimiter_of_names(text);
      }
      add_named_members(line, *delimiter, lines, file, members);
    }
    file.add_hyperedge(members, weight, lines.number());
  }
  return file;
}

EdgeFile parse_named_lists(std::string_view text, const EdgeReading& reading) {
  EdgeFile file{reading.source};
  std::vector<Index> members;
  CsvRecords records = sniff_csv(text, reading.source, reading.csv, ' ').records;
  if (reading.csv.header.value_or(false)) {
    records.next_filled();
  }
  while (records.skip_comments(), records.next()) {
    members.clear();
    const std::vector<std::string_view>& fields = records.fields();
    for (std::size_t at = reading.are_hyperedges ? 1 : 0; at < fields.size(); ++at) {
      if (!fields[at].empty()) {
        members.push_back(file.nodes.add(fields[at], records.line(), at + 1));
      }
    }
    if (reading.are_hyperedges && records.filled() > 0) {
      file.add_hyperedge(members, 1, records.line());
      file.names.emplace_back(fields[0]);
    }
    for (std::size_t at = 1; at < members.size() && !reading.are_hyperedges; ++at) {
      file.edges.add_edge(members[0], members[at]);
    }
  }
  return file;
}

EdgeFile parse_gmt(std::string_view text, const std::string& source) {
  EdgeFile file{source, EdgeFile::Nodes::genes};
  Lines lines(text, source);
  std::vector<double> weights;
  std::vector<Index> members;
  for (std::string_view line; lines.next_content(line, '#');) {
    const std::vector<std::string> fields = split_text(lines.untrimmed(), '\t');
    if (fields.size() < 2) {
      throw InputError(lines.here(),
                       "a gene set is a name, a description and its members, parted by tabs; this "
                       "line has no tab");
    }
    members.clear();
    weights.clear();
    for (std::size_t field = 2; field < fields.size(); ++field) {
      std::string_view name = without_pair(trim(fields[field]), "\"", "\"");
      // Enrichr writes a member as GENE,1.0.
      const std::size_t comma = name.rfind(',');
      const std::string_view weight = comma == std::string_view::npos ? "" : name.substr(comma + 1);
      const std::optional<double> number = parse_number(weight);
      name = number ? name.substr(0, comma) : name;
      if (!name.empty()) {
        members.push_back(file.nodes.add(name, lines.number(), field + 1));
        weights.push_back(number ? checked_weight(number, weight, lines.here(field + 1)) : 1);
      }
    }
    if (!members.empty()) {
      file.add_hyperedge(members, 1, lines.number(), weights);
      file.names.emplace_back(without_pair(trim(fields[0]), "\"", "\""));
    }
  }
  return file;
}

EdgeFile parse_hmetis(std::string_view text, const std::string& source, const Context& context) {
  Lines lines(text, source);
  const HmetisHeader header = read_hmetis_header(lines);
  const Location top = lines.here();
  EdgeFile file{.source = source, .kind = EdgeFile::Nodes::from_1, .stated_nodes = header.nodes};
  std::vector<Index> members;
  std::size_t count = 0;
  for (std::string_view line; lines.next_content(line, '%');) {
    if (++count > header.hyperedges) {
      continue;
    }
    std::size_t field = header.weighs_hyperedges ? 1 : 0;
    const std::string_view weight = header.weighs_hyperedges ? take_word(line) : "1";
    members.clear();
    for (std::string_view word; !(word = take_word(line)).empty();) {
      const std::size_t node = read_count(word).value_or(0);
      if (node < 1 || node > header.nodes) {
        throw InputError(lines.here(field + 1), fmt::format("{} is not a node from 1 to {}",
                                                            in_quotes(word), header.nodes));
      }
      members.push_back(file.nodes.add(word, lines.number(), ++field));
    }
    file.add_hyperedge(members, checked_weight(parse_number(weight), weight, lines.here(1)),
                       lines.number());
  }
  if (count != header.hyperedges + (header.weighs_nodes ? header.nodes : 0)) {
    throw InputError(top, fmt::format("the header promises {}{}, but {} below it",
                                      counted(header.hyperedges, "hyperedge"),
                                      header.weighs_nodes ? " and a weight for each node" : "",
                                      counted(count, "line stands", "lines stand")));
  }
  if (header.weighs_nodes) {
    context.note(source + " weights its nodes; those weights are not used");
  }
  return file;
}

std::vector<Index> parse_row_numbers(std::string_view text, const std::string& source,
                                     std::size_t rows) {
  std::vector<Index> numbers;
  Lines lines(text, source);
  for (std::string_view line; lines.next_content(line, '#');) {
    std::size_t field = 1;
    for (std::string_view word; !(word = take_word(line, number_separators)).empty(); ++field) {
      const std::optional<std::size_t> row = read_count(word);
      if (!row) {
        throw InputError(lines.here(field),
                         in_quotes(word) + " is not a row number; rows count 0, 1, 2 and so on");
      }
      if (*row >= rows) {
        throw InputError(lines.here(field),
                         fmt::format("row {} does not exist: the data has {}, counted from 0", *row,
                                     counted(rows, "row")));
      }
      numbers.push_back(*row);
    }
  }
  if (numbers.empty()) {
    throw InputError({source}, "it lists no training rows");
  }
  const std::size_t listed = numbers.size();
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  if (listed == rows && listed > 2 && numbers.back() == 1) {
    throw InputError({source},
                     "it holds a 0 or 1 for each row; list the numbers of the training "
                     "rows instead");
  }
  return numbers;
}

}  // namespace hgl
