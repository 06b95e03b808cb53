# Zhou, Huang and Schölkopf 2006, Learning with hypergraphs.
# F = (1 − α) (I − αΘ)⁻¹ Y,  Θ = D^-½ C H Δ⁻¹ Cᵀ D^-½
hgl: 1
params: {alpha: 0.9}
method:
  type: composed
  transform: [autoscale]
  join: true
  targets: indicators
  gamma: (1 - $alpha) / $alpha
  terms:
    graph: {edges: [{type: given, otherwise: knn}]}
decision: {type: either, classes: top, labels: tuned}
