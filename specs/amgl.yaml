# Nie, Li and Li 2016, Parameter-free auto-weighted multiple graph learning. F is harmonic under
# Σ w_v L_v, and w_v = 1 / (2 √⟨F, L_v F⟩), in turn.
hgl: 1
params: {terms: {g: {edges: [{type: given, otherwise: knn}]}}}
method:
  type: steps
  transform: [autoscale]
  terms: $terms
  steps:
    weights: = 1
    rounds:
      repeat: 50
      until: 1e-4
      steps:
        F: {view_weights: = weights, fit: {type: composed, shared_scores: true, targets: indicators, loss: exact, terms: $terms}}
        weights: = 1 / (2 * sqrt(smoothness(g, F) + 1e-12))
    scores: = F
decision: {type: either, classes: top, labels: tuned}
