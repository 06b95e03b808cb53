// The transforms that learn from the labels. Each is documented at the top of its header.
#include "mddm.hpp"
#include "relevance.hpp"

HGL_PLUGIN("supervised", hgl::transforms::Mddm, hgl::transforms::Relevance)
