// Lending a picker what it asks for, and holding it to its contract.
#include <hgl/explore.hpp>
#include <hgl/graph_method.hpp>
#include <hgl/model.hpp>
#include <hgl/sampling.hpp>
#include <set>

#include "component/guard.hpp"
#include "estimator/explore/instance_graph.hpp"
#include "estimator/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<Index> candidates_of(const Task& task, const SuggestOptions& options) {
  std::vector<Index> rows = options.among ? *options.among : first_numbers(task.instances());
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  if (!rows.empty() && rows.back() >= task.instances()) {
    throw InputError("row " + std::to_string(rows.back()) + " cannot be picked, as there are " +
                     counted(task.instances(), "row"));
  }
  const arma::uchar_mat known = task.targets().mask();
  std::erase_if(rows, [&](Index row) { return known.n_rows > 0 && arma::all(known.col(row)); });
  return rows;
}

void check_picks(const std::vector<Pick>& picks, std::span<const Index> candidates,
                 std::size_t count, const Picker& picker) {
  std::set<Index> seen;
  const auto is_sound = [&](const Pick& pick) {
    return std::ranges::binary_search(candidates, pick.instance) &&
           seen.insert(pick.instance).second && std::isfinite(pick.gain);
  };
  if (picks.size() != count || !std::ranges::all_of(picks, is_sound)) {
    throw ComponentFault(picker.type(), "did not give " + counted(count, "different candidate") +
                                            " with finite gains");
  }
}

}  // namespace

std::vector<Pick> suggest_rows(const Spec& spec, Task task, std::size_t count,
                               const SuggestOptions& options, const Context& context) {
  const auto picker = spec.registry().create<Picker>(options.picker);
  task = checked_task(std::move(task));
  const std::vector<Index> candidates = candidates_of(task, options);
  count = std::min(count, candidates.size());
  if (count == 0) {
    return {};
  }
  const SerialBlas serial;
  Spec chosen = spec;
  arma::mat scores;
  if (picker->traits().uses_scores && !task.labelled().empty()) {
    const Model model = fit(spec, task, {.keep_state = false}, context);
    // Values have no boundary to be near, so a picker gets the widths of their intervals.
    const Prediction& fitted = model.fitted();
    scores = task.continuous ? arma::mat(fitted.high - fitted.low) : fitted.scores.values;
    chosen = model.spec();
  }
  Laplacian laplacian(task.instances());
  if (picker->traits().uses_graph) {
    if (graph_method_of(*chosen.plan().method) == nullptr) {
      context.note("the spec's method has no terms, so the graph is that of the spec 'explore'");
      chosen = explore_spec(spec.registry());
    }
    const explore::InstanceGraph graph = explore::instance_graph(chosen, task, context);
    laplacian = Laplacian(graph.nodes, graph.parts, Normalization::normalized);
  }
  std::vector<Pick> picks = guarded(picker->type(), [&] {
    return picker->pick({task, candidates, laplacian, scores}, count, context);
  });
  check_picks(picks, candidates, count, *picker);
  return picks;
}

}  // namespace hgl
