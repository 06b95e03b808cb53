// Tells a matrix, a list of pairs and lists of members apart, by their shape and their content.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "data/formats/csv_dialect.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using FirstLines = std::vector<std::vector<std::string>>;

/// Nothing if quotes show that the text is no table.
FirstLines first_lines(CsvRecords records) {
  FirstLines lines;
  try {
    for (std::size_t cells = 0;
         lines.size() < 200 && (lines.size() < 5 || cells < 100'000) && records.next_filled();) {
      if (lines.empty() || !is_comment(records.fields().front())) {
        cells += lines.emplace_back(records.fields().begin(), records.fields().end()).size();
      }
    }
  } catch (const InputError&) {
    return {};
  }
  return lines;
}

/// No list names a member twice or holds fractions, and most lines of a matrix do one or the other.
bool looks_like_matrix(const FirstLines& lines, const EdgeReading& reading) {
  const std::size_t width = lines.back().size();
  std::size_t telling = 0;
  bool is_binary = true;
  bool ends_in_zero = false;
  std::size_t slips = 0;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::vector<double> weights;
    for (std::size_t at = 1; at < lines[line].size(); ++at) {
      const std::string& cell = lines[line][at];
      const std::optional<SpelledNumber> number = read_spelled_number(cell);
      const std::optional<bool> truth = lowercase(cell) == "x" ? true : truth_of(cell);
      if (number || truth) {
        weights.push_back(number ? number->value : static_cast<double>(*truth));
        is_binary = is_binary && (weights.back() == 0 || weights.back() == 1);
      } else if (!cell.empty() &&
                 (at + 1 < width || width <= 3 || !spells_number(lines[line][0]))) {
        // The names may also stand last.
        ++slips;
      }
    }
    if (lines[line].size() != width || slips > lines.size() * width / 100) {
      return false;
    }
    ends_in_zero =
        ends_in_zero || lines[line].back().empty() || (!weights.empty() && weights.back() == 0);
    const auto is_fraction = [](double weight) { return weight != std::floor(weight); };
    telling += std::set(weights.begin(), weights.end()).size() < weights.size() ||
                       std::ranges::any_of(weights, is_fraction)
                   ? 1
                   : 0;
  }
  if (width > 3) {
    return reading.are_hyperedges ? 2 * telling >= lines.size() || (is_binary && lines.size() > 3)
                                  : lines.size() <= width + 1;
  }
  const bool has_two_columns = width == 3 || std::ranges::all_of(lines, [&](const auto& line) {
                                 return &line == &lines[0] || line[0] == "0" || line[0] == "1";
                               });
  return reading.are_hyperedges && lines.size() > 3 && is_binary && ends_in_zero && has_two_columns;
}

/// Whether each line starts with a name of its own that is no id, and goes on with ids.
bool looks_like_named_lists(const FirstLines& lines, const IdIndex& ids) {
  std::set<std::string> names;
  std::size_t with_ids = 0;
  for (const std::vector<std::string>& line : lines) {
    if (ids.find(line[0]) != no_index ||
        (line[0].ends_with(':') && spells_number(line[0].substr(0, line[0].size() - 1))) ||
        !names.insert(line[0]).second) {
      return false;
    }
    with_ids +=
        line.size() > 2 && ids.find(line[1]) != no_index && ids.find(line[2]) != no_index ? 1 : 0;
  }
  return lines.size() > 1 && 2 * with_ids > lines.size();
}

/// Whether each node starts one line, and the lines differ in length as no table's do.
bool looks_like_adjacency_lists(const FirstLines& lines) {
  std::set<std::string> nodes;
  std::set<std::size_t> lengths;
  for (const std::vector<std::string>& line : lines) {
    nodes.insert(line[0]);
    lengths.insert(line.size() - std::ranges::count(line, ""));
  }
  return nodes.size() == lines.size() && lengths.size() > 2 && *lengths.rbegin() > 3;
}

/// The first two columns of a file whose lines all have two cells, or all three.
struct PairSurvey {
  std::array<NodeNames, 2> values;
  std::size_t lines = 0;
  std::size_t width = 0;
  bool pairs_one_with_itself = false;
  bool is_ordered = true;
  bool has_fraction = false;

