// What the known values, and the errors made on them, say of the rows around them in each edge set.
#pragma once

#include <hgl/toolkit/row_graph.hpp>
#include <list>

#include "ensemble.hpp"

namespace hgl::blending {

struct Hearsay {
  /// `kinds` rows for each edge set: the mean error and the mean value among the labelled rows one
  /// step away, two steps away, and all around. A column a row.
  arma::mat evidence;
  /// How much larger the errors around a row are than usual.
  arma::rowvec unrest;
  /// Above 0 where a known value has arrived.
  arma::rowvec mass;

  static constexpr std::size_t kinds = 6;
};

class Residuals {
 public:
  /// Takes the terms that read the data's edges, on each of its edge sets apart, since neighbours
  /// may agree in one and differ in another.
  Residuals(const std::vector<BoundTerm>& terms, const Task& task, const Context& context);

  std::vector<std::string> names() const;
  /// `values` is NaN where unknown or hidden. A state, if given, gets what new rows need.
  Hearsay spread(const arma::rowvec& values, const arma::rowvec& guesses, const Context& context,
                 State* state = nullptr) const;
  static Hearsay reach(const std::vector<BoundTerm>& terms, const State& state, const Task& fresh,
                       const Context& context);

 private:
  /// The graphs refer to these.
  std::list<Task> parts_;
  std::vector<std::pair<Member, RowGraph>> graphs_;
};

}  // namespace hgl::blending
