// The header for programs, which start here:
//
//     hgl::Session session;
//     hgl::Model model = session.fit(session.spec("blend"), task);
//     hgl::Prediction new_rows = session.predict(model, fresh);
#pragma once

#include <hgl/complete.hpp>
#include <hgl/explore.hpp>
#include <hgl/learn.hpp>
#include <hgl/model.hpp>
#include <hgl/plugin.hpp>
#include <string>
#include <vector>

namespace hgl {

struct SessionOptions {
  /// With 0, every core that the process may use.
  std::size_t threads = 0;
  /// Folders of plugins to use beside the installed ones.
  std::vector<std::string> plugin_dirs = {};
  /// Lets specs name libraries by path, and programs to run.
  bool allow_code = false;
  /// May be called from any thread.
  Context::Progress on_progress = {};
};

/// Owns the plugins, the cache, the threads, progress and cancellation. Sessions share nothing, and
/// specs and models may outlive theirs. Thread-safe.
class HGL_API Session {
 public:
  explicit Session(SessionOptions options = {});

  const Registry& registry() const { return *registry_; }
  /// A context for one piece of work, which collects its messages and times.
  Context context(std::uint64_t seed = 0) const;
  /// Makes all work of this session, now and later, throw Cancelled. Safe in a signal handler.
  void cancel() const noexcept { root_.cancel(); }

  /// A checked spec, from the name of a shipped one, a file's path, or the YAML text of a map.
  Spec spec(const std::string& name_or_text) const;

  /// These take the spec's own seed, or 0. The functions of model.hpp take any context.
  Model fit(const Spec& spec, Task task, const FitOptions& options = {}) const;
  Validation cross_validate(const Spec& spec, Task task, std::size_t folds = 5) const;
  Prediction predict(const Model& model, Task fresh) const;
  Model load(std::string_view bytes) const;

 private:
  std::shared_ptr<const Registry> registry_;
  Context root_;
  Context::Progress on_progress_;
};

}  // namespace hgl
