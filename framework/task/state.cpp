#include <hgl/state.hpp>

#include "support/text/text.hpp"

namespace hgl {
namespace {

template <class Type>
const Type& item_of(const State& state, const std::string& name) {
  const auto found = state.items().find(name);
  if (found == state.items().end() || !std::holds_alternative<Type>(found->second)) {
    throw MissingPart("the model lacks its part " + in_quotes(name));
  }
  return std::get<Type>(found->second);
}

void require_sound(bool holds, const std::string& name) {
  if (!holds) {
    throw MissingPart("the model's part " + in_quotes(name) + " does not fit the others");
  }
}

Index index_from(double value, std::size_t limit, const std::string& name) {
  require_sound(value >= 0 && value < static_cast<double>(limit), name);
  return static_cast<Index>(value);
}

}  // namespace

State& State::put(const std::string& name, double number) {
  items_.insert_or_assign(name, number);
  return *this;
}

State& State::put(const std::string& name, arma::mat matrix) {
  return put(name, Features(std::move(matrix)));
}

State& State::put(const std::string& name, Features features) {
  items_.insert_or_assign(name, std::move(features));
  return *this;
}

State& State::put(const std::string& name, std::vector<std::string> texts) {
  items_.insert_or_assign(name, std::move(texts));
  return *this;
}

State& State::put(const std::string& name, State nested) {
  items_.insert_or_assign(name, std::make_shared<State>(std::move(nested)));
  return *this;
}

State& State::put_indices(const std::string& name, std::span<const Index> indices) {
  arma::mat values(indices.size(), 1);
  std::ranges::copy(indices, values.begin());
  return put(name, std::move(values));
}

State& State::put(const std::string& name, const EdgeSet& edges) {
  std::vector<double> pairs;
  std::vector<Index> arcs;
  for (const Edge& edge : edges.edges()) {
    if (edges.is_arc(pairs.size() / 3)) {
      arcs.push_back(static_cast<Index>(pairs.size() / 3));
    }
    pairs.insert(pairs.end(), {1.0 * edge.a, 1.0 * edge.b, edge.weight});
  }
  std::vector<double> sizes_and_weights;
  std::vector<Index> members;
  std::vector<double> member_weights;
  std::vector<Index> roles;
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    sizes_and_weights.push_back(static_cast<double>(edges.members(e).size()));
    sizes_and_weights.push_back(edges.weight(e));
    std::ranges::copy(edges.members(e), std::back_inserter(members));
    std::ranges::copy(edges.member_weights(e), std::back_inserter(member_weights));
    std::ranges::transform(edges.roles(e), std::back_inserter(roles),
                           [](Role role) { return static_cast<Index>(role); });
  }
  State stored;
  if (edges.is_directed()) {
    stored.put_indices("arcs", arcs).put_indices("roles", roles);
  }
  return put(name, stored.put("clique", edges.expansion() == Expansion::clique ? 1.0 : 0.0)
                       .put("pairs", arma::mat(pairs))
                       .put("hyperedges", arma::mat(sizes_and_weights))
                       .put_indices("members", members)
                       .put("member weights", arma::mat(member_weights)));
}

std::vector<Index> State::indices(const std::string& name, std::size_t limit) const {
  std::vector<Index> found;
  for (const double value : matrix(name)) {
    found.push_back(index_from(value, limit, name));
  }
  return found;
}

EdgeSet State::edges(const std::string& name, std::size_t nodes) const {
  const State& stored = nested(name);
  const arma::mat& pairs = stored.matrix("pairs");
  const arma::mat& hyperedges = stored.matrix("hyperedges");
  const std::vector<Index> members = stored.indices("members", nodes);
  const arma::mat& shares = stored.matrix("member weights");
  const bool is_directed = stored.has("arcs");
  const auto arcs = is_directed ? stored.indices("arcs", pairs.n_elem) : std::vector<Index>();
  const auto roles = is_directed ? stored.indices("roles", 3) : std::vector<Index>();
  require_sound((shares.empty() || shares.n_elem == members.size()) &&
                    (roles.empty() || roles.size() == members.size()),
                name);
  EdgeSet set(stored.number("clique") != 0 ? Expansion::clique : Expansion::zhou);
  for (std::size_t at = 0; at + 2 < pairs.n_elem; at += 3) {
    const auto add =
        std::ranges::binary_search(arcs, at / 3) ? &EdgeSet::add_arc : &EdgeSet::add_edge;
    (set.*add)(index_from(pairs[at], nodes, name), index_from(pairs[at + 1], nodes, name),
               pairs[at + 2]);
  }
  for (std::size_t at = 0, start = 0; at + 1 < hyperedges.n_elem; at += 2) {
    const std::size_t size = index_from(hyperedges[at], members.size() - start + 1, name);
    std::vector<EdgeSet::Member> own;
    for (const std::size_t end = start + size; start < end; ++start) {
      own.push_back({members[start], shares.empty() ? 1 : shares[start],
                     roles.empty() ? Role::both : static_cast<Role>(roles[start])});
    }
    set.add_members(std::move(own), hyperedges[at + 1]);
  }
  return set;
}

double State::number(const std::string& name) const { return item_of<double>(*this, name); }

const arma::mat& State::matrix(const std::string& name) const {
  require_sound(!features(name).is_sparse(), name);
  return features(name).dense();
}

const Features& State::features(const std::string& name) const {
  return item_of<Features>(*this, name);
}

const std::vector<std::string>& State::texts(const std::string& name) const {
  return item_of<std::vector<std::string>>(*this, name);
}

const State& State::nested(const std::string& name) const {
  return *item_of<std::shared_ptr<State>>(*this, name);
}

std::size_t State::bytes() const {
  std::size_t total = sizeof(State);
  for (const auto& [name, item] : items_) {
    if (const auto* stored = std::get_if<Features>(&item)) {
      total += stored->bytes();
    } else if (const auto* inner = std::get_if<std::shared_ptr<State>>(&item)) {
      total += (*inner)->bytes();
    }
  }
  return total;
}

}  // namespace hgl
