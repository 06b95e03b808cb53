# Calder, Cook, Thorpe and Slepčev 2020, Poisson learning.
# (D − W) F = Y − Ȳ on the labelled rows and 0 elsewhere, with Σ dᵢ Fᵢ = 0.
hgl: 1
method:
  type: composed
  transform: [autoscale]
  join: true
  targets: sources
  terms:
    graph: {edges: [{type: given, otherwise: knn}], laplacian: unnormalized}
decision: {type: either, classes: top, labels: tuned}
