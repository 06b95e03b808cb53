hgl: 1
method:
  type: composed
  shared_scores: true
  targets: indicators
  solver: {type: cg, tolerance: 1e-9}
  terms:
    near: {edges: [knn], laplacian: {type: walk, teleport: 0.05}}
    clinics: {edges: [given]}
decision: top
