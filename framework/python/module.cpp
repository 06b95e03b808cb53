// hgl._core. Its users are the modules in hgl/, and hgl/_core.pyi describes it.
#include "python/call.hpp"
#include "support/text/checks.hpp"
#include "support/text/yaml.hpp"

namespace hgl::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(PyExc_ValueError, to_text(error.what()).ptr());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError,
                    nb::make_tuple(error.code().value(), to_text(error.what())).ptr());
  }
}

nb::object to_texts(const std::vector<std::string>& texts) {
  return from_value(Value::list({texts.begin(), texts.end()}));
}

void bind_calls(nb::module_& module) {
  nb::class_<Call>(module, "Call")
      .def(nb::init<std::size_t, std::vector<std::string>, bool>())
      .def("seed", &Call::seed)
      .def("step", &Call::step)
      .def("cancel", [](const Call& call) { call.session().cancel(); })
      .def("warnings", [](const Call& call) { return to_texts(call.context().warnings()); })
      .def("notes", [](const Call& call) { return to_texts(call.context().notes()); });
}

void bind_specs(nb::module_& module) {
  nb::class_<Value>(module, "Value")
      .def(
          "__init__",
          [](Value* value, nb::handle tree, const std::string& source) {
            new (value) Value(to_value(tree, source));
          },
          nb::arg().none(), nb::arg())
      .def("tree", &from_value)
      .def("yaml", &to_yaml);
  nb::class_<Spec>(module, "Spec")
      .def("changed", &Spec::with, WithoutGil())
      .def("check", &Spec::check, WithoutGil())
      .def("tree", &Spec::tree, nb::rv_policy::copy)
      .def(
          "gives_probabilities",
          [](const Spec& spec) {
            const Plan plan = spec.plan();
            return plan.calibration || plan.method->traits().gives_probabilities;
          },
          WithoutGil())
      .def("seed", &Spec::seed);
  module.def(
      "named_spec",
      [](const Call& call, const std::string& name) { return call.session().spec(name); },
      WithoutGil());
  module.def(
      "spec_of", [](const Call& call, const Value& tree) { return Spec(tree, call.registry()); },
      WithoutGil());
}

}  // namespace

Call::Call(std::size_t threads, std::vector<std::string> plugin_dirs, bool allow_code)
    : session_({threads, std::move(plugin_dirs), allow_code,
                [this](std::string_view stage, std::size_t done, std::size_t total) {
                  const std::scoped_lock lock(mutex_);
                  step_ = {std::string(stage), done, total};
                }}),
      context_(session_.context()) {}

Call::Step Call::step() const {
  const std::scoped_lock lock(mutex_);
  return step_;
}

}  // namespace hgl::python

NB_MODULE(_core, module) {
  namespace python = hgl::python;
  // A model keeps the functions of its Python plugins, whose globals may keep the model.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::translate_error);
  module.attr("version") = hgl::version();
  module.attr("format_version") = hgl::format_version;
  python::bind_calls(module);
  python::bind_specs(module);
  python::bind_data(module);
  python::bind_models(module);
  python::bind_components(module);
  python::bind_exploring(module);
  python::bind_studies(module);
}
