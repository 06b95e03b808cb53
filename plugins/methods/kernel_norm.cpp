// Terms and a squared loss, over the functions of a kernel on cells:
//
//     minimise  Σ_known (F − Y)² + ⟨F, Q F⟩ + ridge ‖F‖²_K,   K = K_rows ⊗ K_labels
//
// K is never inverted. It preconditions conjugate gradients, which then need only products with it.
// A view of similarities is a kernel already; those views and the others joined count alike.
//
//     method: {type: kernel_norm, rows: {of: features}, terms: {near: {edges: [knn]}}}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/pairs.hpp>

namespace hgl::methods {
namespace {

// The kernels are dense.
constexpr std::size_t max_kernel_size = 12'000;

struct KernelPart {
  bool of_profiles = false;
  bool is_linear = false;
  double width = 1;
  double weight = 1;

  /// Features are measured by their spread, and profiles by their length (van Laarhoven et al.).
  double unit(const Features& points) const {
    const double spread = arma::accu(points.variance());
    const double squares =
        of_profiles || is_linear ? spread + arma::accu(arma::square(points.mean())) : 2 * spread;
    return squares > 0 ? width * squares : 1;
  }

  arma::mat between(const Features& a, const Features& b, double unit,
                    const Context& context) const {
    if (is_linear) {
      return weight / unit * b.project(a.to_dense().t(), context);
    }
    arma::mat values = squared_distances(a, b, context);
    // The floor keeps products from going subnormal, which is slow.
    return values.transform(
        [&](double squared) { return weight * std::exp(std::max(-squared / unit, -100.0)); });
  }
};

/// What the nodes of one axis are compared by.
struct Descriptions {
  /// The views of features, joined. It may have no dimensions.
  Features features;
  std::vector<Features> similarities = {};

  static std::vector<View> feature_views(std::vector<View> views) {
    std::erase_if(views, [](const View& view) { return view.is_similarity; });
    return views;
  }

  Descriptions(const Task& task, const arma::vec& fill) {
    const std::vector<View> plain = feature_views(task.views);
    features = plain.empty() ? Features(arma::mat(0, task.instances())) : join_views(plain, fill);
    for (const View& view : task.views) {
      if (view.is_similarity) {
        similarities.push_back(view.features);
      }
    }
  }

  std::size_t count() const { return similarities.size() + (features.dimensions() > 0 ? 1 : 0); }

  /// The stored nodes × some of these.
  arma::mat kernel(const KernelPart& part, const Features& stored, std::span<const Index> nodes,
                   const Context& context) const {
    arma::mat sum = stored.dimensions() > 0
                        ? part.between(stored, features.select(nodes), part.unit(stored), context)
                        : arma::zeros(stored.instances(), nodes.size()).eval();
    for (const Features& given : similarities) {
      sum.head_rows(given.dimensions()) += part.weight * given.select(nodes).to_dense();
    }
    return sum / static_cast<double>(std::max<std::size_t>(count(), 1));
  }

