// The methods that rest on LIBLINEAR. Each is documented at the top of its header.
#include "lift.hpp"
#include "linear_svm.hpp"

HGL_PLUGIN("svm", hgl::baselines::Lift, hgl::baselines::LinearSvm)
