# Two neighbour graphs, weighted by the plugin.
hgl: 1
plugins: [weighted_terms]
method:
  type: weighted_terms
  transform: [autoscale]
  join: true
  targets: centred
  terms:
    close: {edges: [{type: knn, k: 2}]}
    wide: {edges: [{type: knn, k: 20}]}
decision: cardinality