  arma::mat kernel(const KernelPart& part, const Context& context) const {
    arma::mat own = kernel(part, features, first_numbers(features.instances()), context);
    if (!similarities.empty()) {
      own = (own + own.t()) / 2;
      own.diag() += definite_shift(own);
    }
    return own;
  }
};

std::vector<Parameter> kernel_parameters(std::vector<std::string> sources) {
  return {
      Parameter::choice("of", std::move(sources),
                        "What is compared; a profile lists the known positives."),
      Parameter::choice("kernel", {"gaussian", "linear"}, "The kernel."),
      Parameter::number("width", 1, "In mean squared distances, or else squared lengths.").above(0),
      Parameter::number("weight", 1, "Its weight in the sum.").at_least(0)};
}

std::vector<KernelPart> kernel_parts(const Settings& settings, const std::string& name) {
  std::vector<KernelPart> parts;
  for (const Value& part : settings.has(name) ? settings[name].items() : std::vector<Value>()) {
    parts.push_back({part.at("of").text() == "profiles", part.at("kernel").text() == "linear",
                     part.at("width").number(), part.at("weight").number()});
  }
  return parts;
}

class KernelNorm : public Method {
 public:
  static Declaration declare() {
    Parameter rows =
        Parameter::sections("rows", kernel_parameters({"features", "profiles"}),
                            "Kernels on the rows, summed: each has `of` (features or profiles), "
                            "`kernel` (gaussian or linear), `width` and `weight`.");
    rows.fallback = Value::map({{"of", "features"}});
    return {"kernel_norm",
            "Least squares with terms, and the norm of a kernel on rows × labels. It is dense, and "
            "takes up to 12,000 of each.",
            {rows,
             Parameter::sections("labels", kernel_parameters({"profiles", "features"}),
                                 "The same on the labels, whose features are the label views, "
                                 "autoscaled; without those, the other kernels take up their "
                                 "weight. If left out, each label is on its own."),
             Parameter::number("ridge", 1, "The weight of the norm.").above(0),
             Parameter::choice("targets", {"signs", "indicators"}, "`indicators` are 1 and 0."),
             Parameter::term_map("terms", "Quadratic terms, on rows or labels.")},
            {.takes_values = true, .needs_features = true}};
  }

  explicit KernelNorm(const Settings& settings)
      : rows_(kernel_parts(settings, "rows")),
        labels_(kernel_parts(settings, "labels")),
        terms_(bind_terms(settings, "terms")),
        label_scaling_(settings.registry()->create<Transform>("autoscale")),
        ridge_(settings.number("ridge")),
        indicators_(settings.text("targets") == "indicators") {
    if (std::ranges::any_of(terms_,
                            [](const BoundTerm& term) { return term.penalty != nullptr; })) {
      settings.reject("terms", "a kernel norm takes no penalty");
    }
  }

  Traits traits() const override {
    Traits own = Method::traits();
    own.needs_features = std::ranges::none_of(rows_, &KernelPart::of_profiles);
    return own;
  }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    if (std::max(task.instances(), labels_.empty() ? 0 : std::size_t{task.labels.n_rows}) >
        max_kernel_size) {
      throw InputError(description().location(),
                       "a kernel norm is dense, and takes up to 12,000 rows and labels; "
                       "kernel_ridge takes any number");
    }
    const arma::mat known = arma::conv_to<arma::mat>::from(task.targets().mask());
    const arma::mat profiles = profiles_of(task);
    const arma::vec fill = view_means(Descriptions::feature_views(task.views));
    const Descriptions rows(task, fill);
    const arma::mat of_rows = row_kernel(rows, profiles, known, context);
    const arma::mat of_labels =
        labels_.empty() ? arma::mat() : label_kernel(task, profiles, known, context);
    const auto by_labels = [&](const arma::mat& x) {
      return labels_.empty() ? x : multiply(of_labels, x, context);
    };
    const Regularizer q = assemble(terms_, task, 1, context).regularizer;
    const auto misfit_and_terms = [&](const arma::mat& x) -> arma::mat {
      arma::cube copies(x.n_rows, x.n_cols, q.instances.size());
      copies.each_slice() = x;
      return known % x + arma::mat(arma::mean(q.apply(copies, context), 2).eval().slice(0));
    };

