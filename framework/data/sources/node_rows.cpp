// Matches the nodes of a file of edges with the rows of a data set.
#include <fmt/format.h>

#include <algorithm>

#include "data/cells/spelling.hpp"
#include "data/sources/given_edges.hpp"
#include "data/table/limits.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Nodes = EdgePlan::Nodes;

Nodes stated_reading(const EdgeFile& file, const EdgePlan& plan) {
  if (plan.nodes != Nodes::unstated) {
    return plan.nodes;
  }
  if (file.kind == EdgeFile::Nodes::genes) {
    return Nodes::ids;
  }
  return file.kind == EdgeFile::Nodes::from_1 ? Nodes::from_1 : Nodes::unstated;
}

class NodeMatcher {
 public:
  NodeMatcher(const EdgeFile& file, const Dataset& dataset, const Context& context)
      : file_(file), names_(file.nodes.names()), dataset_(dataset), context_(context) {
    find_ids();
    for (Index node = 0; node < names_.size(); ++node) {
      const std::optional<std::size_t> number = read_count(names_[node]);
      all_numbers_ = all_numbers_ && number.has_value();
      least_ = std::min(least_, number.value_or(least_));
      greatest_ = std::max(greatest_, number.value_or(0));
      is_zero_no_id_ = is_zero_no_id_ || (number == 0U && by_id_[node] == no_index);
      ids_ += by_id_[node] != no_index ? 1 : 0;
      ids_elsewhere_ += by_id_[node] != no_index && number != by_id_[node] ? 1 : 0;
    }
  }

  /// Throws if two readings fit and give other rows.
  Nodes likely_reading(bool has_table) const {
    // A file that counts from 0 also shares most of its numbers with ids that count from 1.
    const bool mostly_ids = 2 * ids_ > names_.size() && !is_zero_no_id_;
    if (all_numbers_ && greatest_ < dataset_.rows() && has_table) {
      return reading_of_small_numbers(mostly_ids);
    }
    if (!mostly_ids && all_numbers_ && least_ > 0 && greatest_ == dataset_.rows()) {
      note_reading("row numbers counted from 1, as none is 0 and the last is the number of rows");
      return Nodes::from_1;
    }
    return ids_ > 0 || (!all_numbers_ && !dataset_.ids.empty()) ? Nodes::ids : Nodes::from_0;
  }

  std::vector<Index> rows(Nodes reading, bool drops_absent) const {
    std::vector<Index> found = reading == Nodes::ids ? by_id() : by_number(reading);
    std::vector<std::string> absent;
    for (Index node = 0; node < found.size(); ++node) {
      if (found[node] == no_index) {
        absent.push_back(names_[node]);
      }
    }
    if (!absent.empty() && (!drops_absent || absent.size() == found.size())) {
      refuse(std::ranges::find(found, no_index) - found.begin(), reading, absent.size());
    }
    if (!absent.empty()) {
      warn_of_absent(found, absent);
    }
    return found;
  }

 private:
  void find_ids() {
    const IdIndex ids(dataset_.ids);
    ids_repeat_ = ids.repeats();
    by_id_ = ids.rows_of(names_);
  }

  /// For nodes that all fit as row numbers from 0.
  Nodes reading_of_small_numbers(bool mostly_ids) const {
    if (ids_ == names_.size() && (ids_elsewhere_ == 0 || file_.kind == EdgeFile::Nodes::names)) {
      if (ids_elsewhere_ > 0) {
        note_reading("ids");
      }
      return ids_elsewhere_ > 0 ? Nodes::ids : Nodes::from_0;
    }
    const bool may_be_ids = mostly_ids && ids_elsewhere_ > 0;
    if (may_be_ids || least_ > 0) {
      throw InputError(
          {file_.source},
          fmt::format("its nodes may be {}row numbers from 0{}; beside its 'file', set {}'nodes: "
                      "from_0'{}",
                      may_be_ids ? "ids, or " : "", least_ > 0 ? " or from 1, as none is 0" : "",
                      may_be_ids ? "'nodes: ids' or " : "",
                      least_ > 0 ? " or 'nodes: from_1'" : ""));
    }
    if (!dataset_.ids.empty() && (ids_ > 0 || file_.kind == EdgeFile::Nodes::names)) {
      note_reading("row numbers from 0, as they are not the ids");
    }
    return Nodes::from_0;
  }

  void note_reading(std::string_view reading) const {
    context_.note(
        fmt::format("the nodes of {} are taken as {}; 'nodes' beside its 'file' sets this",
                    file_.source, reading));
  }

  std::vector<Index> by_id() const {
    if (dataset_.ids.empty() || ids_repeat_) {
      throw InputError({file_.source}, ids_repeat_ ? "its nodes are ids, but some rows share an id"
                                                   : "its nodes are ids, so give the rows an 'id'");
    }
    return by_id_;
  }

