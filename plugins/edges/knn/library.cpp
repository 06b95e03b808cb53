// The edge sources that rest on nearest neighbours. Each is documented at the top of its header.
#include "knn.hpp"
#include "knn_hyperedges.hpp"
#include "label_knn.hpp"

HGL_PLUGIN("knn", hgl::edges::Knn, hgl::edges::KnnHyperedges, hgl::edges::LabelKnn)
