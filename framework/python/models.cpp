// Fitting, predicting, saving and loading, by the same steps as `hgl run` and `hgl predict`.
#include <hgl/intervals.hpp>

#include "data/encoder/encoder.hpp"
#include "data/run/run.hpp"
#include "data/splits.hpp"
#include "python/call.hpp"
#include "report/output.hpp"
#include "support/system/outputs.hpp"
#include "support/system/timing.hpp"

namespace hgl::python {
namespace {

/// Where a model's file keeps what only Python knows, such as the type of the classes.
constexpr const char* python_part = "python";

struct Fitted {
  Outcome outcome;
  std::string report;
  std::vector<Importance> columns = {};
  std::string page = {};
};

Fitted fit_dataset(const Call& call, const Spec& spec, const Dataset& dataset, std::size_t folds,
                   bool weighs_columns, bool with_page) {
  const Stopwatch watch;
  const Context& context = call.context();
  const Split split = choose_split(dataset, 0, context.seed());
  Fitted fitted{run_spec(spec, dataset, split, {!spec.cannot_predict(), folds}, context)};
  const auto labelled =
      std::ranges::count_if(split.train, [&](Index row) { return dataset.is_labelled(row); });
  if (weighs_columns) {
    fitted.columns =
        column_importance(Spec(fitted.outcome.spec, spec.registry()), dataset, split, context);
  }
  const Report report{dataset, static_cast<std::size_t>(labelled), fitted.outcome, context,
                      fitted.columns};
  fitted.page = with_page ? report_html(report, split, spec.registry()) : "";
  fitted.report = report_json(report, watch.seconds());
  return fitted;
}

auto explain_dataset(const Call& call, const Model& model, const Dataset& dataset) {
  const Task task = visible_task(dataset, {});
  const Reasons found =
      explain_rows(model, dataset, task, model.predict(task, call.context()), call.context());
  std::vector<std::tuple<Index, Index, std::string, double>> lines;
  lines.reserve(found.reasons.size());
  for (const Reason& one : found.reasons) {
    lines.emplace_back(one.row, one.label, one.name, one.contribution);
  }
  return std::pair(std::move(lines), arma::conv_to<std::vector<double>>::from(found.usual));
}

void save_model(const Model& model, const std::string& details, const std::string& file) {
  State attachment = model.attachment();
  attachment.put(python_part, std::vector{details});
  Outputs outputs;
  outputs.add_single(file).write(model.with_attachment(std::move(attachment)).bytes());
  outputs.commit();
}

std::optional<std::string> details_of(const Model& model) {
  const State& attachment = model.attachment();
  return attachment.has(python_part) ? std::optional(attachment.texts(python_part).at(0))
                                     : std::nullopt;
}

std::vector<std::string> fitted_ids(const Model& model) {
  std::vector<std::string> ids(model.attachment().features("positives").instances());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    ids[row] = stored_id(model, row);
  }
  return ids;
}

/// Those that no column of the table gives.
std::vector<std::string> edge_sets_apart(const Model& model) {
  std::vector<std::string> names = model.edge_sets();
  if (!names.empty()) {
    const Encoder table(model.attachment());
    std::erase_if(names, [&](const std::string& name) { return table.hyperedges.contains(name); });
  }
  return names;
}

void bind_results(nb::module_& module) {
  nb::class_<Prediction>(module, "Prediction")
      .def("scores", [](const Prediction& made) { return to_array(made.scores.values); })
      .def("probabilities",
           [](const Prediction& made) { return to_array(made.scores.probabilities); })
      .def("unreached", [](const Prediction& made) { return to_array(made.scores.unreached); })
      .def("values", [](const Prediction& made) { return to_array(completed_values(made)); })
      .def(
          "interval",
          [](const Prediction& made) { return std::pair(to_array(made.low), to_array(made.high)); })
      .def("sets", [](const Prediction& made) { return to_array(made.sets); })
      .def("chosen", [](const Prediction& made) { return to_array(made.predictions); });
  nb::class_<Fitted>(module, "Fitted")
      .def_ro("report", &Fitted::report)
      .def("page", [](const Fitted& fitted) { return to_text(fitted.page); })
      .def("columns",
           [](const Fitted& fitted) {
             nb::list lines;
             for (const Importance& one : fitted.columns) {
               lines.append(nb::make_tuple(to_text(one.column), to_text(one.view), one.loss_added,
                                           one.chance, to_text(one.measured_with)));
             }
             return lines;
           })
      .def("prediction", [](const Fitted& fitted) -> Prediction { return fitted.outcome; })
      .def("spec", [](const Fitted& fitted) { return fitted.outcome.spec; })
      .def("model", [](const Fitted& fitted) { return fitted.outcome.model; });
}

}  // namespace

void bind_models(nb::module_& module) {
  bind_results(module);
  nb::class_<Model>(module, "Model")
      .def_prop_ro("label_names", &Model::label_names)
      .def_prop_ro("multiclass", &Model::multiclass)
      .def_prop_ro("continuous",
                   [](const Model& model) { return model.kind() == TargetKind::values; })
      .def("with_setting", &Model::with, WithoutGil())
      .def("spec", [](const Model& model) { return model.report().spec; })
      .def("plan", &Model::spec, nb::rv_policy::copy)
      .def("results", [](const Model& model) { return model.report().results; })
      .def("ids", fitted_ids)
      .def("edge_sets", edge_sets_apart)
      .def("details", details_of)
      .def("save", save_model, WithoutGil())
      .def("bytes", [](const Model& model) {
        const std::string bytes = [&] {
          const nb::gil_scoped_release released;
          return model.bytes();
        }();
        return nb::bytes(bytes.data(), bytes.size());
      });
  module.def("explain", explain_dataset, WithoutGil());
  module.def("cannot_predict", &Spec::cannot_predict, WithoutGil());
  module.def("fit", fit_dataset, WithoutGil());
  module.def("load_model", [](const Call& call, const nb::bytes& bytes, const std::string& source) {
    const std::string_view content(bytes.c_str(), bytes.size());
    const nb::gil_scoped_release released;
    return Model::load(content, call.registry(), source);
  });
  module.def(
      "load_for_model",
      [](const Call& call, const Model& model, const Value& description,
         const LoadOptions& options) {
        return load_for_model(model, description, options, call.context());
      },
      WithoutGil());
  module.def(
      "predict",
      [](const Call& call, const Model& model, const Dataset& dataset) {
        return model.predict(visible_task(dataset, {}), call.context());
      },
      WithoutGil());
}

}  // namespace hgl::python
