// A view as the neighbour-based edge sources see it: its points, their picks and kernel widths.
#pragma once

#include "similar.hpp"

namespace hgl::edges {

/// Scales each instance to length 1, so that d² = 2 (1 − cosine). An all-zero instance has no
/// direction; it gets an axis of its own, as at the origin it would be everyone's near neighbour.
inline Features on_unit_sphere(const Features& features) {
  const std::size_t dimensions = features.dimensions();
  const auto scale_each = [&](const auto& put) {
    for (std::size_t i = 0; i < features.instances(); ++i) {
      double squared = 0;
      features.for_each(i, [&](std::size_t, double value) { squared += value * value; });
      if (squared == 0) {
        put(dimensions, i, 1.0);
        continue;
      }
      const double length = std::sqrt(squared);
      features.for_each(i, [&](std::size_t d, double value) { put(d, i, value / length); });
    }
  };
  if (!features.is_sparse()) {
    arma::mat unit(dimensions + 1, features.instances(), arma::fill::zeros);
    scale_each([&](std::size_t d, std::size_t i, double value) { unit.at(d, i) = value; });
    return Features(std::move(unit));
  }
  std::vector<arma::uword> rows;
  std::vector<double> values;
  arma::uvec starts(features.instances() + 1, arma::fill::zeros);
  scale_each([&](std::size_t d, std::size_t i, double value) {
    rows.push_back(d);
    values.push_back(value);
    starts[i + 1] = rows.size();
  });
  return Features(arma::sp_mat(arma::uvec(rows), starts, arma::vec(values), dimensions + 1,
                               features.instances()));
}

struct Space {
  Space(View from, bool cosine) : view(std::move(from)), rows(view.present()) {
    if (view.is_similarity) {
      top = view.features.dimensions() * view.features.instances() > 0
                ? top_similarity(view.features)
                : 1;
    } else if (cosine) {
      view.features = on_unit_sphere(view.features);
    }
  }

  /// The features of `rows`.
  Features points() const {
    return view.missing.empty() ? view.features : view.features.select(rows);
  }
  /// Where a row that has the view stands in `rows`.
  std::size_t place(Index row) const {
    return std::lower_bound(rows.begin(), rows.end(), row) - rows.begin();
  }
  double width(Index row) const { return local_widths.empty() ? sigma : local_widths[row]; }
  /// From one of its rows to one of `to`.
  double squared_to(Index row, const Space& to, Index other) const {
    const Features& x = view.features;
    if (!view.is_similarity) {
      return squared_distance(x, row, to.view.features, other);
    }
    if (other >= x.dimensions()) {
      return squared_from_similarity(0, to.top);
    }
    return squared_from_similarity(x.is_sparse() ? x.sparse()(other, row) : x.dense()(other, row),
                                   to.top);
  }

  View view;
  /// The instances that have the view. Picks are numbered by their place in this list.
  std::vector<Index> rows;
  std::shared_ptr<const Neighbours> picks;
  /// Among its rows, when they are picked.
  Ties ties = Ties::shuffled;
  double sigma = 1;
  /// For similarities: what they are divided by.
  double top = 1;
  /// One an instance under local scaling; else empty.
  arma::vec local_widths;
};

/// Removes the edges of weight 0. Among similarities those are meant, and else they get a warning.
inline void drop_weightless(std::vector<Edge>& edges, const Space& space, const Context& context) {
  if (space.view.is_similarity) {
    std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
  }
  drop_underflowed(edges, "knn on view '" + space.view.name + "'", space.sigma, context);
}

/// How rows pick their neighbours and measure their similarity.
struct PickRule {
  static std::vector<Parameter> parameters() {
    return {
        Parameter::integer("k", 10, "Neighbours that each row picks.").at_least(1),
        Parameter::choice("distance", {"euclidean", "cosine"},
                          "cosine is the Euclidean distance between rows scaled to length 1."),
        Parameter::choice("search", {"auto", "exact", "approximate"},
                          "How neighbours are found; auto is exact up to 20,000 rows at least."),
    };
  }

