// The pickers that go by doubt. Each is documented at the top of its header.
#include "uncertainty.hpp"
#include "variance.hpp"

HGL_PLUGIN("variance", hgl::pickers::Variance, hgl::pickers::Uncertainty)
