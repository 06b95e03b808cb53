# Prokopchik, Benson and Tudisco 2022, Nonlinear feature diffusion on hypergraphs. With μ the power
# mean of D^-½ F in each hyperedge: F ← α D^-½ C H μ + (1 − α) [Y X], scaled to 2 ‖μ‖_H = 1.
hgl: 1
params: {alpha: 0.8, p: 2}
method:
  type: steps
  transform: [minmax]
  join: true
  terms: {g: {edges: [{type: given, otherwise: knn}]}}
  steps:
    root: = sqrt(edge_sum(g, 1))
    inputs: = stack(Y, X) + 1e-6
    U: = inputs / (2 * sqrt(sum(edge_weights(g) * member_mean(g, (inputs / root) ^ $p) ^ (2 / $p))))
    F: = U
    diffuse:
      repeat: 100
      until: 1e-4
      steps:
        G: = $alpha * edge_sum(g, member_mean(g, (F / root) ^ $p) ^ (1 / $p)) / root + (1 - $alpha) * U
        F: = G / (2 * sqrt(sum(edge_weights(g) * member_mean(g, (G / root) ^ $p) ^ (2 / $p))))
    scores: {features: = F, fit: {type: ridge, transform: [l2], ridge: 1}}
decision: {type: either, classes: top, labels: tuned}
