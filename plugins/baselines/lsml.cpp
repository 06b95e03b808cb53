// Least squares with a subspace that the labels share (Ji, Tang, Yu and Ye 2008). With X and the ±1
// labels T centred, it minimises over U, V and a d × rank matrix Q with orthonormal columns
//
//     ‖XU − T‖² / l + alpha ‖U − QV‖² + beta ‖U‖²
//
// in closed form, along the principal axes of X, where XᵀX is diagonal.
//
//     method: {type: lsml, alpha: 0.1, beta: 0.01}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::baselines {
namespace {

// The thin SVD of the centred features, through the smaller of their two Gram matrices.
struct PrincipalAxes {
  PrincipalAxes(const Features& features, const Context& context)
      : mean(features.mean()), is_dual(features.dimensions() > features.instances()) {
    arma::eig_sym(squares, vectors,
                  is_dual ? centred_gram(features, context) : centred_scatter(features, mean));
    const double noise = squares.is_empty() ? 0 : 1e-12 * squares.max();
    const auto kept = static_cast<arma::uword>(
        std::count_if(squares.begin(), squares.end(), [&](double x) { return x > noise; }));
    squares = arma::vec(squares.tail(kept));
    vectors = arma::mat(vectors.tail_cols(kept));
  }

  std::size_t bytes() const { return (mean.n_elem + vectors.n_elem) * sizeof(double); }

  // XᵀT, axes × labels.
  arma::mat correlate(const arma::mat& targets, const Features& features) const {
    if (!is_dual) {
      return (combine_instances(targets, features, mean) * vectors).t();
    }
    arma::mat products = (targets * vectors).t();
    products.each_col() %= arma::vec(arma::sqrt(squares));
    return products;
  }

  // From axes × labels to labels × dimensions.
  arma::mat to_weights(arma::mat coefficients, const Features& features) const {
    if (!is_dual) {
      return (vectors * coefficients).t();
    }
    coefficients.each_col() /= arma::vec(arma::sqrt(squares));
    return combine_instances((vectors * coefficients).t(), features, mean);
  }

  arma::vec mean;
  bool is_dual;
  arma::vec squares;
  arma::mat vectors;
};

arma::mat divide_rows(arma::mat matrix, const arma::vec& divisors) {
  matrix.each_col() /= divisors;
  return matrix;
}

class Lsml : public Classifier {
 public:
  static Declaration declare() {
    return {"lsml",
            "Least squares with a subspace that the labels share.",
            {Parameter::number("alpha", 0.1, "The penalty on weights outside the shared subspace.")
                 .at_least(0),
             Parameter::number("beta", 0.01, "The penalty on all weights.").above(0),
             Parameter::integer("rank", "auto",
                                "The subspace's size; auto is the last multiple of 5 below the "
                                "number of labels, or 1.")
                 .at_least(1)
                 .or_auto()}};
  }

  explicit Lsml(const Settings& settings)
      : alpha_(settings.number("alpha")),
        beta_(settings.number("beta")),
        rank_(settings.number_or_auto("rank")) {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    const Training training(features, task);
    const auto axes = context.cached<PrincipalAxes>(
        Fingerprint("principal axes").add(training.features.fingerprint()),
        [&](const Context& inner) { return PrincipalAxes(training.features, inner); });
    arma::mat targets = training.signs();
    const arma::vec label_means = arma::mean(targets, 1);
    targets.each_col() -= label_means;

    const auto rows = static_cast<double>(targets.n_cols);
    const arma::mat products = axes->correlate(targets, training.features) / rows;
    arma::mat weights =
        axes->to_weights(minimise(products, axes->squares / rows), training.features);
    const arma::vec bias = label_means - weights * axes->mean;
    return linear_model(std::move(weights), bias);
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    return linear_scores(state, features, context);
  }

 private:
  // U, from XᵀT / l and the diagonal of XᵀX / l.
  arma::mat minimise(const arma::mat& products, const arma::vec& variances) const {
    const arma::vec m = variances + (alpha_ + beta_);
    arma::mat b = divide_rows(products, m);
    if (b.is_empty() || b.is_zero() || alpha_ == 0) {
      return b;
    }
    const arma::mat g = divide_rows(products, variances + beta_);
    arma::vec values;
    arma::mat vectors;
    arma::eig_sym(values, vectors, arma::mat(arma::symmatu(b.t() * g)));
    const std::size_t usual = std::max<std::size_t>(1, (values.n_elem - 1) / 5 * 5);
    const double noise = 1e-12 * values.max();
    const std::size_t rank = std::min<std::size_t>(
        rank_ ? static_cast<std::size_t>(*rank_) : usual,
        std::count_if(values.begin(), values.end(), [&](double x) { return x > noise; }));

    arma::mat q;
    arma::mat unused;
    arma::qr_econ(q, unused, arma::mat(g * vectors.tail_cols(rank)));
    // (M − alpha QQᵀ)⁻¹ XᵀT / l, by Woodbury's identity.
    const arma::mat scaled = divide_rows(q, m);
    arma::mat core = -q.t() * scaled;
    core.diag() += 1 / alpha_;
    return b + scaled * arma::mat(arma::inv(core) * arma::mat(q.t() * b));
  }

  double alpha_;
  double beta_;
  std::optional<double> rank_;
};

}  // namespace
}  // namespace hgl::baselines

HGL_PLUGIN("lsml", hgl::baselines::Lsml)
