hgl: 1
method:
  type: composed
  learn_weights: [terms, views, hyperedges]
  solver: {type: cg, tolerance: 1e-10}
  terms:
    near: {edges: [{type: knn_hyperedges, k: 5, member_weights: similarity}]}
    clusters: {edges: [{type: cluster_hyperedges, clusters: 4}]}
calibration: isotonic