  const std::vector<std::string>& names(std::size_t side) const { return values[side].names(); }
};

std::optional<PairSurvey> survey_pairs(CsvRecords records, std::size_t first) {
  PairSurvey survey;
  while (records.skip_comments(), records.next_filled()) {
    const auto fields = std::span(records.fields()).subspan(first);
    survey.width = survey.lines++ == 0 ? records.filled() - first : survey.width;
    if (records.filled() - first != survey.width || survey.width < 2 || survey.width > 3 ||
        fields[0].ends_with(':') || fields[0].find_first_of("[{(") == 0 ||
        (survey.width == 3 && !spells_number(fields[2]))) {
      return std::nullopt;
    }
    survey.values[0].add(fields[0]);
    survey.values[1].add(fields[1]);
    survey.pairs_one_with_itself = survey.pairs_one_with_itself || fields[0] == fields[1];
    survey.is_ordered = survey.is_ordered && read_count(fields[0]) < read_count(fields[1]);
    survey.has_fraction = survey.has_fraction || (survey.width == 3 && !read_count(fields[2]));
  }
  return survey.lines > 0 ? std::optional(std::move(survey)) : std::nullopt;
}

/// The side that holds the data set's rows, if the other plainly does not.
std::optional<std::size_t> side_of_nodes(const PairSurvey& survey, const EdgeReading& reading) {
  const auto share = [&](std::size_t side, bool of_ids) {
    const std::vector<std::string>& names = survey.names(side);
    const auto is_row = [&](const std::string& name) {
      return read_count(name).value_or(no_index) <= reading.rows;
    };
    return static_cast<double>(of_ids ? reading.ids.count(names)
                                      : std::ranges::count_if(names, is_row)) /
           names.size();
  };
  const bool of_ids = std::max(share(0, true), share(1, true)) > 0.5;
  for (const std::size_t side : {0, 1}) {
    if (share(side, of_ids) > 0.5 && 2 * share(1 - side, of_ids) < share(side, of_ids)) {
      return side;
    }
  }
  return std::nullopt;
}

/// Whether one side could name hyperedges: each value has several lines, and the values count up
/// or are none of the other side's.
bool may_name_hyperedges(const PairSurvey& survey, std::size_t side) {
  const std::vector<std::string>& names = survey.names(side);
  const auto top = [&](std::size_t of) {
    return read_count(std::ranges::max(survey.names(of), {}, read_count));
  };
  const bool counts_up = top(side).value_or(no_index) <= names.size() && !survey.is_ordered &&
                         (survey.pairs_one_with_itself || top(side) != top(1 - side));
  return survey.width == 2 && survey.lines >= 10 && survey.lines >= 2 * names.size() &&
         (counts_up || IdIndex(survey.names(1 - side)).count(names) == 0);
}

