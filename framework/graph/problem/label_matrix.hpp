// The label terms of a Regularizer, however it stores them.
#pragma once

#include <hgl/problem.hpp>

namespace hgl {

std::size_t label_count(const Regularizer& regularizer);

arma::vec label_diagonal(const Regularizer& regularizer);

/// labels × labels. A hyperedge of labels becomes all its pairs.
arma::sp_mat label_entries(const Regularizer& regularizer);

}  // namespace hgl
