hgl: 1
params: {alpha: 0.8}
method:
  type: steps
  join: true
  terms: {g: {edges: [knn]}}
  steps:
    base: {type: ridge, ridge: 1}
    rounds:
      repeat: 2
      steps: {base: "= $alpha * base + (1 - $alpha) * neighbour_sum(g, base) / degrees(g)"}
