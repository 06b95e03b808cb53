// Synthetic tasks in which only the direction or the sign of the edges tells the classes apart.
#pragma once

#include <hgl/sampling.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {

/// The class of each row, either sorted or shuffled.
class Classes {
 public:
  Classes(std::size_t count, std::size_t rows, bool is_sorted) : rows_of_(count) {
    for (std::size_t row = 0; row < rows; ++row) {
      of_row_.push_back(static_cast<Index>(row * count / rows));
    }
    of_row_ = is_sorted ? of_row_ : shuffled(of_row_, random_);
    for (Index row = 0; row < rows; ++row) {
      rows_of_[of_row_[row]].push_back(row);
    }
  }

  /// Some rows of each class point to some of the next. One tail and one head make an arc.
  Task cycle(std::size_t edges, std::size_t tails, std::size_t heads) {
    const auto set = std::make_shared<EdgeSet>();
    for (std::size_t edge = 0; edge < edges; ++edge) {
      std::vector<EdgeSet::Member> members;
      for (std::size_t at = 0; at < tails + heads; ++at) {
        members.push_back(at < tails ? EdgeSet::Member{any_of(edge), 1, Role::tail}
                                     : EdgeSet::Member{any_of(edge + 1), 1, Role::head});
      }
      members.size() == 2 ? set->add_arc(members[0].node, members[1].node)
                          : set->add_members(members);
    }
    Task task = unjoined();
    (tails + heads == 2 ? task.graphs : task.hyperedges)["flow"] = set;
    return task;
  }

  /// Random pairs, positive within a class and negative across; one sign in 20 is wrong.
  Task factions(std::size_t edges) {
    const auto set = std::make_shared<EdgeSet>();
    for (std::size_t edge = 0; edge < edges; ++edge) {
      const Index a = any_of(random_());
      const Index b = any_of(random_());
      set->add_edge(a, b, (of_row_[a] == of_row_[b]) == (edge % 20 != 0) ? 1 : -1);
    }
    Task task = unjoined();
    task.graphs["trust"] = set;
    return task;
  }

  const std::vector<Index>& of_row() const { return of_row_; }

  /// On the unlabelled rows. Column i of the scores is that of rows[i], or of row i.
  double accuracy(const Scores& scores, std::vector<Index> rows = {}) const {
    rows = rows.empty() ? first_numbers(of_row_.size()) : rows;
    double right = 0;
    double all = 0;
    for (Index at = 0; at < rows.size(); ++at) {
      const bool is_right = scores.values.col(at).index_max() == of_row_[rows[at]] &&
                            !std::ranges::binary_search(scores.unreached, at);
      right += !is_labelled(rows[at]) && is_right ? 1 : 0;
      all += is_labelled(rows[at]) ? 0 : 1;
    }
    return right / all;
  }

  /// The task with its known classes dealt out anew among the labelled rows.
  Task with_shuffled_labels(Task task) {
    const std::vector<Index> rows = task.labelled();
    task.labels.cols(arma::conv_to<arma::uvec>::from(rows)) =
        columns_of(task.labels, shuffled(rows, random_));
    return task;
  }

 private:
  static bool is_labelled(std::size_t row) { return row % 10 == 0; }

  Index any_of(std::size_t group) {
    const std::vector<Index>& rows = rows_of_[group % rows_of_.size()];
    return rows[random_() % rows.size()];
  }

  Task unjoined() const {
    Task task = task_of(arma::mat(0, of_row_.size()), arma::zeros(rows_of_.size(), of_row_.size()));
    task.multiclass = true;
    for (std::size_t row = 0; row < of_row_.size(); ++row) {
      if (is_labelled(row)) {
        task.labels.col(row).fill(-1);
        task.labels(of_row_[row], row) = 1;
      }
    }
    return task;
  }

  std::mt19937_64 random_{7};
  std::vector<Index> of_row_;
  std::vector<std::vector<Index>> rows_of_;
};

/// `spec` is YAML, or the name of a shipped one.
inline Model fitted_with(const std::string& spec, const Task& task) {
  return fit(Spec(yaml(spec.starts_with('{') ? spec : "{extends: " + spec + "}"), registry()), task,
             {}, Context());
}

inline Scores scores_with(const std::string& spec, const Task& task) {
  return fitted_with(spec, task).fitted().scores;
}

/// Some unlabelled rows, for saved_scores().
inline std::vector<Index> late_rows(const Task& task) {
  std::vector<Index> rows = first_numbers(task.instances());
  std::erase_if(rows, [](Index row) { return row % 10 != 5; });
  return rows;
}

/// What a model that was saved without late_rows() gives them, when they bring their edges.
inline Scores saved_scores(const std::string& spec, const Task& task) {
  const std::vector<Index> late = late_rows(task);
  std::vector<Index> early;
  std::ranges::set_difference(first_numbers(task.instances()), late, std::back_inserter(early));
  std::vector<Index> place(task.instances());
  for (Index at = 0; at < place.size(); ++at) {
    place[at < late.size() ? late[at] : early[at - late.size()]] = at;
  }
  Task fresh = task.select(late);
  fresh.hyperedges.clear();
  fresh.graphs.clear();
  for (const NamedEdgeSets* sets : {&task.hyperedges, &task.graphs}) {
    for (const auto& [name, edges] : *sets) {
      const auto brought = std::make_shared<EdgeSet>();
      brought->add(*edges, [&](Index node) { return place[node]; });
      fresh.attached[name] = brought;
    }
  }
  return Model::load(fitted_with(spec, task.select(early)).bytes(), registry())
      .predict(fresh, Context())
      .scores;
}

}  // namespace hgl::test
