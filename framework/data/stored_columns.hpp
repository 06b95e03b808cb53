// The columns that a model was fitted on, and finding them again in new data.
#pragma once

#include <hgl/state.hpp>

#include "data/dataset.hpp"

namespace hgl {

/// A raw view's name, feature names and means.
State remember_columns(const View& view, const ViewSource& source);

/// The stored view, from columns of the same names. An empty cell gets the stored mean. A row with
/// none of the columns lacks the view.
View match_columns(const State& stored, const Dataset& dataset, const Context& context);

}  // namespace hgl
