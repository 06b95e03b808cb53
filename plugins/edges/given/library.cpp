// The edges that come with a data set. Each source is documented at the top of its header.
#include "given.hpp"
#include "graph.hpp"
#include "hyperedges.hpp"

HGL_PLUGIN("given", hgl::edges::Given, hgl::edges::GivenGraph, hgl::edges::GivenHyperedges)
