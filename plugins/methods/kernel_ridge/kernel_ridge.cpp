// Kernel ridge regression on each label's known cells, around their mean. The kernel is
// exp(−d² / (width × D)), D being the mean squared distance between rows.
//
// With more labelled rows than `rank`, the function is built on that many of them, drawn at random,
// and still fitted to all (Nyström's method). Memory then follows rank², whatever the rows.
// Where all views hold similarities, their mean is the kernel, for up to 6,000 labelled rows.
//
//     method: {type: kernel_ridge, width: 1, ridge: 0.3}
//
// With `auto` for the width or the ridge, with `scalings` or with `abstain`, it works by
// closed-form leave-one-out: it chooses what was left open on at most 800 rows, and gives held-out
// scores with no folds. Unknown cells then count as the label's mean, and `rank: auto` is all rows
// up to 5,000, and beyond that at most 4,200 and at least 500.
//
//     method: {type: kernel_ridge, width: auto, ridge: auto, scalings: [autoscale, roots]}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/least_squares.hpp>
#include <hgl/toolkit/training.hpp>

#include "given_kernel.hpp"
#include "self_tuned.hpp"

namespace hgl::kernels {
namespace {

constexpr std::size_t max_exact_rows = 6000;
constexpr std::size_t min_auto_rank = 1000;
constexpr double max_multiplications = 1.2e11;
constexpr std::size_t kernel_block = 512;

struct Kernel {
  Features centres;
  double denominator;

  // centres × (end − begin).
  arma::mat at(const Features& rows, std::size_t begin, std::size_t end,
               const Context& context) const {
    std::vector<Index> block(end - begin);
    std::iota(block.begin(), block.end(), begin);
    arma::mat values = squared_distances(centres, rows.select(block), context);
    const double rate = -1 / denominator;
    for (double& value : values) {
      // The floor keeps products of kernel values from going subnormal, which is slow.
      value = std::exp(std::max(rate * value, -100.0));
    }
    return values;
  }

  arma::mat matrix(const Features& rows, std::size_t begin, std::size_t end,
                   const Context& context) const {
    arma::mat values(centres.instances(), end - begin, arma::fill::none);
    context.parallel_blocks(end - begin, kernel_block, [&](std::size_t from, std::size_t to) {
      values.cols(from, to - 1) = at(rows, begin + from, begin + to, context);
    });
    return values;
  }

  // coefficients × K(centres, rows).
  arma::mat expand(const arma::mat& coefficients, const Features& rows,
                   const Context& context) const {
    arma::mat values(coefficients.n_rows, rows.instances());
    context.parallel_blocks(values.n_cols, kernel_block, [&](std::size_t begin, std::size_t end) {
      context.check_cancelled();
      values.cols(begin, end - 1) = coefficients * at(rows, begin, end, context);
    });
    return values;
  }

  // Calls visit(begin, K(rows from begin, centres)) on one slab of rows after another.
  template <class Visit>
  void for_slabs(const Features& rows, const Context& context, Visit&& visit) const {
    constexpr std::size_t slab = 4 * kernel_block;
    for (std::size_t begin = 0; begin < rows.instances(); begin += slab) {
      context.check_cancelled();
      const std::size_t end = std::min(begin + slab, rows.instances());
      visit(begin, arma::mat(matrix(rows, begin, end, context).t()));
    }
  }
};

Features sample_rows(const Features& rows, std::size_t count, const Context& context) {
  std::vector<Index> order = shuffled_start(rows.instances(), count, context.random("nystrom"));
  std::sort(order.begin(), order.end());
  return rows.select(order);
}

class FixedKernelRidge : public Classifier {
 public:
  explicit FixedKernelRidge(const Settings& settings)
      : width_(settings.number("width")),
        ridge_(settings.number("ridge")),
        rank_(settings.number_or_auto("rank")) {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    const Training training(features, task);
    const double spread = 2 * arma::accu(features.variance());
    // Rows that are all the same, as in data with no features, need only one centre.
    const std::size_t rank = spread > 0 ? rank_for(training.rows.size()) : 1;
    const bool is_exact = rank >= training.rows.size();
    const Kernel kernel{
        is_exact ? training.features : sample_rows(training.features, rank, context),
        std::max(width_ * (spread > 0 ? spread : 1), std::numeric_limits<double>::min())};
    return State()
        .put("centres", kernel.centres)
        .put("denominator", kernel.denominator)
        .put("means", known_means(training.labels, training.known))
        .put("coefficients", is_exact ? fit_exactly(kernel, training, context)
                                      : fit_low_rank(kernel, training, context));
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    const Kernel kernel{state.features("centres"), state.number("denominator")};
    arma::mat scores = kernel.expand(state.matrix("coefficients"), features, context);
    scores.each_col() += state.matrix("means");
    return scores;
  }

