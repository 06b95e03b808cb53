# Eq. 20: one Laplacian for the union of neighbour edges and label hyperedges.
hgl: 1
plugins: [eq20, cg]
method:
  type: eq20
  mu: 1
  omega: 1
  beta: 1
  gamma: 8
  k: 10
  solver: cg
decision: {type: threshold, value: 0, at_least: 1}
