#include "overlap.hpp"
#include "resemblance.hpp"
#include "set_blend.hpp"
#include "set_walk.hpp"

HGL_PLUGIN("complete", hgl::methods::SetBlend, hgl::methods::SetWalk, hgl::methods::Overlap,
           hgl::methods::Degree, hgl::methods::Resemblance)
