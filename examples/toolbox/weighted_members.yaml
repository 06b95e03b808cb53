# Hyperedges of neighbours, in which a near neighbour counts for more than a far one.
hgl: 1
method:
  type: composed
  join: true
  normalize: mass
  terms:
    near: {edges: [{type: knn_hyperedges, k: 15, member_weights: similarity}]}
decision: cardinality
