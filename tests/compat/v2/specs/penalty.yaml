hgl: 1
method:
  type: composed
  gamma: 10
  solver: {type: primal_dual, tolerance: 1e-11, max_iterations: 100000}
  terms:
    near: {edges: [{type: knn_hyperedges, k: 3}], penalty: {type: total_variation, p: 2}}
