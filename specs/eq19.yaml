# Eq. 19: neighbour edges and label hyperedges, each with a Laplacian of its own.
hgl: 1
plugins: [eq19, cg]
method:
  type: eq19
  mu: 1
  omega: 1
  beta: 1
  gamma: 8
  k: 10
  solver: cg
decision: {type: threshold, value: 0, at_least: 1}
