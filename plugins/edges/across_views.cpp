// One graph for all views, from a source that gives each view its own. Both run that source only on
// rows that have the views in question, so missing views cost nothing.
//
// `joined_views` runs it on the views side by side, and gives no edges if most rows lack a view.
// `pooled_views` adds up the edges of every view, each times its weight, which joins rows that have
// no view in common through those that have both. A single view leaves it nothing to pool.
//
//     edges: [{type: pooled_views, edges: {type: knn, k: 15}}]
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>

namespace hgl::edges {
namespace {

/// Some of the views, on the rows that have them all.
struct Excerpt {
  std::vector<Index> rows;
  Task task;
};

std::vector<Index> rows_having(const Task& task, const std::vector<Index>& views) {
  std::vector<Index> rows = first_numbers(task.instances());
  for (const Index view : views) {
    std::erase_if(rows, [&](Index row) { return !task.views[view].has(row); });
  }
  return rows;
}

/// Adds one hyperedge of an excerpt, with its members as rows of the whole task.
void add_renumbered(const EdgeSet& edges, std::size_t hyperedge, const std::vector<Index>& rows,
                    double weight, EdgeSet& all) {
  std::vector<Index> members;
  std::ranges::transform(edges.members(hyperedge), std::back_inserter(members),
                         [&](Index member) { return rows.at(member); });
  all.add_weighted_hyperedge(members, edges.member_weights(hyperedge),
                             weight * edges.weight(hyperedge));
}

class AcrossViews : public EdgeSource {
 public:
  static std::vector<Parameter> parameters() {
    return {Parameter::component("edges", Kind::edges, "knn", "The source of edges between rows."),
            Parameter::flag(
                "quiet", false,
                "Drop that source's messages, as where a row left with no edges does no harm.")};
  }

  explicit AcrossViews(const Settings& settings)
      : source_(settings.component<EdgeSource>("edges")), is_quiet_(settings.flag("quiet")) {
    if (settings["edges"].is_map() && settings["edges"].find("views") != nullptr) {
      settings.reject("edges", "these edges span all views, so their source takes no `views`");
    }
    if (!source_->per_view()) {
      settings.reject("edges", source_->type() + " does not make its edges from a view");
    }
  }

  bool uses_labels() const override { return source_->uses_labels(); }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& context) const override {
    std::optional<EdgeSet> all;
    for (const Share& share : shares(task)) {
      const Excerpt part = excerpt(task, task, share.views);
      const EdgeSet edges = source_->build(part.task, 0, lent(context));
      if (!all) {
        all.emplace(edges.expansion());
      }
      for (const Edge& edge : edges.edges()) {
        const auto [a, b] = std::minmax(part.rows[edge.a], part.rows[edge.b]);
        all->add_edge(a, b, share.weight * edge.weight);
      }
      for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
        add_renumbered(edges, e, part.rows, share.weight, *all);
      }
    }
    return all ? std::move(*all) : EdgeSet();
  }

  State remember(const Task& task, std::size_t /*view*/, const Context& context) const override {
    State state;
    for (const Share& share : shares(task)) {
      const Task part = excerpt(task, task, share.views).task;
      const std::string name = std::to_string(share.views.front());
      const std::size_t built = source_->build(part, 0, lent(context)).hyperedge_count();
      state.put(name, source_->remember(part, 0, lent(context)))
          .put("hyperedges of " + name, static_cast<double>(built));
    }
    return state;
  }

