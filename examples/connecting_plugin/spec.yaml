# Smooths a linear model's guesses over the plugin's edges.
hgl: 1
plugins: [nearby]
method:
  type: composed
  transform: [autoscale]
  join: true
  prior: ridge
  terms:
    near: {edges: [{type: nearby, k: 10}]}
decision: cardinality
