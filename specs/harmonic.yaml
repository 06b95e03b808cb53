# Zhu, Ghahramani and Lafferty 2003, Semi-supervised learning using Gaussian fields and harmonic
# functions.  (D − W) F = 0 on the unlabelled rows, and F = Y on the others.
hgl: 1
method:
  type: composed
  transform: [autoscale]
  join: true
  targets: indicators
  loss: exact
  terms:
    graph: {edges: [{type: given, otherwise: knn}], laplacian: unnormalized}
decision: {type: either, classes: top, labels: tuned}
