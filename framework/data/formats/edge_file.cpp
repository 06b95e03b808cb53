#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "data/formats/edge_files.hpp"
#include "data/table/limits.hpp"
#include "support/text/text.hpp"

namespace hgl {

Index& NodeNames::place_of(std::string_view name) {
  constexpr std::size_t max_digits = 7;
  std::size_t number = 0;
  const char* end = name.data() + name.size();
  if (!name.empty() && name.size() <= max_digits && name.front() != '0' &&
      std::from_chars(name.data(), end, number).ptr == end) {
    if (number >= by_number_.size()) {
      by_number_.resize(number + 1, no_index);
    }
    return by_number_[number];
  }
  const Index word = words_.add(name);
  by_word_.resize(words_.words().size(), no_index);
  return by_word_[word];
}

Index NodeNames::add(std::string_view name, std::size_t line, std::size_t column) {
  Index& place = place_of(name);
  if (place == no_index) {
    if (names_.size() == limits::rows) {
      throw InputError(fmt::format("the edges name more than the limit of {} nodes", limits::rows));
    }
    place = names_.size();
    names_.emplace_back(name);
    mentions_.emplace_back(line, column);
  }
  return place;
}

Location NodeNames::first_mention(Index node, const std::string& source) const {
  return {source, mentions_[node].first, mentions_[node].second};
}

void EdgeFile::add_hyperedge(std::span<const Index> members, double weight, std::size_t line,
                             std::span<const double> member_weights) {
  if (edges.hyperedge_count() == limits::hyperedges) {
    throw InputError({source, line},
                     fmt::format("it is past the limit of {} hyperedges", limits::hyperedges));
  }
  if (member_weights.empty()) {
    edges.add_hyperedge(members, weight);
  } else {
    edges.add_weighted_hyperedge(members, member_weights, weight);
  }
}

double checked_weight(std::optional<double> weight, std::string_view text, const Location& where) {
  if (!weight || *weight < 0) {
    throw InputError(
        where, fmt::format("the weight is {}, but must be a number, 0 or more", in_quotes(text)));
  }
  return *weight;
}

void Memberships::renumber(const std::vector<Index>& hyperedges, const std::vector<Index>& nodes) {
  for (Entry& entry : entries_) {
    entry = {hyperedges[entry.hyperedge], nodes[entry.node], entry.weight, entry.role};
  }
}

void Memberships::read_signs(const std::string& source, const Context& context) {
  if (std::ranges::none_of(entries_, [](const Entry& entry) { return entry.weight < 0; })) {
    return;
  }
  bool tells_roles = false;
  for (Entry& entry : entries_) {
    if (entry.role == Role::both) {
      entry.role = entry.weight < 0 ? Role::tail : Role::head;
      tells_roles = true;
    }
    entry.weight = std::abs(entry.weight);
  }
  if (tells_roles) {
    context.note("in " + source +
                 ", a member with a negative weight is a tail and any other a head; "
                 "'directed: false' beside its 'file' keeps only their sizes");
  }
}

std::size_t Memberships::close_gaps() {
  std::ranges::sort(entries_, {}, &Entry::hyperedge);
  std::size_t count = 0;
  Index last = no_index;
  for (Entry& entry : entries_) {
    count += std::exchange(last, entry.hyperedge) != entry.hyperedge ? 1 : 0;
    entry.hyperedge = count - 1;
  }
  return count;
}

void Memberships::drop_weights() {
  for (Entry& entry : entries_) {
    entry.weight = 1;
  }
}

EdgeSet Memberships::gather(const std::vector<double>& weights) {
  std::ranges::sort(entries_, {}, &Entry::hyperedge);
  EdgeSet edges;
  auto entry = entries_.begin();
  for (Index hyperedge = 0; hyperedge < weights.size(); ++hyperedge) {
    std::vector<EdgeSet::Member> members;
    for (; entry != entries_.end() && entry->hyperedge == hyperedge; ++entry) {
      members.push_back({entry->node, entry->weight, entry->role});
    }
    edges.add_members(std::move(members), weights[hyperedge]);
  }
  return edges;
}

}  // namespace hgl