  std::optional<JoinedHyperedges> join(const State& state, const Task& stored, const Task& fresh,
                                       std::size_t /*view*/,
                                       const Context& context) const override {
    JoinedHyperedges all{EdgeSet(), EdgeSet()};
    // The hyperedges that build() gave keep their places, and so their learned weights.
    std::vector<std::function<void()>> later;
    for (const Share& share : shares(stored)) {
      const std::string name = std::to_string(share.views.front());
      const auto part = std::make_shared<JoinedShare>(
          joined_share(state.nested(name), stored, fresh, share, context));
      if (all.stored.hyperedge_count() == 0) {
        all.stored = EdgeSet(part->joined.stored.expansion());
      }
      for (const Edge& link : part->joined.links) {
        all.links.push_back(
            {part->from.at(link.a), part->to.at(link.b), share.weight * link.weight});
      }
      const auto add = [&all, part, weight = share.weight](std::size_t begin, std::size_t end) {
        for (std::size_t e = begin; e < end; ++e) {
          if (e < part->joined.stored.hyperedge_count()) {
            add_renumbered(part->joined.stored, e, part->to, weight, all.stored);
            add_renumbered(part->joined.fresh, e, part->from, 1, all.fresh);
          } else {
            all.stored.add_hyperedge({});
            all.fresh.add_hyperedge({});
          }
        }
      };
      const std::string count = "hyperedges of " + name;
      const auto built = static_cast<std::size_t>(state.has(count) ? state.number(count) : 0);
      add(0, built);
      later.emplace_back([=] { add(built, part->joined.stored.hyperedge_count()); });
    }
    std::ranges::for_each(later, [](const auto& step) { step(); });
    return all;
  }

 protected:
  /// Views that get one graph together, and its weight.
  struct Share {
    std::vector<Index> views;
    double weight = 1;
  };

  virtual std::vector<Share> shares(const Task& task) const = 0;

 private:
  struct JoinedShare {
    /// The new and the stored rows that have its views.
    std::vector<Index> from;
    std::vector<Index> to;
    JoinedHyperedges joined{EdgeSet(), EdgeSet()};
  };

  JoinedShare joined_share(const State& state, const Task& stored, const Task& fresh,
                           const Share& share, const Context& context) const {
    JoinedShare part{rows_having(fresh, share.views), rows_having(stored, share.views)};
    if (!part.from.empty()) {
      part.joined = source_
                        ->join(state, excerpt(stored, stored, share.views).task,
                               excerpt(fresh, stored, share.views).task, 0, lent(context))
                        .value_or(part.joined);
    }
    return part;
  }

  Context lent(const Context& context) const {
    return is_quiet_ ? context.fork(context.seed()) : context;
  }

  Excerpt excerpt(const Task& task, const Task& fitted, const std::vector<Index>& chosen) const {
    const std::vector<Index> rows = rows_having(task, chosen);
    std::vector<View> views;
    for (const Index number : chosen) {
      const View& view = task.views[number];
      views.push_back(
          {view.name, view.features.select(rows), {}, chosen.size() > 1 ? view.weight : 1});
    }
    View joined{chosen.size() > 1 ? "joined" : views[0].name, join_views(views, {})};
    if (chosen.size() == 1 && task.views[chosen[0]].is_similarity) {
      joined.features = similarities_to(joined.features, rows_having(fitted, chosen));
      joined.is_similarity = true;
    }
    return {rows,
            {{std::move(joined)},
             uses_labels() ? columns_of(task.labels, rows) : arma::mat(0, rows.size())}};
  }

  std::shared_ptr<const EdgeSource> source_;
  bool is_quiet_;
};

class JoinedViews : public AcrossViews {
 public:
  static Declaration declare() {
    return {"joined_views",
            "Another source's edges in the joined views, among the rows that have them all.",
            parameters(),
            {.needs_features = true}};
  }

  using AcrossViews::AcrossViews;

 private:
  std::vector<Share> shares(const Task& task) const override {
    const std::vector<Index> all = first_numbers(task.views.size());
    if (2 * rows_having(task, all).size() < task.instances()) {
      return {};
    }
    return {Share{all}};
  }
};

class PooledViews : public AcrossViews {
 public:
  static Declaration declare() {
    return {"pooled_views",
            "The sum of another source's edges in each of several views, by the views' weights.",
            parameters(),
            {.needs_features = true}};
  }

  using AcrossViews::AcrossViews;

 private:
  std::vector<Share> shares(const Task& task) const override {
    std::vector<Share> each;
    for (Index view = 0; view < task.views.size() && task.views.size() > 1; ++view) {
      if (task.views[view].weight > 0 && task.views[view].missing.size() + 1 < task.instances()) {
        each.push_back({{view}, task.views[view].weight});
      }
    }
    return each;
  }
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("across_views", hgl::edges::JoinedViews, hgl::edges::PooledViews)