  explicit PickRule(const Settings& settings)
      : k(settings.integer("k")), cosine(settings.text("distance") == "cosine") {
    const std::string& name = settings.text("search");
    if (name != "auto") {
      search = name == "exact" ? Search::exact : Search::approximate;
    }
  }

  /// A view whose rows pick among themselves.
  Space within(const View& view, const Context& context) const {
    Space space(view, cosine);
    if (view.is_similarity) {
      Fingerprint key("most similar");
      key.add(view.features.fingerprint()).add(k);
      key.add_bytes(view.missing.data(), view.missing.size() * sizeof(Index));
      space.picks = context.cached<Neighbours>(key, [&](const Context& inner) {
        return max_similar(view.features, space.rows, space.rows, true, k, space.top, inner);
      });
      space.sigma = width.scale * width.fixed.value_or(1);
    } else {
      space.picks = space.rows.size() > 1 ? nearest_neighbours(space.points(), k, search, context)
                                          : std::make_shared<const Neighbours>();
      space.sigma = width.sigma(*space.picks);
    }
    set_local_widths(space);
    return space;
  }

  /// A view of new rows, which pick among stored ones.
  Space against(const View& view, const Space& stored, const Context& context) const {
    Space space(view, cosine);
    Neighbours picks;
    if (!space.rows.empty() && !stored.rows.empty()) {
      picks =
          view.is_similarity
              ? max_similar(view.features, space.rows, stored.rows, false, k, stored.top, context)
              : nearest_neighbours(stored.points(), space.points(), k, context, stored.ties);
    }
    space.picks = std::make_shared<const Neighbours>(std::move(picks));
    space.sigma = stored.sigma;
    set_local_widths(space);
    return space;
  }

  /// The kernel widths of every view, as a new row may lack any of them.
  State remember(const Task& task, const Context& context) const {
    State state = State().put("shuffled ties", 1.0);
    for (std::size_t view = 0; view < task.views.size(); ++view) {
      if (task.views[view].features.dimensions() > 0) {
        const Space space = within(task.views[view], context);
        state.put("sigma" + std::to_string(view), space.sigma);
        if (local) {
          state.put("widths" + std::to_string(view), arma::mat(space.local_widths));
        }
      }
    }
    return state;
  }

  /// A stored view with its remembered widths, and no picks.
  Space recall(const State& state, const Task& stored, std::size_t view) const {
    Space space(stored.views[view], cosine);
    space.ties = stored_ties(state);
    space.sigma = state.number("sigma" + std::to_string(view));
    if (local) {
      const arma::mat& widths = state.matrix("widths" + std::to_string(view));
      if (widths.n_elem != stored.instances()) {
        throw InputError("the model's kernel widths do not fit its rows");
      }
      space.local_widths = arma::vec(widths.memptr(), widths.n_elem);
    }
    return space;
  }

  std::size_t k;
  bool cosine;
  Search search = Search::automatic;
  SigmaRule width;
  bool local = false;

 private:
  void set_local_widths(Space& space) const {
    if (!local) {
      return;
    }
    const arma::mat& squared = space.picks->squared_distance;
    space.local_widths.set_size(space.view.features.instances());
    space.local_widths.fill(space.sigma);
    for (std::size_t i = 0; i < squared.n_cols && !space.view.is_similarity; ++i) {
      space.local_widths[space.rows[i]] =
          width.scale * mean_distance(squared.colptr(i), squared.n_rows, space.sigma / width.scale);
    }
  }
};

/// For each of `rows`, the squared distance within which it would pick a new row too.
inline arma::mat pick_reach(const Space& space, std::size_t k) {
  const arma::mat& squared = space.picks->squared_distance;
  arma::mat reach(1, space.rows.size());
  for (std::size_t i = 0; i < reach.n_elem; ++i) {
    reach[i] = squared.n_rows < k ? std::numeric_limits<double>::max() : squared.at(k - 1, i);
  }
  return reach;
}

}  // namespace hgl::edges
