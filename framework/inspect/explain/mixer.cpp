#include "inspect/explain/mixer.hpp"

#include <hgl/sampling.hpp>
#include <set>

#include "data/table/table.hpp"

namespace hgl {
namespace {

using Cells = std::vector<std::pair<Index, double>>;

Cells cells_of(const Features& features, Index row) {
  Cells cells;
  features.for_each(row, [&](Index at, double value) { cells.emplace_back(at, value); });
  return cells;
}

}  // namespace

std::vector<Input> inputs_of(const Dataset& dataset, bool with_known_labels) {
  const Task& task = dataset.task;
  std::vector<Input> inputs;
  for (Index view = 0; view < task.views.size(); ++view) {
    const View& own = task.views[view];
    const auto dimensions = static_cast<Index>(own.features.dimensions());
    if (own.is_similarity) {
      inputs.push_back({own.name, Input::Kind::column, view, 0, dimensions});
    }
    for (Index first = 0; !own.is_similarity && first < dimensions; first += inputs.back().width) {
      const ViewSource& source = dataset.sources[view];
      const TypedColumn column = first < source.feature_names.size()
                                     ? source.column_at(first)
                                     : TypedColumn{std::to_string(first), {}};
      inputs.push_back({column.name, Input::Kind::column, view, first,
                        static_cast<Index>(std::max<std::size_t>(column.width(), 1))});
    }
    if (!own.missing.empty() && dimensions > 0) {
      inputs.push_back({"having " + own.name, Input::Kind::presence, view});
    }
  }
  std::set<std::string> names;
  for (const NamedEdgeSets* sets : {&task.hyperedges, &task.graphs, &task.attached}) {
    for (const auto& set : *sets) {
      if (names.insert(set.first).second) {
        inputs.push_back({set.first, Input::Kind::edges});
      }
    }
  }
  if (with_known_labels) {
    inputs.push_back({"known labels", Input::Kind::known_labels});
  }
  return inputs;
}

Mixer::Mixer(Task rows, const std::vector<Input>& inputs)
    : rows_(std::move(rows)), count_(rows_.instances()), inputs_(inputs) {
  for (const View& view : rows_.views) {
    input_of_.emplace_back(view.features.dimensions());
  }
  for (Index at = 0; at < inputs.size(); ++at) {
    const Input& input = inputs[at];
    if (input.kind == Input::Kind::column) {
      std::vector<Index>& own = input_of_[input.view];
      std::fill_n(own.begin() + input.first, std::min<std::size_t>(input.width, own.size()), at);
    } else if (input.kind == Input::Kind::edges) {
      Edges& edges = edges_[input.name];
      edges.joined.resize(count_ + 1);
      edges.links = edges.hyperedges = std::vector<std::vector<Index>>(count_ + 1);
    }
  }
  for (const auto& [name, set] : rows_.hyperedges) {
    for (Index e = 0; e < set->hyperedge_count(); ++e) {
      for (const auto& [row, weight, role] : set->members_of(e)) {
        edges_.at(name).joined[row].push_back({e, weight, role});
      }
    }
  }
  for (const auto& [name, set] : rows_.attached) {
    for (Index at = 0; at < set->edges().size(); ++at) {
      if (const auto [a, b, weight] = set->edges()[at]; (a < count_) != (b < count_)) {
        edges_.at(name).links[std::min(a, b)].push_back(at);
      }
    }
    for (Index e = 0; e < set->hyperedge_count(); ++e) {
      for (const Index row : set->members(e)) {
        if (row < count_) {
          edges_.at(name).hyperedges[row].push_back(e);
        }
      }
    }
  }
}

Index Mixer::add_row(const std::vector<arma::vec>& features) {
  for (std::size_t view = 0; view < features.size(); ++view) {
    Features& own = rows_.views[view].features;
    own = own.is_sparse()
              ? Features(arma::sp_mat(arma::join_rows(own.sparse(), arma::sp_mat(features[view]))))
              : Features(arma::mat(arma::join_rows(own.dense(), features[view])));
  }
  rows_.labels.insert_cols(
      count_, arma::vec(rows_.labels.n_rows, arma::fill::value(rows_.targets().unknown())));
  return static_cast<Index>(count_);
}

std::vector<Index> Mixer::differences(Index a, Index b) const {
  std::vector<Index> found;
  for (Index view = 0; view < rows_.views.size(); ++view) {
    if (const View& own = rows_.views[view]; own.has(a) && own.has(b)) {
      Cells apart;
      std::ranges::set_symmetric_difference(cells_of(own.features, a), cells_of(own.features, b),
                                            std::back_inserter(apart));
      for (const auto& cell : apart) {
        if (found.empty() || found.back() != input_of_[view][cell.first]) {
          found.push_back(input_of_[view][cell.first]);
        }
      }
    }
  }
  const auto has_edges = [&](const std::string& name, Index row) {
    const Edges& edges = edges_.at(name);
    return edges.joined[row].size() + edges.links[row].size() + edges.hyperedges[row].size() > 0;
  };
  const Targets targets = rows_.targets();
  for (Index at = 0; at < inputs_.size(); ++at) {
    const Input& input = inputs_[at];
    if ((input.kind == Input::Kind::presence &&
         rows_.views[input.view].has(a) != rows_.views[input.view].has(b)) ||
        (input.kind == Input::Kind::edges &&
         (has_edges(input.name, a) || has_edges(input.name, b))) ||
        (input.kind == Input::Kind::known_labels &&
         (targets.is_labelled(a) || targets.is_labelled(b)))) {
      found.push_back(at);
    }
  }
  return found;
}

std::size_t Mixer::batch() const {
  double cells = 4.0 * static_cast<double>(rows_.labels.n_rows);
  for (const View& view : rows_.views) {
    cells += static_cast<double>(view.features.bytes()) / 8 / static_cast<double>(count_);
  }
  return static_cast<std::size_t>(std::clamp(4e6 / (cells + 1), 64.0, 20'000.0));
}

View Mixer::mix_view(Index view, std::span<const Hybrid> hybrids) const {
  const View& given = rows_.views[view];
  const Features& x = given.features;
  View mixed{given.name, {}, {}, given.weight, given.is_similarity};
  arma::mat dense(x.dimensions(), x.is_sparse() ? 0 : hybrids.size(), arma::fill::zeros);
  std::vector<arma::uword> starts{0};
  std::vector<arma::uword> places;
  std::vector<double> values;
  std::vector<Index> taken_by(inputs_.size(), no_index);
  for (Index at = 0; at < hybrids.size(); ++at) {
    Index own = hybrids[at].own;
    for (const Index input : hybrids[at].taken) {
      taken_by[input] = at;
      if (inputs_[input].kind == Input::Kind::presence && inputs_[input].view == view) {
        own = hybrids[at].other;
      }
    }
    if (!given.has(own)) {
      mixed.missing.push_back(at);
    }
    const auto is_taken = [&](Index dimension) {
      return taken_by[input_of_[view][dimension]] == at;
    };
    if (!x.is_sparse()) {
      for (Index dimension = 0; dimension < dense.n_rows; ++dimension) {
        dense.at(dimension, at) =
            x.dense().at(dimension, is_taken(dimension) ? hybrids[at].other : own);
      }
      continue;
    }
    Cells cells = cells_of(x, own);
    std::erase_if(cells, [&](const auto& cell) { return is_taken(cell.first); });
    std::ranges::copy_if(cells_of(x, hybrids[at].other), std::back_inserter(cells),
                         [&](const auto& cell) { return is_taken(cell.first); });
    std::ranges::sort(cells);
    for (const auto& [dimension, value] : cells) {
      places.push_back(dimension);
      values.push_back(value);
    }
    starts.push_back(values.size());
  }
  mixed.features = x.is_sparse()
                       ? Features(arma::sp_mat(arma::uvec(places), arma::uvec(starts),
                                               arma::vec(values), x.dimensions(), hybrids.size()))
                       : Features(std::move(dense));
  return mixed;
}

void Mixer::mix_edges(const std::string& name, const std::vector<Index>& sources,
                      Task& mixed) const {
  const Edges& edges = edges_.at(name);
  if (const auto named = rows_.hyperedges.find(name); named != rows_.hyperedges.end()) {
    std::vector<std::vector<EdgeSet::Member>> members(named->second->hyperedge_count());
    for (Index at = 0; at < sources.size(); ++at) {
      for (const auto& [e, weight, role] : edges.joined[sources[at]]) {
        members[e].push_back({at, weight, role});
      }
    }
    const auto set = std::make_shared<EdgeSet>(named->second->expansion());
    for (std::size_t e = 0; e < members.size(); ++e) {
      set->add_members(std::move(members[e]), named->second->weight(e));
    }
    mixed.hyperedges[name] = set;
  }
  const auto attached = rows_.attached.find(name);
  if (attached == rows_.attached.end()) {
    return;
  }
  const EdgeSet& given = *attached->second;
  const auto set = std::make_shared<EdgeSet>(given.expansion());
  const auto fitted = [&](Index node) {
    return static_cast<Index>(node - count_ + sources.size());
  };
  std::map<Index, std::vector<Index>> joiners;
  for (Index at = 0; at < sources.size(); ++at) {
    const auto place = [&](Index node) { return node < count_ ? at : fitted(node); };
    for (const Index link : edges.links[sources[at]]) {
      const auto [a, b, weight] = given.edges()[link];
      given.is_arc(link) ? set->add_arc(place(a), place(b), weight)
                         : set->add_edge(place(a), place(b), weight);
    }
    for (const Index e : edges.hyperedges[sources[at]]) {
      joiners[e].push_back(at);
    }
  }
  for (const auto& [e, hybrids] : joiners) {
    const std::vector<EdgeSet::Member> all = given.members_of(e);
    std::vector<EdgeSet::Member> members = given.members_of(
        e, [&](Index node) { return node < count_ ? std::nullopt : std::optional(fitted(node)); });
    for (const Index at : hybrids) {
      members.push_back(*std::ranges::lower_bound(all, sources[at], {}, &EdgeSet::Member::node));
      members.back().node = at;
    }
    set->add_members(std::move(members), given.weight(e));
  }
  mixed.attached[name] = set;
}

Task Mixer::mix(std::span<const Hybrid> hybrids) const {
  const auto sources_of = [&](Index input) {
    std::vector<Index> sources;
    for (const auto& [own, other, taken] : hybrids) {
      sources.push_back(std::ranges::count(taken, input) > 0 ? other : own);
    }
    return sources;
  };
  Task mixed{
      {},
      arma::mat(rows_.labels.n_rows, hybrids.size(), arma::fill::value(rows_.targets().unknown())),
      rows_.label_names,
      rows_.multiclass};
  mixed.continuous = rows_.continuous;
  for (Index view = 0; view < rows_.views.size(); ++view) {
    mixed.views.push_back(mix_view(view, hybrids));
  }
  for (Index at = 0; at < inputs_.size(); ++at) {
    if (inputs_[at].kind == Input::Kind::edges) {
      mix_edges(inputs_[at].name, sources_of(at), mixed);
    } else if (inputs_[at].kind == Input::Kind::known_labels) {
      mixed.labels = columns_of(rows_.labels, sources_of(at));
    }
  }
  return mixed;
}

}  // namespace hgl
