# Zhou, Huang and Schölkopf 2005, Learning from labeled and unlabeled data on a directed graph.
# F = (1 − α) (I − αΘ)⁻¹ Y,  Θ = (Π^½ P Π^-½ + Π^-½ Pᵀ Π^½) / 2,  for the walk P from tails to heads
hgl: 1
params: {alpha: 0.9, teleport: 0.05}
method:
  type: composed
  transform: [autoscale]
  join: true
  targets: indicators
  gamma: (1 - $alpha) / $alpha
  terms:
    graph:
      edges: [{type: given, otherwise: knn}]
      laplacian: {type: walk, teleport: $teleport}
decision: {type: either, classes: top, labels: tuned}
