#include "cell_members.hpp"

namespace hgl::blending {
namespace {

// Past this many cells, half the folds will do.
constexpr std::size_t cells_for_fewer_folds = 2'000'000;

/// Deals the nodes, or their groups, into folds.
std::vector<std::size_t> dealt(std::size_t nodes, const std::vector<Index>& groups,
                               std::size_t folds, std::mt19937_64 random) {
  std::map<Index, std::size_t> of_unit;
  std::vector<std::size_t> of_node(nodes);
  for (const Index node : shuffled(first_numbers(nodes), random)) {
    const std::size_t next = of_unit.size() % folds;
    of_node[node] = of_unit.emplace(groups.empty() ? node : groups[node], next).first->second;
  }
  return of_node;
}

}  // namespace

CellOutputs cell_outputs(const CellMembers& members, const Task& task, const Context& context) {
  const arma::fmat positives = arma::conv_to<arma::fmat>::from(task.labels > 0);
  CellOutputs outputs{arma::repmat(arma::sum(positives, 0), positives.n_rows, 1),
                      arma::repmat(arma::sum(positives, 1), 1, positives.n_cols)};
  outputs.resize(2 + members.size());
  context.parallel_for(members.size(), [&](std::size_t i) {
    const Fit fit = members[i]->fit(task, false, context.fork(context.seed()));
    arma::fmat& output = outputs[2 + i];
    output = arma::conv_to<arma::fmat>::from(arma::clamp((fit.scores.values + 1) / 2, 0, 1));
    for (const Index row : fit.scores.unreached) {
      output.col(row).zeros();
    }
  });
  return outputs;
}

CellFolds::CellFolds(const Task& task, Unknown unknown, const Context& context)
    : task_(task),
      unknown_(unknown),
      count_(task.labels.n_elem > cells_for_fewer_folds ? 5 : 10),
      of_label_(dealt(task.labels.n_rows, {}, count_, context.random("label folds"))),
      of_row_(dealt(task.instances(), task.groups, count_, context.random("cell folds"))) {}

bool CellFolds::hides(std::size_t fold, std::size_t label, std::size_t row) const {
  if (unknown_ == Unknown::cell) {
    return (of_label_[label] + of_row_[row]) % count_ == fold;
  }
  return of_label_[label] == fold || (unknown_ == Unknown::label_and_row && of_row_[row] == fold);
}

void CellFolds::hold_out(const CellMembers& members, CellOutputs& outputs,
                         const Context& context) const {
  for (std::size_t fold = 0; fold < count_; ++fold) {
    context.progress("cells", fold, count_);
    context.check_cancelled();
    arma::mat labels = task_.labels;
    std::vector<std::size_t> judged;
    for (std::size_t place = 0; place < labels.n_elem; ++place) {
      const std::size_t label = place % labels.n_rows;
      const std::size_t row = place / labels.n_rows;
      if (labels[place] != 0 && hides(fold, label, row)) {
        labels[place] = 0;
        if (judges(label, row)) {
          judged.push_back(place);
        }
      }
    }
    if (judged.empty()) {
      continue;
    }
    const CellOutputs part =
        labels.is_zero()
            ? CellOutputs(outputs.size(), arma::fmat(arma::size(labels), arma::fill::zeros))
            : cell_outputs(members, task_.with_labels(std::move(labels), context), context);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      for (const std::size_t place : judged) {
        outputs[i][place] = part[i][place];
      }
    }
  }
}

}  // namespace hgl::blending
