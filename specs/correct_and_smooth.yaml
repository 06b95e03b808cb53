# Huang, He, Singh, Lim and Benson 2021, Combining label propagation and simple models. A base
# method's errors are spread by (1 − α)(I − αS)⁻¹, scaled and added; then the result is spread too.
hgl: 1
params: {correct: 0.8, smooth: 0.8, terms: {graph: {edges: [{type: given, otherwise: knn}]}}}
method:
  type: steps
  transform: [autoscale]
  join: true
  steps:
    base: {type: ridge, ridge: 1}
    guess: = (base + 1) / 2
    error: = known * (Y - guess)
    spread: {targets: = error, fit: {type: composed, gamma: (1 - $correct) / $correct, terms: $terms}}
    corrected: = guess + spread / row_sum(abs(spread)) * sum(abs(error)) / sum(row_max(known))
    smoothed:
      targets: = known * Y + (1 - known) * corrected
      fit: {type: composed, gamma: (1 - $smooth) / $smooth, terms: $terms}
decision: {type: either, classes: top, labels: tuned}
