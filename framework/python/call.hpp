// One call from Python into hgl. hgl/_work.py makes one, and watches it from the calling thread.
#pragma once

#include <hgl/session.hpp>
#include <mutex>

#include "python/convert.hpp"

namespace hgl::python {

/// Has a Session of its own, since cancelling one is for good.
class Call {
 public:
  /// What is being done, and how much of how much.
  using Step = std::tuple<std::string, std::size_t, std::size_t>;

  Call(std::size_t threads, std::vector<std::string> plugin_dirs, bool allow_code);

  const Session& session() const { return session_; }
  const Registry& registry() const { return session_.registry(); }
  const Context& context() const { return context_; }
  /// Starts a new context, without the messages so far.
  void seed(std::uint64_t seed) { context_ = session_.context(seed); }
  Step step() const;

 private:
  mutable std::mutex mutex_;
  Step step_;
  Session session_;
  Context context_;
};

/// A Python function that any thread may call, copy and drop.
class Callback {
 public:
  explicit Callback(nb::callable function)
      : function_(new nb::callable(std::move(function)), [](const nb::callable* dropped) {
          const nb::gil_scoped_acquire held;
          delete dropped;
        }) {}

  /// use(function), with the GIL. Only the text of an exception travels through the framework;
  /// hgl/_work.py keeps the exception itself, and raises it again.
  template <class Use>
  auto with(const Use& use) const {
    const nb::gil_scoped_acquire held;
    try {
      return use(*function_);
    } catch (const nb::python_error& error) {
      throw std::runtime_error(std::string(nb::type_name(error.type()).c_str()) + ": " +
                               nb::str(error.value()).c_str());
    }
  }

 private:
  std::shared_ptr<const nb::callable> function_;
};

void bind_data(nb::module_& module);
void bind_models(nb::module_& module);
void bind_components(nb::module_& module);
void bind_exploring(nb::module_& module);
void bind_studies(nb::module_& module);

}  // namespace hgl::python
