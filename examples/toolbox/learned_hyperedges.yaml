# Hyperedges whose members get unlike scores are turned down, and the others up.
hgl: 1
extends: clusters.yaml
method:
  prior: ridge
  learn_weights: [hyperedges]