    // Each vector of scores goes with its coefficients, which K maps to it.
    arma::mat residual = indicators_ || task.continuous ? profiles : task.labels;
    Fit fit{{arma::zeros(arma::size(known))}, {}, Convergence()};
    arma::mat coefficients = fit.scores.values;
    arma::mat direction = coefficients;
    arma::mat of_direction = coefficients;
    double first = 0;
    double last = 1;
    for (Convergence& state = *fit.convergence; state.iterations < 10'000; ++state.iterations) {
      context.check_cancelled();
      const arma::mat smoothed = multiply(by_labels(residual), of_rows, context);
      const double squares = std::max(arma::accu(residual % smoothed), 0.0);
      first = state.iterations == 0 ? squares : first;
      state.residual = first > 0 ? std::sqrt(squares / first) : 0;
      state.converged = state.residual <= 1e-8;
      if (state.converged) {
        break;
      }
      direction = smoothed + squares / last * direction;
      of_direction = residual + squares / last * of_direction;
      const arma::mat image = misfit_and_terms(direction) + ridge_ * of_direction;
      const double step = squares / arma::accu(direction % image);
      fit.scores.values += step * direction;
      coefficients += step * of_direction;
      residual -= step * image;
      last = squares;
    }
    fit.scores = with_unreached(std::move(fit.scores.values));
    if (keep_state) {
      fit.state.put("features", rows.features)
          .put("fill", arma::mat(fill))
          .put("coefficients", by_labels(coefficients));
    }
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  /// A new row has no profile.
  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    const Features& stored = state.features("features");
    const Descriptions rows(fresh, state.matrix("fill"));
    arma::mat scores(arma::size(fresh.labels), arma::fill::zeros);
    const std::vector<Index> all = first_numbers(fresh.instances());
    context.parallel_blocks(all.size(), 512, [&](std::size_t begin, std::size_t end) {
      for (const KernelPart& part : rows_) {
        if (!part.of_profiles) {
          scores.cols(begin, end - 1) +=
              state.matrix("coefficients") *
              rows.kernel(part, stored, std::span(all).subspan(begin, end - begin), context);
        }
      }
    });
    return with_unreached(std::move(scores));
  }

 private:
  static Scores with_unreached(arma::mat values) {
    std::vector<Index> rows = first_numbers(values.n_cols);
    std::erase_if(rows, [&](Index row) { return !values.col(row).is_zero(); });
    return {std::move(values), std::move(rows)};
  }

  /// Profiles compare only labelled rows. Unless some have cells left to predict, they would only
  /// take the fit away from the features, and are left out.
  arma::mat row_kernel(const Descriptions& rows, const arma::mat& profiles, const arma::mat& known,
                       const Context& context) const {
    const arma::rowvec shares = arma::mean(known, 0);
    const arma::uvec labelled = arma::find(shares > 0);
    arma::mat kernel(known.n_cols, known.n_cols, arma::fill::zeros);
    for (const KernelPart& part : rows_) {
      if (!part.of_profiles) {
        kernel += rows.kernel(part, context);
      } else if (arma::any(shares(labelled) < 1)) {
        const Features points(profiles.cols(labelled).eval());
        kernel(labelled, labelled) += part.between(points, points, part.unit(points), context);
      }
    }
    if (kernel.is_zero()) {
      throw InputError(description().location(),
                       "the kernel on rows needs features, or rows that are labelled in part");
    }
    return kernel;
  }

  /// A label with no known cell has no profile.
  arma::mat label_kernel(const Task& task, const arma::mat& profiles, const arma::mat& known,
                         const Context& context) const {
    const Task turned = label_task(task, {label_scaling_}, context);
    const Descriptions labels(turned, view_means(Descriptions::feature_views(turned.views)));
    const arma::uvec seen = arma::find(arma::max(known, 1));
    arma::mat kernel(known.n_rows, known.n_rows, arma::fill::zeros);
    double all = 0;
    double used = 0;
    for (const KernelPart& part : labels_) {
      all += part.weight;
      used += part.of_profiles || labels.count() > 0 ? part.weight : 0;
      if (part.of_profiles) {
        const Features points(profiles.rows(seen).t().eval());
        kernel(seen, seen) += part.between(points, points, part.unit(points), context);
      } else {
        kernel += labels.kernel(part, context);
      }
    }
    if (used == 0) {
      throw InputError(
          description().location(),
          "the kernel on labels needs `label_views` in the data set file, or profiles");
    }
    return all / used * kernel;
  }

  std::vector<KernelPart> rows_;
  std::vector<KernelPart> labels_;
  std::vector<BoundTerm> terms_;
  std::shared_ptr<const Transform> label_scaling_;
  double ridge_;
  bool indicators_;
};

}  // namespace
}  // namespace hgl::methods

HGL_PLUGIN("kernel_norm", hgl::methods::KernelNorm)