/// Whether hyperedges come as pairs. If so, it chooses their columns.
bool settle_pairs(CsvRecords records, const FirstLines& lines, EdgeReading& reading) {
  const std::vector<std::string>& first = lines.front();
  const bool has_ids = lines.size() > 1 && reading.ids.count(lines[1]) > 0;
  const bool is_headed = reading.csv.header ? *reading.csv.header
                                            : likeness_of_next(records).words_above_numbers > 0 ||
                                                  (has_ids && reading.ids.count(first) == 0 &&
                                                   std::ranges::none_of(first, spells_number));
  const bool is_stated = reading.format == "pairs" || reading.csv.header.value_or(false);
  if (is_headed) {
    records.next_filled();
  }
  // A data frame writes its index first.
  const std::size_t index = is_headed && first.size() > 2 && first[0].empty() ? 1 : 0;
  const std::optional<PairSurvey> survey = survey_pairs(std::move(records), index);
  const auto has_one_id = [&](const auto& line) {
    return &line == &first || reading.ids.count(line) == 1;
  };
  if (!survey && !is_stated && is_headed && first.size() > 2 && lines.size() > 2 &&
      std::ranges::all_of(lines, has_one_id)) {
    throw InputError({reading.source},
                     fmt::format("each line names one node; beside its 'file', choose among {} "
                                 "with 'columns: [NODE, HYPEREDGE]'",
                                 list_names(first, 20)));
  }
  if (!survey) {
    return is_stated;
  }
  std::optional<std::size_t> side = side_of_nodes(*survey, reading);
  for (std::size_t at = 0;
       at < 2 && index + at < first.size() && is_headed && !reading.id_column.empty(); ++at) {
    side = loose_name(first[index + at]) == loose_name(reading.id_column) ? at : side;
  }
  if (!side && is_stated && reading.is_converted && may_name_hyperedges(*survey, 0) &&
      !may_name_hyperedges(*survey, 1)) {
    side = 1;
  }
  if (side && (is_stated || survey->names(1 - *side).size() < survey->lines)) {
    std::vector<Value> columns{index + *side, index + 1 - *side, index + 2};
    columns.resize(survey->width);
    reading.columns = Value::list(std::move(columns));
    reading.csv.header = is_headed;
    return true;
  }
  if (!is_stated && ((is_headed && survey->width == 2) || survey->has_fraction ||
                     may_name_hyperedges(*survey, 0) || may_name_hyperedges(*survey, 1))) {
    throw InputError(
        {reading.source},
        "each line may be a hyperedge, or pair a node with its hyperedge; beside its 'file', set "
        "'format: lines' or 'format: pairs' (with 'columns: [1, 0]' if the node comes second)");
  }
  return is_stated;
}

/// Titles and a header: the first few lines, if they hold mostly words that are no node.
std::size_t lines_above_nodes(std::string_view text, const EdgeReading& reading) {
  constexpr int max_titles = 5;
  Lines lines(text, {});
  std::size_t above = 0;
  bool starts_with_numbers = false;
  std::string_view line;
  for (int title = 0; title <= max_titles && lines.next_content(line, '#'); ++title) {
    std::size_t words = 0;
    std::size_t numbers = 0;
    std::string_view rest = line;
    for (std::string_view word; !(word = take_word(rest, ",;|[]{}()'\"")).empty();) {
      ++(spells_number(word.substr(0, word.find(':'))) ? numbers : words);
    }
    // Ids may hold spaces.
    const auto has_id = [&](char delimiter) {
      std::vector<std::string> cells = split_text(line, delimiter);
      std::erase_if(cells, spells_number);
      return reading.ids.count(cells) > 0;
    };
    if (std::ranges::any_of(std::string_view("\t,;| '\""), has_id)) {
      return above;
    }
    // A data frame heads its columns 0,1,2, which shows as a header only above names.
    if (words == 0 && numbers > 0 && (title > 0 || !line.starts_with("0,1"))) {
      return starts_with_numbers ? 0 : above;
    }
    starts_with_numbers = starts_with_numbers || (words == 0 && numbers > 0);
    above = lines.number();
  }
  return 0;
}

}  // namespace

void settle_format(std::string_view text, EdgeReading& reading) {
  if (!reading.columns.is_null() || (!reading.format.empty() && reading.format != "pairs")) {
    reading.format = reading.format.empty() ? "pairs" : reading.format;
    return;
  }
  const CsvRecords records = sniff_csv(text, reading.source, reading.csv, ' ').records;
  const FirstLines lines = first_lines(records);
  const bool is_open = reading.format.empty();
  if (lines.empty()) {
    reading.format = is_open && reading.are_hyperedges ? "lines" : "pairs";
  } else if (names_pairs({lines[0].begin(), lines[0].end()}, reading.are_hyperedges)) {
    reading.format = "pairs";
  } else if (is_open && lines.size() > 2 && looks_like_matrix(lines, reading)) {
    reading.format = "matrix";
  } else if (!reading.are_hyperedges) {
    reading.format = is_open && looks_like_adjacency_lists(lines) ? "lists" : "pairs";
  } else if (is_open && looks_like_named_lists(lines, reading.ids)) {
    reading.format = "lists";
  } else {
    reading.format = settle_pairs(records, lines, reading) ? "pairs" : "lines";
  }
  if (reading.format == "lines" && !reading.csv.skip && reading.rows > 0) {
    reading.csv.skip = lines_above_nodes(text, reading);
  }
}

}  // namespace hgl
