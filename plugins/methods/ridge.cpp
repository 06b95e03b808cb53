// Ridge regression: for each label, minimises Σ (w·x + b − y)² + ridge ‖w‖² over its known cells.
// It factorises the smaller of the two Gram matrices, and iterates when both are large.
//
//     method: {type: ridge, ridge: 1}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/least_squares.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::methods {
namespace {

constexpr std::size_t largest_gram = 3000;

class Ridge : public Classifier {
 public:
  static Declaration declare() {
    return {"ridge",
            "Linear least squares on each label's known cells.",
            {Parameter::number("ridge", 1, "The penalty on the squared weights.").above(0)},
            {.takes_values = true, .separates_labels = true}};
  }

  explicit Ridge(const Settings& settings) : ridge_(settings.number("ridge")) {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    const Training training(features, task);
    const bool is_small = std::min(features.dimensions(), training.rows.size()) <= largest_gram;
    arma::mat weights = is_small ? factorise(training, context) : iterate(training, context);
    const arma::mat fitted = training.features.project(weights, context);
    return linear_model(std::move(weights), known_means(training.labels - fitted, training.known));
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    return linear_scores(state, features, context);
  }

 private:
  arma::mat factorise(const Training& training, const Context& context) const {
    const Features& rows = training.features;
    const arma::vec mean = rows.mean();
    const bool is_dual = rows.dimensions() > rows.instances();
    arma::mat gram = *context.cached<arma::mat>(
        Fingerprint("centred gram").add(rows.fingerprint()), [&](const Context& inner) {
          return is_dual ? centred_gram(rows, inner) : centred_scatter(rows, mean);
        });
    gram.diag() += ridge_;
    const arma::mat factor = cholesky(std::move(gram), context);
    const auto weights_for = [&](const arma::mat& targets) {
      return is_dual ? combine_instances(solve_factored(factor, targets, context), rows, mean)
                     : solve_factored(factor, combine_instances(targets, rows, mean), context);
    };
    const auto residuals = [&](const arma::mat& targets) {
      arma::mat rest = targets - rows.project(weights_for(targets), context);
      rest.each_col() -= arma::vec(arma::mean(rest, 1));
      return rest;
    };
    return weights_for(complete_targets(training.labels, training.known, residuals, context));
  }

  arma::mat iterate(const Training& training, const Context& context) const {
    const Features& rows = training.features;
    const arma::vec mean = rows.mean();
    const auto pull = [&](const arma::mat& values) {
      return combine_instances(centre_known(values, training.known), rows, mean);
    };
    const auto normal_equations = [&](const arma::mat& weights) -> arma::mat {
      return pull(rows.project(weights, context)) + ridge_ * weights;
    };
    return solve_rows(normal_equations, pull(training.labels), context);
  }

  double ridge_;
};

}  // namespace
}  // namespace hgl::methods

HGL_PLUGIN("ridge", hgl::methods::Ridge)
