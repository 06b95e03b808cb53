// Arrays, JSON and GraphML only hold the shapes that text holds too, so each becomes lines of text.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <set>

#include "data/formats/edge_files.hpp"
#include "data/formats/json_events.hpp"
#include "data/formats/text_file.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

template <class Cells>
void append_line(std::string& text, const Cells& cells) {
  for (const auto& cell : cells) {
    append_cell(text, cell);
  }
  text += text.ends_with('\t') ? "" : "\t";
  text.back() = '\n';
}

/// Lists in a list or in an object, or objects in a list, as the `links` of node-link data are.
class JsonLists final : public JsonReader {
 public:
  using JsonReader::JsonReader;

  std::string read(EdgeReading& reading) {
    parse();
    reading.says_directed = is_directed_;
    if (!keys_.words().empty()) {
      std::string header;
      append_line(header, keys_.words());
      reading.format = "pairs";
      reading.csv.header = true;
      return header + records_;
    }
    reading.format = reading.format.empty() && has_names_ ? "lists" : reading.format;
    reading.csv.header = false;
    return lists_;
  }

 private:
  void take(const JsonToken& token) override {
    const std::size_t depth = path().size();
    if (depth == 0) {
      has_names_ = token.type == JsonToken::Type::object;
    } else if (record_depth_ > 0) {
      take_field(token);
    } else if (token.type == JsonToken::Type::object &&
               (has_names_ ? depth == 2 && (path()[0] == "links" || path()[0] == "edges")
                           : depth == 1)) {
      record_depth_ = depth;
      cells_.clear();
    } else if (depth == 1) {
      cells_.assign(has_names_ ? 1 : 0, path()[0]);
      is_directed_ = is_directed_ || (path()[0] == "directed" && token.text == "true");
    } else if (depth == 2 && token.is_scalar()) {
      cells_.push_back(token.text);
    }
    const bool is_record = record_depth_ > 0;
    if (!is_record && depth > 0 &&
        (depth == 1 ? token.type != JsonToken::Type::array : !token.is_scalar())) {
      odd_line_ = odd_line_ == 0 ? line() : odd_line_;
    }
  }

  void take_field(const JsonToken& token) {
    const std::string& key = path().back();
    // A link's other attributes are no columns of the table.
    const bool counts = !has_names_ || key == "source" || key == "target" || key == "weight";
    if (path().size() == record_depth_ + 1 && token.is_scalar() && counts &&
        keys_.words().size() < 100) {
      const Index at = keys_.add(key);
      cells_.resize(keys_.words().size());
      cells_[at] = token.text;
    }
  }

  void finish() override {
    if (record_depth_ > 0 && path().size() == record_depth_) {
      append_line(records_, cells_);
      record_depth_ = 0;
    } else if (path().size() == 1) {
      append_line(lists_, cells_);
    } else if (path().empty() && keys_.words().empty() && odd_line_ > 0) {
      throw InputError({source(), odd_line_},
                       "edges in JSON are HIF (with 'incidences'), node-link data, or lists of "
                       "nodes in a list or an object");
    }
  }

  bool has_names_ = false;
  bool is_directed_ = false;
  std::size_t record_depth_ = 0;
  std::size_t odd_line_ = 0;
  Dictionary keys_;
  std::vector<std::string> cells_;
  std::string records_;
  std::string lists_;
};

std::string lines_of_graphml(std::string_view text, EdgeReading& reading) {
  const std::string& source = reading.source;
  require_memory(8.0 * text.size(), "reading " + source);
  pugi::xml_document document;
  if (const auto result =
          document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
      !result) {
    const std::size_t end = std::min<std::size_t>(result.offset, text.size());
    throw InputError(
        {source, 1 + static_cast<std::size_t>(std::count(text.begin(), text.begin() + end, '\n'))},
        fmt::format("this is not valid XML: {}", result.description()));
  }
  const pugi::xml_node root = document.child("graphml");
  const pugi::xml_node key = root.find_child([](pugi::xml_node node) {
    return lowercase(node.attribute("attr.name").value()) == "weight" &&
           std::string_view(node.attribute("for").value()) != "node";
  });
  reading.says_directed =
      std::string_view(root.child("graph").attribute("edgedefault").value()) == "directed";
  const char* fallback = key.child("default").text().as_string("1");
  std::string lines = "source\ttarget\tweight\n";
  for (const pugi::xml_node edge : root.child("graph").children("edge")) {
    const pugi::xml_node weight =
        edge.find_child_by_attribute("data", "key", key.attribute("id").value());
    append_line(lines,
                std::array{edge.attribute("source").value(), edge.attribute("target").value(),
                           weight.text().as_string(fallback)});
  }
  return lines;
}

/// `a b 4` for `a b {'weight': 4}`.
std::string without_attributes(std::string_view text) {
  std::string plain;
  Lines lines(text, {});
  for (std::string_view line; lines.next(line); plain += '\n') {
    const std::size_t brace = line.starts_with('#') ? std::string_view::npos : line.find('{');
    plain += line.substr(0, brace);
    if (brace != std::string_view::npos) {
      std::string_view weight = "1";
      if (const std::size_t key = line.find("'weight':", brace); key != std::string_view::npos) {
        // NumPy's numbers are written as np.float64(0.5).
        weight = line.substr(key + 9, line.find_first_of(",)}", key) - key - 9);
        weight = trim(weight.substr(weight.find('(') + 1));
      }
      plain += weight;
    }
  }
  return plain;
}

