// The second round for several labels a row, in which known cells get a say in the others. A cell's
// evidence is what the first round got wrong in its row and, where the labels are described or the
// rows have similarities, what each cell member says of it while it is hidden. Trees and a logistic
// model weigh that on the known cells.
//
// A label with no known cell has other evidence, so it gets weights of its own, learned with whole
// labels hidden; and so do its cells in unlabelled rows.
#pragma once

#include "cell_members.hpp"

namespace hgl::blending {

class CellsRound {
 public:
  static std::vector<Parameter> parameters();
  explicit CellsRound(const Settings& settings);

  /// Whether the cell members take part. They can score a label that was never true.
  bool has_members_for(const Task& task) const;

  /// Changes the first round's margins, in which the labelled rows are held out.
  State fit(const Task& task, bool keep_state, arma::mat& margins, const Context& context) const;
  /// `fresh` has the labels that are shown.
  void apply(const State& state, const Task& fresh, arma::mat& margins,
             const Context& context) const;

 private:
  bool is_on_;
  CellMembers members_;
  std::shared_ptr<const Method> trees_;
};

}  // namespace hgl::blending
