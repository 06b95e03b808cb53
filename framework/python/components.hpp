// What all components share whose work is a Python function. hgl/_plugins.py has the other halves.
#pragma once

#include <hgl/registry.hpp>

#include "python/call.hpp"

namespace hgl::python {

/// The function takes the component's description, and then what its kind works on.
template <class Interface>
class InPython : public Interface {
 public:
  explicit InPython(Callback function) : function_(std::move(function)) {}

 protected:
  /// use(call) with the GIL, where call(...) calls the function.
  template <class Use>
  auto with_function(const Use& use) const {
    return function_.with([&](const nb::callable& function) {
      return use([&](auto&&... arguments) -> nb::object {
        return function(from_value(this->description()),
                        std::forward<decltype(arguments)>(arguments)...);
      });
    });
  }

 private:
  Callback function_;
};

/// Offers Made(function, settings, options...) to the call's specs.
template <class Made, class... Options>
void add_component(const Call& call, Declaration declaration, nb::callable function,
                   Options... options) {
  const Callback callback(std::move(function));
  const nb::gil_scoped_release released;
  call.registry().add("Python",
                      {{Made::kind, std::move(declaration), [=](const Settings& settings) {
                          return std::make_shared<Made>(callback, settings, options...);
                        }}});
}

void bind_methods(nb::module_& module);
void bind_laplacians(nb::module_& module);
void bind_metrics(nb::module_& module);

}  // namespace hgl::python
