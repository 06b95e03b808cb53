#include <fmt/format.h>

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/stored_task.hpp>

namespace hgl {
namespace {

State state_of_sets(const NamedEdgeSets& sets) {
  State state;
  for (const auto& [name, edges] : sets) {
    state.put(name, *edges);
  }
  return state;
}

/// The stored sets with all that the new rows bring to them. The new rows come last.
NamedEdgeSets extended_sets(const State& sets, std::size_t stored, const Task& fresh) {
  const auto brought = [](const NamedEdgeSets& given, const std::string& name) {
    return given.contains(name) ? given.at(name) : std::make_shared<const EdgeSet>();
  };
  const auto place = [&](Index node) {
    return static_cast<Index>(node < fresh.instances() ? stored + node : node - fresh.instances());
  };
  NamedEdgeSets extended;
  for (const auto& [name, item] : sets.items()) {
    const EdgeSet kept = sets.edges(name, stored);
    const auto joining = brought(fresh.hyperedges, name);
    EdgeSet all;
    for (std::size_t at = 0; at < kept.edges().size(); ++at) {
      const auto [a, b, weight] = kept.edges()[at];
      (all.*(kept.is_arc(at) ? &EdgeSet::add_arc : &EdgeSet::add_edge))(a, b, weight);
    }
    for (std::size_t e = 0; e < kept.hyperedge_count(); ++e) {
      std::vector<EdgeSet::Member> members = kept.members_of(e);
      if (e < joining->hyperedge_count()) {
        std::ranges::copy(joining->members_of(e, place), std::back_inserter(members));
      }
      all.add_members(std::move(members), kept.weight(e));
    }
    all.add(*brought(fresh.attached, name), place);
    extended[name] = std::make_shared<const EdgeSet>(std::move(all));
  }
  return extended;
}

}  // namespace

State remember_rows(const Task& task) {
  State state;
  for (std::size_t v = 0; v < task.views.size(); ++v) {
    const View& view = task.views[v];
    state.put(fmt::format("features {}", v), view.features);
    state.put_indices(fmt::format("missing {}", v), view.missing);
  }
  return state.put("labels", task.labels);
}

Task recall_rows(const State& rows, const Task& fresh) {
  Task task{fresh.views, rows.matrix("labels"), fresh.label_names, fresh.multiclass};
  task.continuous = fresh.continuous;
  task.label_views = fresh.label_views;
  task.label_hyperedges = fresh.label_hyperedges;
  task.label_graphs = fresh.label_graphs;
  for (std::size_t v = 0; v < task.views.size(); ++v) {
    View& view = task.views[v];
    view.features = rows.features(fmt::format("features {}", v));
    view.missing = rows.indices(fmt::format("missing {}", v), task.instances());
    if (view.features.instances() != task.instances() ||
        view.features.dimensions() != fresh.views[v].features.dimensions()) {
      throw InputError("the parts of the model do not fit together");
    }
  }
  return task;
}

State remember_given_edges(const Task& task) {
  return State()
      .put("given hyperedges", state_of_sets(task.hyperedges))
      .put("given graphs", state_of_sets(task.graphs));
}

Task with_new_rows(Task stored, const State& given_edges, const Task& fresh) {
  const std::size_t count = stored.instances();
  for (std::size_t view = 0; view < stored.views.size(); ++view) {
    Features& features = stored.views[view].features;
    const Features& more = fresh.views[view].features;
    features = features.is_sparse() && more.is_sparse()
                   ? Features(arma::sp_mat(arma::join_rows(features.sparse(), more.sparse())))
                   : Features(arma::mat(arma::join_rows(features.to_dense(), more.to_dense())));
    for (const Index row : fresh.views[view].missing) {
      stored.views[view].missing.push_back(static_cast<Index>(count + row));
    }
  }
  stored.labels.insert_cols(count, fresh.labels);
  stored.hyperedges = extended_sets(given_edges.nested("given hyperedges"), count, fresh);
  stored.graphs = extended_sets(given_edges.nested("given graphs"), count, fresh);
  return stored;
}

State remember_label_descriptions(const Task& task) {
  State views;
  for (const View& view : task.label_views) {
    views.put(std::to_string(views.items().size()),
              State()
                  .put("name", std::vector{view.name})
                  .put("features", view.features)
                  .put_indices("missing", view.missing)
                  .put("weight", view.weight)
                  .put("similarity", view.is_similarity ? 1.0 : 0.0));
  }
  return State()
      .put("views", std::move(views))
      .put("hyperedges", state_of_sets(task.label_hyperedges))
      .put("graphs", state_of_sets(task.label_graphs));
}

void recall_label_descriptions(const State& state, Task& task) {
  const std::size_t count = task.labels.n_rows;
  for (std::size_t at = 0; at < state.nested("views").items().size(); ++at) {
    const State& view = state.nested("views").nested(std::to_string(at));
    task.label_views.push_back({view.texts("name").at(0), view.features("features"),
                                view.indices("missing", count), view.number("weight"),
                                view.number("similarity") != 0});
  }
  for (const auto& [key, sets] :
       {std::pair("hyperedges", &task.label_hyperedges), {"graphs", &task.label_graphs}}) {
    for (const auto& item : state.nested(key).items()) {
      (*sets)[item.first] =
          std::make_shared<const EdgeSet>(state.nested(key).edges(item.first, count));
    }
  }
}

State remember_task(const Task& task) {
  return State().put("rows", remember_rows(task)).put("edges", remember_given_edges(task));
}

Scores scores_by_refitting(const Method& method, const State& remembered, const Task& fresh,
                           const Context& context) {
  const Task all = with_new_rows(recall_rows(remembered.nested("rows"), fresh),
                                 remembered.nested("edges"), fresh);
  const std::vector<Index> rows = first_numbers(all.instances());
  return scores_of(method.fit(all, false, context).scores, std::span(rows).last(fresh.instances()));
}

}  // namespace hgl
