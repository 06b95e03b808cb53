# Chitra and Raphael 2019, Random walks on hypergraphs with edge-dependent vertex weights.
# L = Π − (Π P + Pᵀ Π) / 2,  P(u, v) = Σₑ w(e) / d(u) · γₑ(v) / δ(e);  `zhou` with Θ = I − Π^-½ L Π^-½
hgl: 1
params: {alpha: 0.9}
method:
  type: composed
  transform: [autoscale]
  join: true
  targets: indicators
  gamma: (1 - $alpha) / $alpha
  terms:
    graph:
      edges: [{type: given, otherwise: knn}]
      laplacian: {type: walk, teleport: 0, directed: false}
decision: {type: either, classes: top, labels: tuned}
