# Total variation in place of the quadratic form: only a hyperedge's extreme scores count.
hgl: 1
method:
  type: composed
  join: true
  gamma: 10
  loss: squared_known
  solver: {type: primal_dual, tolerance: 1e-4}
  terms:
    near:
      edges: [{type: knn_hyperedges, k: 5}]
      penalty: {type: total_variation, p: 2}
decision: cardinality
