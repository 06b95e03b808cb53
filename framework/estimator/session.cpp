#include <hgl/learn.hpp>
#include <hgl/session.hpp>

#include "spec/plugins/plugin_registry.hpp"
#include "support/blas_memory.hpp"
#include "support/text/yaml.hpp"

namespace hgl {

Session::Session(SessionOptions options)
    : registry_(plugin_registry(options.plugin_dirs, options.allow_code)),
      root_(0, threads_with_buffers(options.threads)),
      on_progress_(std::move(options.on_progress)) {}

Context Session::context(std::uint64_t seed) const {
  Context context = root_.fork(seed);
  context.show_progress(on_progress_);
  return context;
}

Spec Session::spec(const std::string& name_or_text) const {
  std::error_code ignored;
  const bool is_text = name_or_text.find(':') != std::string::npos &&
                       !std::filesystem::exists(name_or_text, ignored);
  Spec made = is_text ? Spec(parse_yaml(name_or_text, "spec"), registry())
                      : Spec::load(name_or_text, registry());
  made.check();
  return made;
}

Model Session::fit(const Spec& spec, Task task, const FitOptions& options) const {
  return hgl::fit(spec, std::move(task), options, context(spec.seed().value_or(0)));
}

Validation Session::cross_validate(const Spec& spec, Task task, std::size_t folds) const {
  return hgl::cross_validate(spec, std::move(task), folds, {}, context(spec.seed().value_or(0)));
}

Prediction Session::predict(const Model& model, Task fresh) const {
  return model.predict(std::move(fresh), context(model.spec().seed().value_or(0)));
}

Model Session::load(std::string_view bytes) const { return Model::load(bytes, registry()); }

Learned learn(const std::string& spec, const Task& task, const LearnOptions& options) {
  const Session session({options.threads, options.plugin_dirs, options.allow_code});
  const Spec parsed(parse_yaml(spec, "spec"), session.registry());
  parsed.check();
  const Model model = fit(parsed, task, {.keep_state = false},
                          session.context(options.seed.value_or(parsed.seed().value_or(0))));
  const Prediction& fitted = model.fitted();
  const FitReport& report = model.report();
  return {fitted.scores.values, fitted.predictions, fitted.scores.unreached,
          report.convergence,   report.warnings,    to_yaml(report.spec)};
}

}  // namespace hgl
