// Studies, by the same steps as `hgl study`.
#include "python/call.hpp"
#include "report/study/report.hpp"
#include "study/study.hpp"
#include "support/text/yaml.hpp"

namespace hgl::python {
namespace {

/// The overview, the runs that were done and reused, and the causes of any failures.
using StudySummary = std::tuple<std::string, std::size_t, std::size_t, std::vector<std::string>>;

StudySummary run_python_study(const Call& call, const Value& file, const std::string& out,
                              const std::string& data_dir,
                              const std::map<std::string, const Dataset*>& named,
                              std::map<std::string, std::string> code,
                              std::optional<std::uint64_t> seed) {
  StudyOptions options;
  options.out = out;
  options.load.data_dir = data_dir;
  options.code = std::move(code);
  options.seed = seed;
  for (const auto& [name, dataset] : named) {
    options.datasets.emplace_back(*dataset).name = name;
  }
  const Schedule schedule = schedule_study(file, call.registry(), options, call.context());
  Outputs outputs = claim_report(out, schedule.descriptions, data_dir);
  const StudyOutcome outcome = conduct_study(schedule, options, call.context());
  std::vector<std::string> failures;
  for (const RunsWithCause& failure : failed_runs(outcome.results)) {
    failures.push_back(failure.where() + ": " + failure.error);
  }
  return {write_report(outcome.results, outputs, call.context()), outcome.ran, outcome.reused,
          failures};
}

}  // namespace

void bind_studies(nb::module_& module) {
  module.def("read_study", [](const std::string& name) { return read_yaml(find_study(name)); });
  module.def("study", run_python_study, WithoutGil(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace hgl::python
