# The graph that `hgl cluster`, `hgl embed` and `hgl suggest` use when they are given no spec: the
# data's own edges, and each row's neighbours in its joined, scaled views.
#
# The second knn is faint and ignores distance. Without it a few outliers would be as good as cut
# off, and take a cluster or a coordinate for themselves. The other settings give the scores by which
# `suggest` tells where it is unsure.
hgl: 1
params: {k: 10, given_edges: 1}
method:
  type: composed
  transform: [{type: autoscale, roots: true}]
  join: true
  targets: centred
  gamma: 0.02
  terms:
    near:
      edges:
        - {type: knn, k: $k}
        - {type: knn, k: $k, sigma_scale: 1e9, weight: 0.02}
    groups: {weight: $given_edges, edges: [{type: hyperedges, optional: true}]}
    links: {weight: $given_edges, edges: [{type: graph, optional: true}]}
