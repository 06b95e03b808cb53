// Joins each row to those of its k nearest that lie within the typical distance of a k-th
// neighbour. It can connect new rows too, so a model that uses it can be saved.
//
//     edges: [{type: nearby, k: 10}]
#include <hgl/plugin.hpp>

class Nearby : public hgl::EdgeSource {
 public:
  static hgl::Declaration declare() {
    return {"nearby",
            "Joins each row to its near neighbours, unless they are unusually far.",
            {hgl::Parameter::integer("k", 10, "The most neighbours of a row.").at_least(1)}};
  }

  explicit Nearby(const hgl::Settings& settings) : k_(settings.integer("k")) {}

  bool per_view() const override { return true; }
  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  hgl::EdgeSet build(const hgl::Task& task, std::size_t view,
                     const hgl::Context& context) const override {
    return hgl::EdgeSet(connect(remember(task, view, context), task, task, view, context));
  }

  // What new rows need, beyond the stored rows themselves.
  hgl::State remember(const hgl::Task& task, std::size_t view,
                      const hgl::Context& context) const override {
    const hgl::View& own = task.views[view];
    const arma::mat squares = hgl::nearest_neighbours(own.features.select(own.present()), k_,
                                                      hgl::Search::automatic, context)
                                  ->squared_distance;
    return hgl::State().put("limit",
                            squares.empty() ? 0 : arma::median(arma::max(squares).eval().as_col()));
  }

  std::vector<hgl::Edge> connect(const hgl::State& state, const hgl::Task& stored,
                                 const hgl::Task& fresh, std::size_t view,
                                 const hgl::Context& context) const override {
    const std::vector<hgl::Index> from = fresh.views[view].present();
    const std::vector<hgl::Index> to = stored.views[view].present();
    const hgl::Neighbours near =
        hgl::nearest_neighbours(stored.views[view].features.select(to),
                                fresh.views[view].features.select(from), k_, context);
    std::vector<hgl::Edge> edges;
    for (std::size_t row = 0; row < near.index.n_cols; ++row) {
      for (std::size_t pick = 0; pick < near.index.n_rows; ++pick) {
        if (near.squared_distance(pick, row) <= state.number("limit")) {
          edges.push_back({from[row], to[near.index(pick, row)]});
        }
      }
    }
    return edges;
  }

 private:
  std::size_t k_;
};

HGL_PLUGIN("nearby", Nearby)
