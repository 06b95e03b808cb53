# Hyperedges from five k-means clusterings of the joined views. No neighbours are searched.
hgl: 1
method:
  type: composed
  join: true
  normalize: mass
  terms:
    clusters: {edges: [{type: cluster_hyperedges, clusters: 30, repeats: 5}]}
decision: cardinality
