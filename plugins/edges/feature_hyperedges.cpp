// One hyperedge for each feature of a view, such as a word or a category:
//
//     e_d = {the rows whose feature d is above a threshold}
//
// With `member_weights: value`, a row weighs in e_d what its feature d is. A feature that fewer
// than two rows have joins nothing, and is left out. A new row joins the hyperedges of its
// features.
//
//     edges: [{type: feature_hyperedges, views: [notes], max_share: 0.2, member_weights: value}]
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

class FeatureHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    return {
        "feature_hyperedges",
        "One hyperedge a feature, holding the rows that share that word or category.",
        {Parameter::number("above", 0, "A row has a feature if its value is above this.")
             .at_least(0),
         Parameter::number("max_share", 1, "Leave out features that a greater share of rows have.")
             .above(0)
             .at_most(1),
         expansion_parameter(),
         Parameter::choice("member_weights", {"equal", "value"},
                           "value weights a row by its value of the feature.")}};
  }

  explicit FeatureHyperedges(const Settings& settings)
      : above_(settings.number("above")),
        max_share_(settings.number("max_share")),
        expansion_(expansion_of(settings)),
        weighted_(settings.text("member_weights") == "value") {}

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  EdgeSet build(const Task& task, std::size_t view, const Context& /*context*/) const override {
    return hyperedges_of(task.views[view], kept_features(task.views[view]));
  }

  std::optional<JoinedHyperedges> join(const State& /*state*/, const Task& stored,
                                       const Task& fresh, std::size_t view,
                                       const Context& /*context*/) const override {
    const std::vector<std::size_t> kept = kept_features(stored.views[view]);
    return JoinedHyperedges{hyperedges_of(stored.views[view], kept),
                            hyperedges_of(fresh.views[view], kept)};
  }

 private:
  /// Calls visit(row, feature, value) for each feature that a row has.
  template <class Visit>
  void for_each_held(const View& view, const Visit& visit) const {
    for (const Index row : view.present()) {
      view.features.for_each(row, [&](std::size_t feature, double value) {
        if (value > above_) {
          visit(row, feature, value);
        }
      });
    }
  }

  std::vector<std::size_t> kept_features(const View& view) const {
    std::vector<double> counts(view.features.dimensions());
    for_each_held(view, [&](Index, std::size_t feature, double) { ++counts[feature]; });
    const auto rows = static_cast<double>(view.features.instances() - view.missing.size());
    std::vector<std::size_t> kept;
    for (std::size_t feature = 0; feature < counts.size(); ++feature) {
      if (counts[feature] > 1 && counts[feature] / rows <= max_share_) {
        kept.push_back(feature);
      }
    }
    return kept;
  }

  EdgeSet hyperedges_of(const View& view, const std::vector<std::size_t>& features) const {
    std::vector<std::vector<Index>> members(view.features.dimensions());
    std::vector<std::vector<double>> values(weighted_ ? members.size() : 0);
    for_each_held(view, [&](Index row, std::size_t feature, double value) {
      members[feature].push_back(row);
      if (weighted_) {
        values[feature].push_back(value);
      }
    });
    EdgeSet hyperedges(expansion_);
    for (const std::size_t feature : features) {
      if (weighted_) {
        hyperedges.add_weighted_hyperedge(members[feature], values[feature]);
      } else {
        hyperedges.add_hyperedge(members[feature]);
      }
    }
    return hyperedges;
  }

  double above_;
  double max_share_;
  Expansion expansion_;
  bool weighted_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("feature_hyperedges", hgl::edges::FeatureHyperedges)
