# Calder, Cook, Thorpe and Slepčev 2020, Algorithm 2. From Poisson learning, diffuse by
# F ← F − (L F − μ (Y − Ȳ)) / max d, and round with a scale for each class that keeps its share.
hgl: 1
params: {mu: 1, graph: {edges: [{type: given, otherwise: knn}], laplacian: unnormalized}}
method:
  type: steps
  transform: [autoscale]
  join: true
  terms: {g: $graph}
  steps:
    start: {type: composed, targets: sources, terms: {g: $graph}}
    F: = one_hot(start)
    shares: = column_sum(Y) / column_sum(known)
    mbo:
      repeat: 20
      steps:
        diffuse: {repeat: 40, steps: {F: "= F - (laplacian(g, F) - $mu * known * (Y - shares)) / column_max(degrees(g))"}}
        s: = 1
        balance: {repeat: 100, steps: {s: "= min(max(s + 0.1 * (shares - column_mean(one_hot(F * s))), 0.5), 2)"}}
        F: = one_hot(F * s)
decision: {type: either, classes: top, labels: tuned}
