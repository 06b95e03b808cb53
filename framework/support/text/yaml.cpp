// yaml-cpp's own tree takes repeated keys and exploding aliases, and guesses types. So we build
// ours from its events.
#include "support/text/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "support/text/checks.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_yaml_bytes = 4'000'000;
constexpr std::size_t max_yaml_depth = 64;
/// Of the tree with its aliases written out; a value counts as its text and 32 bytes more.
constexpr std::size_t max_expanded_bytes = 16'000'000;
constexpr std::size_t bytes_a_value = 32;

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string source) : source_(std::move(source)) {}

  Value take() { return std::move(root_); }
  const YAML::Mark& last_scalar() const { return last_scalar_; }
  Location at(const YAML::Mark& mark) const {
    if (mark.is_null()) {
      return {source_};
    }
    return {source_, static_cast<std::size_t>(mark.line) + 1};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // This also ends yaml-cpp's endless run of empty documents at a stray comma.
    if (std::exchange(started_, true)) {
      throw InputError(at(mark), "unexpected text after the end of the YAML document");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({Value().locate(at(mark))}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    last_scalar_ = mark;
    add({Value(text).locate(at(mark)), bytes_a_value + text.size()}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw InputError(at(mark), "this alias stands inside the value that it names");
    }
    check_depth(found->second.depth, mark);
    spend(found->second.bytes, at(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnSequenceEnd() override { close(Value::list(std::move(open_.back().children))); }
  void OnMapEnd() override { close(pair_up(std::move(open_.back().children))); }

 private:
  struct Node {
    Value value;
    std::size_t bytes = bytes_a_value;
    std::size_t depth = 0;
  };
  struct Collection {
    Location location;
    YAML::anchor_t anchor;
    /// For a map, keys and values in turn.
    std::vector<Value> children = {};
    std::size_t bytes = bytes_a_value;
    std::size_t depth = 1;
  };

  static Value pair_up(std::vector<Value> children) {
    std::vector<Value::Entry> entries;
    std::vector<Value::Entry> inherited;
    std::map<std::string, std::size_t> lines;
    for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
      const Value& key = children[i];
      if (!key.is_scalar()) {
        throw InputError(key.location(), "a key must be plain text; put it in quotes");
      }
      const auto [earlier, is_new] = lines.emplace(key.text(), key.location().line);
      if (!is_new) {
        throw InputError(key.location(),
                         fmt::format("the key {} is repeated; it is also on line {}",
                                     in_quotes(key.text()), earlier->second));
      }
      if (key.text() == "<<") {
        for (const Value& merged : one_or_many(children[i + 1])) {
          inherited.insert(inherited.end(), merged.entries().begin(), merged.entries().end());
        }
      } else {
        // An error about a nested map should point at the line of its key.
        entries.emplace_back(key.text(), std::move(children[i + 1].locate(key.location())));
      }
    }
    for (Value::Entry& entry : inherited) {
      if (lines.emplace(entry.first, 0).second) {
        entries.push_back(std::move(entry));
      }
    }
    return Value::map(std::move(entries));
  }

  void check_depth(std::size_t more, const YAML::Mark& mark) const {
    if (open_.size() + more > max_yaml_depth) {
      throw InputError(at(mark), fmt::format("the nesting is deeper than the limit of {} levels",
                                             max_yaml_depth));
    }
  }

  void spend(std::size_t bytes, const Location& where) {
    spent_ += bytes;
    if (spent_ > max_expanded_bytes) {
      throw InputError(where, "with its aliases written out, the file passes the limit of " +
                                  format_bytes(max_expanded_bytes));
    }
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(1, mark);
    open_.push_back({at(mark), anchor});
  }

  void close(Value value) {
    const Collection done = std::move(open_.back());
    open_.pop_back();
    add({std::move(value.locate(done.location)), done.bytes, done.depth}, done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    spend(anchor == YAML::NullAnchor ? bytes_a_value : node.bytes, node.value.location());
    if (anchor != YAML::NullAnchor) {
      anchors_.insert_or_assign(anchor, node);
    }
    if (open_.empty()) {
      root_ = std::move(node.value);
      return;
    }
    Collection& parent = open_.back();
    parent.bytes += node.bytes;
    parent.depth = std::max(parent.depth, node.depth + 1);
    parent.children.push_back(std::move(node.value));
  }

  std::string source_;
  bool started_ = false;
  YAML::Mark last_scalar_ = YAML::Mark::null_mark();
  std::size_t spent_ = 0;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  Value root_;
};

/// What editors and pasting do to YAML, about which the parser's own message says little.
std::string likely_cause(const std::string& text) {
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  if (has("\n\t")) {
    return "; indent with spaces, not tabs";
  }
  if (has("\u00a0")) {
    return "; replace its non-breaking spaces with plain ones";
  }
  if (has("\r") && !has("\n")) {
    return "; save it with LF or CRLF line ends";
  }
  return has("```") ? "; remove the lines of backticks around it" : "";
}

void send_events(const std::string& text, TreeBuilder& builder) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  while (parser.HandleNextDocument(builder)) {
  }
}

/// yaml-cpp sees an open quote only if the last line is not blank, so a comment is put there.
std::string with_last_line_filled(const std::string& text) {
  const std::size_t last = text.find_last_not_of(" \t");
  return last != std::string::npos && text[last] == '\n' ? text.substr(0, last + 1) + "#" : text;
}

/// With a blank last line, the open quote passes as the last value.
Location open_quote(const std::string& text, const std::string& source) {
  TreeBuilder builder(source);
  try {
    send_events(text + "\n", builder);
  } catch (const YAML::Exception&) {
    return builder.at(builder.last_scalar());  // It swallowed a closing bracket.
  }
  return builder.at(builder.last_scalar());
}

/// Appends what follows a key's colon or a list's dash.
void write_block(const Value& value, const std::string& indent, std::string& out) {
  constexpr std::size_t room = 80;
  const std::string line = value.str();
  if (value.is_scalar() || indent.size() + line.size() <= room || line.size() <= 4) {
    out.append(" ").append(line).append("\n");
    return;
  }
  out += "\n";
  if (value.is_list()) {
    for (const Value& item : value.items()) {
      std::string block;
      write_block(item, indent + "  ", block);
      // An entry's first line follows its dash.
      out.append(indent).append("- ").append(block, block.find_first_not_of(" \n"));
    }
    return;
  }
  for (const auto& [key, entry] : value.entries()) {
    out.append(indent).append(Value(key).str()).append(":");
    write_block(entry, indent + "  ", out);
  }
}

}  // namespace

Value parse_yaml(const std::string& text, const std::string& source) {
  TreeBuilder builder(source);
  try {
    send_events(with_last_line_filled(text), builder);
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
      throw InputError(open_quote(text, source), "a quote is opened here and never closed");
    }
    throw InputError(builder.at(error.mark),
                     "this is not valid YAML: " + printable(error.msg) + likely_cause(text));
  }
  Value tree = builder.take();
  if (tree.location().file.empty()) {
    tree.locate({source});
  }
  return tree;
}

Value read_yaml(const Path& file) {
  return parse_yaml(to_utf8(read_file(file, max_yaml_bytes), file.string()), file.string());
}

std::string to_yaml(const Value& value) {
  if (!value.is_map() || value.entries().empty()) {
    return value.str() + "\n";
  }
  std::string out;
  for (const auto& [key, entry] : value.entries()) {
    out.append(Value(key).str()).append(":");
    write_block(entry, "  ", out);
  }
  return out;
}

}  // namespace hgl
