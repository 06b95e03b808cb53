hgl: 1
plugins: [every_kind, knn_hyperedges]
method:
  type: neighbourly
  stages: 4
  transform: [standardize, centre]
  prior: blend
  loss: log_cosh
  solver: {type: whole, tolerance: 1e-9}
  terms:
    order: {weight: 0.1, edges: [chain]}
decision: either
