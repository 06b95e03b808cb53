// Fingerprints of all that can change a run's result, so that a stored run is reused only if it
// would come out the same.
#pragma once

#include <hgl/spec.hpp>

#include "data/dataset.hpp"

namespace hgl {

/// The resolved spec and its tuning, the content of the files and programs that it names, and
/// that of the plugin libraries it uses from outside the installation.
Fingerprint content_key(const Spec& spec);

/// The data, and the outside libraries that its transforms come from.
Fingerprint content_key(const Dataset& dataset, const Registry& registry);

}  // namespace hgl
