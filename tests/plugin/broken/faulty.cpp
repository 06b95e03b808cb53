// Components that break their contracts on purpose, each in one way.
#include <atomic>
#include <hgl/plugin.hpp>

namespace {

enum class Fault { negative, not_a_number, out_of_range, throws, drifts, peeks, directed };

template <Fault fault>
class FaultyEdges : public hgl::EdgeSource {
 public:
  static hgl::Declaration declare() {
    constexpr std::array names{"negative", "not_a_number", "out_of_range", "throws",
                               "drifts",   "peeks",        "directed"};
    return {names.at(static_cast<std::size_t>(fault)), "Broken."};
  }

  bool uses_labels() const override { return false; }

  hgl::EdgeSet build(const hgl::Task& task, std::size_t /*view*/,
                     const hgl::Context& /*context*/) const override {
    if (fault == Fault::throws) {
      throw std::runtime_error("no edges today");
    }
    const std::array weights{
        -1.0, arma::datum::nan, 1.0, 1.0, static_cast<double>(++calls_), 2 + task.labels[0], 1.0};
    hgl::EdgeSet edges;
    edges.add_edge(0, fault == Fault::out_of_range ? 100000 : 1,
                   weights.at(static_cast<std::size_t>(fault)));
    if (fault == Fault::negative) {
      edges.add_hyperedge(std::vector<hgl::Index>{2, 3}, -2);
    }
    if (fault == Fault::directed) {
      edges.add_edge(1, 0, 2);
    }
    return edges;
  }

 private:
  mutable std::atomic<int> calls_ = 0;
};

class Adjacency : public hgl::LaplacianForm {
 public:
  static hgl::Declaration declare() { return {"adjacency", "Gives −W, and forgets the weight."}; }

  hgl::Laplacian build(std::size_t nodes, const std::vector<hgl::WeightedEdges>& parts,
                       double /*weight*/, const hgl::Context& /*context*/) const override {
    arma::mat matrix = hgl::Laplacian(nodes, parts, hgl::Normalization::unnormalized).to_dense();
    matrix.diag().zeros();
    return matrix;
  }
};

class LazySolver : public hgl::Solver {
 public:
  static hgl::Declaration declare() { return {"lazy", "Claims that 0 is the solution."}; }

  hgl::Solution solve(const hgl::Problem& problem, const hgl::Stop& /*stop*/,
                      const hgl::Context& /*context*/) const override {
    return {arma::cube(problem.targets.n_rows, problem.targets.n_cols,
                       problem.regularizer.instances.size(), arma::fill::zeros),
            {true}};
  }
};

class HalfGradient : public hgl::Loss {
 public:
  static hgl::Declaration declare() { return {"half_gradient", "Forgets a factor of 2."}; }

  Shape shape() const override { return Shape::squared; }
  double value(double f, double y) const override { return (f - y) * (f - y); }
  double derivative(double f, double y) const override { return f - y; }
};

enum class Slip { mistyped_key, other_scores, thread_count };

template <Slip slip>
class FaultyMethod : public hgl::Method {
 public:
  static hgl::Declaration declare() {
    constexpr std::array names{"mistyped_key", "other_scores", "thread_count"};
    return {names.at(static_cast<std::size_t>(slip)), "Broken."};
  }

  hgl::Fit fit(const hgl::Task& task, bool /*keep_state*/,
               const hgl::Context& context) const override {
    hgl::Fit fit{{task.views[0].features.dense().head_rows(task.labels.n_rows)}};
    if (slip == Slip::thread_count && task.instances() > 1024) {
      fit.scores.values[0] += static_cast<double>(context.threads());
    }
    fit.state.put("sign", slip == Slip::other_scores ? -1.0 : 1.0);
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  hgl::Scores predict(const hgl::State& state, const hgl::Task& fresh,
                      const hgl::Context& context) const override {
    return {state.number(slip == Slip::mistyped_key ? "sing" : "sign") *
            fit(fresh, false, context).scores.values};
  }
};

}  // namespace

HGL_PLUGIN("faulty", Adjacency, FaultyEdges<Fault::negative>, FaultyEdges<Fault::not_a_number>,
           FaultyEdges<Fault::out_of_range>, FaultyEdges<Fault::throws>, FaultyEdges<Fault::drifts>,
           FaultyEdges<Fault::peeks>, FaultyEdges<Fault::directed>, LazySolver, HalfGradient,
           FaultyMethod<Slip::mistyped_key>, FaultyMethod<Slip::other_scores>,
           FaultyMethod<Slip::thread_count>)