 private:
  std::size_t rank_for(std::size_t rows) const {
    if (rank_) {
      return static_cast<std::size_t>(*rank_);
    }
    const double affordable = std::sqrt(max_multiplications / static_cast<double>(rows));
    return rows <= max_exact_rows ? rows
                                  : std::max(min_auto_rank, static_cast<std::size_t>(affordable));
  }

  arma::mat fit_exactly(const Kernel& kernel, const Training& training,
                        const Context& context) const {
    arma::mat system = kernel.matrix(training.features, 0, training.rows.size(), context);
    system.diag() += ridge_;
    const arma::mat factor = cholesky(std::move(system), context);
    const auto residuals = [&](const arma::mat& targets) -> arma::mat {
      return ridge_ * solve_factored(factor, targets, context);
    };
    return solve_factored(
        factor, complete_targets(training.labels, training.known, residuals, context), context);
  }

  // With C = K(rows, centres), solves a (CᵀC + ridge K(centres, centres)) = targets C.
  arma::mat fit_low_rank(const Kernel& kernel, const Training& training,
                         const Context& context) const {
    const Features& rows = training.features;
    const std::size_t rank = kernel.centres.instances();
    Fingerprint key("nystrom gram");
    key.add(rows.fingerprint()).add(kernel.centres.fingerprint()).add(kernel.denominator);
    arma::mat system = *context.cached<arma::mat>(key, [&](const Context& inner) {
      arma::mat gram(rank, rank, arma::fill::zeros);
      kernel.for_slabs(rows, inner, [&](std::size_t, const arma::mat& slab) {
        add_cross_product(gram, 0, slab, 1, inner);
      });
      return gram;
    });
    system += ridge_ * kernel.matrix(kernel.centres, 0, rank, context);
    system.diag() += 1e-12 * arma::trace(system);  // copies among the centres make it singular
    const arma::mat factor = cholesky(std::move(system), context);

    const auto coefficients_for = [&](const arma::mat& targets) {
      arma::mat rhs(targets.n_rows, rank, arma::fill::zeros);
      kernel.for_slabs(rows, context, [&](std::size_t begin, const arma::mat& slab) {
        rhs += multiply(targets.cols(begin, begin + slab.n_rows - 1), slab, context);
      });
      return solve_factored(factor, std::move(rhs), context);
    };
    const auto residuals = [&](const arma::mat& targets) -> arma::mat {
      return targets - kernel.expand(coefficients_for(targets), rows, context);
    };
    return coefficients_for(complete_targets(training.labels, training.known, residuals, context));
  }

  double width_;
  double ridge_;
  std::optional<double> rank_;
};

class KernelRidge : public Method {
 public:
  static Declaration declare() {
    return {
        "kernel_ridge",
        "Least squares with a Gaussian kernel on each label's known cells.",
        {Parameter::number("width", 1, "The kernel's denominator, in mean squared distances.")
             .above(0)
             .or_auto(),
         Parameter::number("ridge", 0.3, "The penalty on the function's norm.").above(0).or_auto(),
         Parameter::integer("rank", "auto",
                            "The most rows to build the function on; auto takes all up to some "
                            "thousands, and fewer as the rows grow beyond.")
             .at_least(1)
             .or_auto(),
         scalings_parameter(),
         Parameter::flag(
             "abstain", {},
             "Say nothing of a row that lacks a view, or shares no feature with a labelled row.")},
        {.takes_values = true, .needs_features = true}};
  }

  explicit KernelRidge(const Settings& settings)
      : ridge_(settings.number_or_auto("ridge")),
        leaves_one_out_(!settings.number_or_auto("width") || !settings.number_or_auto("ridge") ||
                        settings.has("scalings") ||
                        (settings.has("abstain") && settings.flag("abstain"))) {
    if (leaves_one_out_) {
      inner_ = std::make_unique<SelfTuned>(settings);
    } else {
      inner_ = std::make_unique<FixedKernelRidge>(settings);
    }
  }

  bool holds_out() const override { return leaves_one_out_; }
  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    if (task.labelled().empty()) {
      throw InputError("the method 'kernel_ridge' needs at least one labelled row");
    }
    return has_given_kernel(task) ? fit_given_kernel(task, ridge_, context)
                                  : inner_->fit(task, keep_state, context);
  }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    return state.has("similar to") ? given_kernel_scores(state, fresh)
                                   : inner_->predict(state, fresh, context);
  }

 private:
  std::optional<double> ridge_;
  bool leaves_one_out_;
  std::unique_ptr<const Method> inner_;
};

}  // namespace
}  // namespace hgl::kernels

HGL_PLUGIN("kernel_ridge", hgl::kernels::KernelRidge, hgl::kernels::Merit)
