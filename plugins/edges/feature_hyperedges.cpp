// One hyperedge for each feature of a view, such as a word or a category:
//
//     e_d = {the rows whose feature d is above a threshold}
//
// A feature that fewer than two rows have joins nothing, and is left out.
//
//     edges: [{type: feature_hyperedges, views: [notes], max_share: 0.2}]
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
         expansion_parameter()}};
  }

  explicit FeatureHyperedges(const Settings& settings)
      : above_(settings.number("above")),
        max_share_(settings.number("max_share")),
        expansion_(expansion_of(settings)) {}

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t view, const Context& /*context*/) const override {
    const Features& features = task.views[view].features;
    const std::vector<Index> rows = task.views[view].present();
    std::vector<std::vector<Index>> members(features.dimensions());
    for (const Index row : rows) {
      features.for_each(row, [&](std::size_t dimension, double value) {
        if (value > above_) {
          members[dimension].push_back(row);
        }
      });
    }
    EdgeSet hyperedges(expansion_);
    for (const std::vector<Index>& sharing : members) {
      const double share = static_cast<double>(sharing.size()) / static_cast<double>(rows.size());
      if (sharing.size() > 1 && share <= max_share_) {
        hyperedges.add_hyperedge(sharing);
      }
    }
    return hyperedges;
  }

 private:
  double above_;
  double max_share_;
  Expansion expansion_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("feature_hyperedges", hgl::edges::FeatureHyperedges)
