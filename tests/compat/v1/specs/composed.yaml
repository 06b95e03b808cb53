hgl: 1
params: {beta: 1}
method:
  type: composed
  prior: ridge
  normalize: mass
  solver: {tolerance: 1e-9}
  terms:
    near:
      edges:
        long: {type: knn, views: [long_term], k: 3, shared: true}
        groups: {type: hyperedges, weight: 0.5}
    labels: {weight: 0.1, edges: [label_similarity]}
    views: {weight: 2*$beta, laplacian: unnormalized, edges: [view_coupling]}
decision: cardinality