/// A line for each pair, if the text is an index of two rows as numpy.savetxt writes it; else
/// empty.
std::string pairs_of_two_rows(std::string_view text) {
  std::array<std::vector<std::size_t>, 2> rows;
  Lines lines(text, {});
  std::size_t count = 0;
  for (std::string_view line; lines.next_content(line, '#'); ++count) {
    for (std::string_view word; !(word = take_word(line, ",;")).empty();) {
      if (count == rows.size() || !read_count(word)) {
        return "";
      }
      rows.at(count).push_back(*read_count(word));
    }
  }
  // Two hyperedges would repeat no member, and a matrix would hold few different weights.
  const auto distinct = [&](std::size_t row) {
    return std::set(rows.at(row).begin(), rows.at(row).end()).size();
  };
  const bool is_index = rows[0].size() == rows[1].size() && distinct(0) + distinct(1) > 6 &&
                        distinct(0) + distinct(1) < 2 * rows[0].size();
  std::string pairs;
  for (std::size_t at = 0; is_index && at < rows[0].size(); ++at) {
    pairs += fmt::format("{}\t{}\n", rows[0][at], rows[1][at]);
  }
  return pairs;
}

/// Whether its first two columns, or rows, hold the numbers of nodes: whole, and mostly not 0.
bool holds_indices(const arma::mat& lists, double min_top) {
  const arma::mat nodes = lists.head_rows(std::min<std::size_t>(2, lists.n_rows));
  return nodes.is_finite() && nodes.min() >= 0 && nodes.max() > min_top &&
         arma::all(arma::vectorise(nodes == arma::floor(nodes))) &&
         3 * arma::accu(nodes == 0) <= nodes.n_elem;
}

}  // namespace

std::optional<std::string> lines_of_array(const Matrix& array, EdgeReading& reading) {
  const bool is_stated = !reading.format.empty() || !reading.columns.is_null();
  const std::size_t shorter = std::min(array.rows(), array.columns());
  if (reading.format == "matrix" || shorter == 0 ||
      (!is_stated &&
       (array.stored.is_sparse() || shorter < 2 ||
        (!reading.are_hyperedges &&
         (shorter > 3 || (array.rows() == array.columns() && array.rows() >= reading.rows)))))) {
    return std::nullopt;
  }
  // PyTorch Geometric's edge_index and hyperedge_index have a column for each pair.
  const bool is_index = reading.transpose.value_or(array.rows() <= 3 && array.columns() > 3 &&
                                                   (array.rows() == 2 || !reading.are_hyperedges));
  require_memory(40.0 * array.rows() * array.columns(), "reading " + reading.source);
  arma::mat lists = array.stored.to_dense();
  if (is_index == array.row_major) {
    arma::inplace_trans(lists);
  }
  const bool fits =
      reading.are_hyperedges && (array.rows() == reading.rows || array.columns() == reading.rows ||
                                 (reading.rows == 0 && shorter > 2));
  const double nodes = reading.rows > 0 ? reading.rows : array.rows();
  if (!is_stated && !holds_indices(lists, fits ? std::max(nodes / 2, 9.0) : 1)) {
    return std::nullopt;
  }
  if (!is_stated && fits) {
    throw InputError({reading.source},
                     "it may be an incidence matrix or hold the numbers of nodes; beside its "
                     "'file', set 'format: matrix', 'format: lines' or 'format: pairs'");
  }
  std::string text;
  for (std::size_t line = 0; line < lists.n_cols; ++line) {
    for (const double number : lists.col(line)) {
      text.append(number_as_name(number)) += '\t';
    }
    text.back() = '\n';
  }
  reading.format = reading.format.empty() && is_index ? "pairs" : reading.format;
  reading.csv = {.header = false, .mark = DecimalMark::point, .skip = 0, .delimiter = '\t'};
  reading.is_converted = true;
  return text;
}

std::string lines_of_text(std::string text, EdgeReading& reading) {
  const std::string extension = format_extension(reading.source);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  std::string_view first;
  Lines(text, {}).next_content(first, '#');
  std::string_view start = std::string_view(text).substr(0, 1000);
  const bool is_json =
      extension == ".json" || extension == ".hif" || reading.format == "hif" ||
      (first.starts_with('{') && take_word(start, "{\n").starts_with('"') && has(":"));
  if (is_json && (reading.format == "hif" || has("\"incidences\"") || has("\"edge-dict\"") ||
                  has("\"node-data\"") || has("\"network-type\""))) {
    reading.format = "hif";
  } else if (is_json || (first.starts_with('<') && has("<graphml"))) {
    reading.csv = {.mark = DecimalMark::point, .skip = 0, .delimiter = '\t'};
    reading.is_converted = is_json;
    return is_json ? JsonLists(text, reading.source).read(reading)
                   : lines_of_graphml(text, reading);
  } else if (!reading.are_hyperedges && first.ends_with('}') && !first.starts_with('{') &&
             has("{")) {
    return without_attributes(text);
  } else if (reading.format.empty() && (extension == ".gmt" || extension == ".hgr" ||
                                        extension == ".hmetis" || extension == ".adjlist")) {
    reading.format = extension == ".gmt" ? "gmt" : (extension == ".adjlist" ? "lists" : "hmetis");
  } else if (std::string pairs = reading.format.empty() ? pairs_of_two_rows(text) : "";
             !pairs.empty()) {
    reading.format = "pairs";
    reading.is_converted = true;
    return pairs;
  }
  return text;
}

}  // namespace hgl