  std::vector<Index> by_number(Nodes reading) const {
    const std::size_t first = reading == Nodes::from_1 ? 1 : 0;
    std::vector<Index> found;
    for (Index node = 0; node < names_.size(); ++node) {
      const std::optional<std::size_t> number = read_count(names_[node]);
      if (!number || *number < first) {
        throw InputError(file_.nodes.first_mention(node, file_.source),
                         fmt::format("{} is not a row number from {} to {}{}",
                                     in_quotes(names_[node]), first, dataset_.rows() + first - 1,
                                     number || !dataset_.ids.empty()
                                         ? header_advice(node)
                                         : "; to match nodes by name, give the rows an 'id'" +
                                               header_advice(node)));
      }
      found.push_back(*number - first < dataset_.rows() ? *number - first : no_index);
    }
    return found;
  }

  std::string header_advice(Index node) const {
    if (names_[node] == dataset_.id_column) {
      return ". It is the name of the id column; if the table has no header, set 'header: false'";
    }
    const bool may_be_header = file_.doubtful_line > 0 && !read_count(names_[node]) &&
                               file_.nodes.first_mention(node, {}).line == file_.doubtful_line;
    return may_be_header ? ". If this line is a header, set 'header: true' beside the 'file'" : "";
  }

  [[noreturn]] void refuse(Index node, Nodes reading, std::size_t absent) const {
    const std::string cause =
        reading == Nodes::ids
            ? fmt::format("node {} is not the id of any row", in_quotes(names_[node]))
            : fmt::format("row {} does not exist: the data has {}, counted from {}", names_[node],
                          counted(dataset_.rows(), "row"), reading == Nodes::from_1 ? 1 : 0);
    std::string advice =
        absent == names_.size()
            ? ", and no other node is a row either"
            : fmt::format("; to leave out {}, set 'absent: drop' beside the 'file'",
                          absent == 1 ? "this node" : fmt::format("all {} such nodes", absent));
    if (all_numbers_) {
      advice += ". If the numbers mean something else, set 'nodes' to from_0, from_1 or ids";
    }
    throw InputError(file_.nodes.first_mention(node, file_.source),
                     cause + advice + header_advice(node));
  }

  void warn_of_absent(const std::vector<Index>& found,
                      const std::vector<std::string>& absent) const {
    const auto is_absent = [&](Index node) { return found[node] == no_index; };
    std::size_t lost = std::ranges::count_if(file_.edges.edges(), [&](const Edge& edge) {
      return is_absent(edge.a) || is_absent(edge.b);
    });
    for (std::size_t hyperedge = 0; hyperedge < file_.edges.hyperedge_count(); ++hyperedge) {
      lost += std::ranges::count_if(file_.edges.members(hyperedge), is_absent);
    }
    context_.warn(fmt::format(
        "left out {} of {}, as {} no row: {}",
        counted(lost, file_.edges.hyperedge_count() > 0 ? "membership" : "edge"), file_.source,
        counted(absent.size(), "node is", "nodes are"), list_names(absent, 5)));
  }

  const EdgeFile& file_;
  const std::vector<std::string>& names_;
  const Dataset& dataset_;
  const Context& context_;
  std::vector<Index> by_id_;
  bool ids_repeat_ = false;
  bool all_numbers_ = true;
  std::size_t least_ = std::numeric_limits<std::size_t>::max();
  std::size_t greatest_ = 0;
  bool is_zero_no_id_ = false;
  /// How many nodes are ids, and how many of those name another row than the one they number.
  std::size_t ids_ = 0;
  std::size_t ids_elsewhere_ = 0;
};

}  // namespace

std::vector<Index> rows_of_nodes(const EdgeFile& file, const EdgePlan& plan, const Dataset& dataset,
                                 bool has_table, const Context& context) {
  if (file.nodes.names().empty()) {
    return {};
  }
  const NodeMatcher matcher(file, dataset, context);
  const Nodes stated = stated_reading(file, plan);
  return matcher.rows(stated != Nodes::unstated ? stated : matcher.likely_reading(has_table),
                      plan.part.drops_absent.value_or(file.kind == EdgeFile::Nodes::genes));
}

std::optional<std::size_t> rows_numbered_by(const EdgeFile& file, const EdgePlan& plan) {
  if (file.kind == EdgeFile::Nodes::places) {
    return file.stated_nodes;
  }
  const std::vector<std::string>& names = file.nodes.names();
  const Nodes reading = stated_reading(file, plan);
  const std::size_t numbers =
      std::ranges::count_if(names, [](const auto& name) { return read_count(name).has_value(); });
  if (reading == Nodes::ids ||
      (reading == Nodes::unstated &&
       (file.kind == EdgeFile::Nodes::names || 2 * numbers < names.size()))) {
    return std::nullopt;
  }
  std::size_t rows = file.stated_nodes;
  for (Index node = 0; node < names.size(); ++node) {
    const std::size_t number = read_count(names[node]).value_or(0);
    if (number >= limits::rows) {
      throw InputError(file.nodes.first_mention(node, file.source),
                       fmt::format("row {} is past the limit of {} rows; if the nodes are ids, set "
                                   "'nodes: ids' beside the 'file'",
                                   number, limits::rows));
    }
    rows = std::max(rows, number + (reading == Nodes::from_1 ? 0 : 1));
  }
  check_shape(rows, 0, {file.source});
  return rows;
}

}  // namespace hgl
