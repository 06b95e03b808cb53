// Smooths the known cells (Yamanishi et al. 2008). A cell gets the share of positives among the
// known cells of its label in the neighbouring rows, or of its row in the neighbouring labels, or
// of the neighbouring labels in the neighbouring rows. Along one axis, with W the sum of the edges:
//
//     p = positives W / (known W + doubt × the mean degree),   score = 2p − 1
//
// For values, the score is the same mean of them.
//
//     method: {type: weighted_profile, rows: [knn], labels: [on_labels]}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/pairs.hpp>
#include <hgl/toolkit/stored_task.hpp>

namespace hgl::methods {
namespace {

using EdgeSources = std::vector<std::shared_ptr<const EdgeSource>>;

void add_column(const arma::mat& from, Index column, double weight, double* sums) {
  const double* values = from.colptr(column);
  for (std::size_t at = 0; at < from.n_rows; ++at) {
    sums[at] += weight * values[at];
  }
}

/// x W, in which no node is its own neighbour.
arma::mat neighbour_sums(const arma::mat& x, const EdgeSet& edges) {
  arma::mat sums(arma::size(x), arma::fill::zeros);
  for (const Edge& edge : edges.edges()) {
    add_column(x, edge.a, edge.weight, sums.colptr(edge.b));
    add_column(x, edge.b, edge.weight, sums.colptr(edge.a));
  }
  arma::mat total(x.n_rows, 1);
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    const std::vector<EdgeSet::Member> members = edges.members_of(e);
    const double size =
        edges.expansion() == Expansion::zhou ? static_cast<double>(members.size()) : 1;
    total.zeros();
    for (const EdgeSet::Member& member : members) {
      add_column(x, member.node, member.weight, total.memptr());
    }
    for (const EdgeSet::Member& member : members) {
      const double weight = edges.weight(e) * member.weight / size;
      add_column(total, 0, weight, sums.colptr(member.node));
      add_column(x, member.node, -weight * member.weight, sums.colptr(member.node));
    }
  }
  return sums;
}

/// Each simple edge counts by (0.1 + the cosine of its ends' positives)³.
EdgeSet by_agreement(const EdgeSet& edges, const arma::mat& positives) {
  const arma::mat unit = arma::normalise(positives);
  EdgeSet weighted(edges.expansion());
  for (const Edge& edge : edges.edges()) {
    const double cosine = arma::dot(unit.unsafe_col(edge.a), unit.unsafe_col(edge.b));
    weighted.add_edge(edge.a, edge.b, edge.weight * std::pow(0.1 + std::max(cosine, 0.0), 3));
  }
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    weighted.add_members(edges.members_of(e), edges.weight(e));
  }
  return weighted;
}

class WeightedProfile : public Method {
 public:
  static Declaration declare() {
    return {
        "weighted_profile",
        "The share of positives among a cell's neighbours along rows, labels or both.",
        {Parameter::components("rows", Kind::edges,
                               "Sources of edges between rows. Each counts by its `weight`, "
                               "whatever the size of its edges."),
         Parameter::components("labels", Kind::edges, "The same between labels."),
         Parameter::flag("agreement", false,
                         "An edge counts for more if its ends share known positives."),
         Parameter::number("doubt", 0.05, "Draws cells with weak neighbours to 0; in mean degrees.")
             .above(0)},
        {.takes_values = true}};
  }

  explicit WeightedProfile(const Settings& settings)
      : rows_(sources_on(Axis::instances, "rows", settings)),
        labels_(sources_on(Axis::labels, "labels", settings)),
        by_agreement_(settings.flag("agreement")),
        doubt_(settings.number("doubt")) {
    if (rows_.empty() && labels_.empty()) {
      rows_.push_back(settings.create<EdgeSource>("knn"));
    }
  }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    arma::mat positives = profiles_of(task);
    arma::mat known = arma::conv_to<arma::mat>::from(task.targets().mask());
    if (!rows_.empty()) {
      smooth(rows_, task, positives, known, context);
    }
    if (!labels_.empty()) {
      arma::inplace_trans(positives);
      arma::inplace_trans(known);
      smooth(labels_, task, positives, known, context);
      arma::inplace_trans(positives);
      arma::inplace_trans(known);
    }
    Fit fit{{task.continuous ? positives : arma::mat(2 * positives - 1)},
            keep_state ? remember_task(task) : State()};
    for (Index row = 0; row < task.instances(); ++row) {
      if (known.col(row).is_zero()) {
        fit.scores.unreached.push_back(row);
      }
    }
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    return scores_by_refitting(*this, state, fresh, context);
  }

 private:
  static EdgeSources sources_on(Axis axis, const std::string& name, const Settings& settings) {
    EdgeSources sources = settings.components<EdgeSource>(name);
    for (const auto& source : sources) {
      if (source->axis() != axis) {
        settings.reject(name, source->type() + " does not join " + name);
      }
    }
    return sources;
  }

  /// Each column of the two matrices is a node of the sources' axis.
  void smooth(const EdgeSources& sources, const Task& task, arma::mat& positives, arma::mat& known,
              const Context& context) const {
    arma::mat hits(arma::size(known), arma::fill::zeros);
    arma::mat mass = hits;
    double total = 0;
    for (const auto& source : sources) {
      EdgeSet edges = edges_of_all_views(*source, task, context);
      if (by_agreement_) {
        const arma::mat own = profiles_of(task);
        edges = by_agreement(edges, source->axis() == Axis::labels ? own.t().eval() : own);
      }
      const double degree = arma::accu(neighbour_sums(arma::ones(1, known.n_cols), edges)) /
                            static_cast<double>(known.n_cols);
      if (degree > 0) {
        const double weight = source->description().at("weight").number();
        hits += weight / degree * neighbour_sums(positives, edges);
        mass += weight / degree * neighbour_sums(known, edges);
        total += weight;
      }
    }
    const double floor = doubt_ * (total > 0 ? total : 1);
    positives = hits / (mass + floor);
    known = mass / (mass + floor);
  }

  EdgeSources rows_;
  EdgeSources labels_;
  bool by_agreement_;
  double doubt_;
};

}  // namespace
}  // namespace hgl::methods

HGL_PLUGIN("weighted_profile", hgl::methods::WeightedProfile)
