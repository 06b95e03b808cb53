// A component of every kind, as written against release 1.0. Some take names that later releases
// use too, which must not break them.
#include <hgl/plugin.hpp>

namespace {

class Chain : public hgl::EdgeSource {
 public:
  static hgl::Declaration declare() { return {"chain", "Joins each row to the next."}; }

  bool uses_labels() const override { return false; }
  bool can_connect() const override { return true; }

  hgl::EdgeSet build(const hgl::Task& task, std::size_t, const hgl::Context&) const override {
    hgl::EdgeSet edges;
    for (hgl::Index row = 1; row < task.instances(); ++row) {
      edges.add_edge(row - 1, row);
    }
    return edges;
  }

  std::vector<hgl::Edge> connect(const hgl::State&, const hgl::Task& stored, const hgl::Task& fresh,
                                 std::size_t, const hgl::Context&) const override {
    std::vector<hgl::Edge> edges;
    for (hgl::Index row = 0; row < fresh.instances(); ++row) {
      edges.push_back({row, static_cast<hgl::Index>(stored.instances() - 1), 1});
    }
    return edges;
  }
};

class Neighbourly : public hgl::Instantiation {
 public:
  static hgl::Declaration declare() {
    return {"neighbourly",
            "One neighbour term.",
            {hgl::Parameter::integer("stages", 5, "Neighbours.")}};
  }
  explicit Neighbourly(const hgl::Settings& settings) : k_(settings.integer("stages")) {}

  std::vector<hgl::Term> terms() const override {
    return {{"near",
             1,
             hgl::Normalization::normalized,
             {hgl::Value::map({{"type", "knn"}, {"k", k_}})}}};
  }

 private:
  std::size_t k_;
};

class Centroids : public hgl::Classifier {
 public:
  static hgl::Declaration declare() { return {"blend", "Scores by the labels' sums of features."}; }

  hgl::State train(const hgl::Features& features, const hgl::Task& task,
                   const hgl::Context&) const override {
    const arma::mat weights = task.labels * features.to_dense().t();
    return hgl::State().put("weights", arma::mat(weights / static_cast<double>(task.instances())));
  }

  arma::mat score(const hgl::State& state, const hgl::Features& features,
                  const hgl::Context& context) const override {
    return features.project(state.matrix("weights"), context);
  }
};

class Echo : public hgl::Method {
 public:
  static hgl::Declaration declare() { return {"echo", "Repeats the known labels."}; }

  hgl::Fit fit(const hgl::Task& task, bool, const hgl::Context&) const override {
    return {{task.labels}};
  }
};

class Whole : public hgl::LinearSolver {
 public:
  static hgl::Declaration declare() {
    return {"whole", "Conjugate gradients on the whole operator."};
  }

  hgl::Convergence solve_linear(const hgl::LinearSystem& system, arma::cube& x,
                                const hgl::Stop& stop, const hgl::Context& context) const override {
    return hgl::solve_whole(system, x, stop, context);
  }
};

class LogCosh : public hgl::Loss {
 public:
  static hgl::Declaration declare() { return {"log_cosh", "log cosh(f - y)."}; }

  Shape shape() const override { return Shape::smooth; }
  double value(double f, double y) const override { return std::log(std::cosh(f - y)); }
  double derivative(double f, double y) const override { return std::tanh(f - y); }
  double curvature(double f, double y) const override { return 1 - std::pow(std::tanh(f - y), 2); }
};

class Centre : public hgl::Transform {
 public:
  static hgl::Declaration declare() { return {"centre", "Subtracts the mean row."}; }

  hgl::State fit(const hgl::Features& features, const arma::mat&,
                 const hgl::Context&) const override {
    return hgl::State().put("mean", arma::mat(features.mean()));
  }

  hgl::Features apply(const hgl::State& state, const hgl::Features& features,
                      const hgl::Context&) const override {
    arma::mat x = features.to_dense();
    x.each_col() -= state.matrix("mean").col(0);
    return hgl::Features(std::move(x));
  }
};

class AboveMean : public hgl::Decision {
 public:
  static hgl::Declaration declare() { return {"either", "Takes the scores above their mean."}; }

  hgl::State fit(const hgl::DecisionData& data, const hgl::Context&) const override {
    return hgl::State().put("mean",
                            arma::accu(data.scores) / static_cast<double>(data.scores.n_elem));
  }

  arma::uchar_mat apply(const hgl::State& state, const arma::mat& scores,
                        const arma::mat&) const override {
    return arma::conv_to<arma::uchar_mat>::from(scores > state.number("mean"));
  }
};

}  // namespace

HGL_PLUGIN("every_kind", Chain, Neighbourly, Centroids, Echo, Whole, LogCosh, Centre, AboveMean)
