#include "incidence.hpp"

#include <hgl/toolkit/pairs.hpp>

namespace hgl::methods {
namespace {

/// All zero.
thread_local std::vector<std::vector<Index>> spare_places;

class IncidenceCompleter : public Completer {
 public:
  IncidenceCompleter(const OnIncidence& method, std::shared_ptr<const Incidence> incidence)
      : method_(method), incidence_(std::move(incidence)) {}

  Candidates near(const Set& set, std::span<const Index> pool,
                  const Context& /*context*/) const override {
    return method_.near(*incidence_, set, pool);
  }

 private:
  const OnIncidence& method_;
  std::shared_ptr<const Incidence> incidence_;
};

}  // namespace

Incidence::Incidence(const EdgeSet& edges, std::size_t nodes)
    : edge_starts_(nodes + 1), degrees_(nodes) {
  const auto add = [&](std::span<const Index> members, double weight) {
    if (members.size() < 2 || weight <= 0) {
      return;
    }
    for (const Index member : members) {
      members_.push_back(member);
      degrees_[member] += weight;
      ++edge_starts_[member];
    }
    member_starts_.push_back(members_.size());
    weights_.push_back(weight);
  };
  for (const Edge& edge : edges.edges()) {
    add(std::array{edge.a, edge.b}, edge.weight);
  }
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    add(edges.members(e), edges.weight(e));
  }
  std::partial_sum(edge_starts_.begin(), edge_starts_.end(), edge_starts_.begin());
  edges_.resize(members_.size());
  for (Index edge = 0; edge < weights_.size(); ++edge) {
    for (const Index member : members(edge)) {
      edges_[--edge_starts_[member]] = edge;
    }
  }
}

Tally::Tally(std::size_t size) {
  if (!spare_places.empty()) {
    places_ = std::move(spare_places.back());
    spare_places.pop_back();
  }
  places_.resize(std::max(size, places_.size()));
}

Tally::~Tally() {
  for (const Candidate& sum : sums_) {
    places_[sum.instance] = 0;
  }
  spare_places.push_back(std::move(places_));
}

Candidates strongest(Candidates all, std::size_t count) {
  if (all.size() > count) {
    std::ranges::nth_element(all, all.begin() + static_cast<long>(count), {}, rank_key);
    all.resize(count);
  }
  return all;
}

Parameter OnIncidence::edges_parameter() {
  return Parameter::components("edges", Kind::edges,
                               "Sources of edges between rows; by default the data's own.");
}

OnIncidence::OnIncidence(const Settings& settings)
    : sources_(settings.components<EdgeSource>("edges")) {
  if (sources_.empty()) {
    for (const char* type : {"hyperedges", "graph"}) {
      sources_.push_back(
          settings.create<EdgeSource>(Value::map({{"type", type}, {"optional", true}})));
    }
  }
  for (const auto& source : sources_) {
    if (source->axis() != Axis::instances) {
      settings.reject("edges", source->type() + " does not join rows");
    }
  }
}

std::unique_ptr<const Completer> OnIncidence::completer(const Task& task,
                                                        const Context& context) const {
  Fingerprint key = task.fingerprint();
  for (const auto& source : sources_) {
    key.add(source->description().str());
  }
  return std::make_unique<IncidenceCompleter>(
      *this, context.cached<Incidence>(key.add(context.seed()), [&](const Context& inner) {
        EdgeSet all;
        for (const auto& source : sources_) {
          all.add(edges_of_all_views(*source, task, inner));
        }
        return Incidence(all, task.instances());
      }));
}

}  // namespace hgl::methods
