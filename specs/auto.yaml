# One spec for any data, which tunes itself on the labelled rows.
#
# Kernel ridge regression makes a first guess for every row, which is smoothed over the neighbour
# graph and over any edges that come with the data. The values below suit very few labels, where
# cross-validation says little; with more, it moves on from them.
hgl: 1
params: {gamma: 0.1, targets: centred, given_edges: 3}
method:
  type: composed
  transform:
    - {type: autoscale}
    - {type: relevance, power: 0, rescale: false}
  join: true
  prior: {type: kernel_ridge, width: 1, ridge: 0.3}
  targets: $targets
  normalize: mass
  gamma: $gamma
  terms:
    near: {edges: [{type: knn, k: 10, sigma_scale: 0.5}]}
    groups: {weight: $given_edges, edges: [{type: hyperedges, optional: true}]}
    links: {weight: $given_edges, edges: [{type: graph, optional: true}]}
decision: tuned
tune:
  search: one_at_a_time
  passes: 2
  margin: 1.5
  rows: 4000
  grid:
    params:   # one key, since each of the two suits a different value of the other
      - {gamma: 0.1, targets: centred}
      - {gamma: 0.5, targets: centred}
      - {gamma: 16, targets: centred}
      - {gamma: 0.5, targets: signs}
      - {gamma: 2, targets: signs}
      - {gamma: 16, targets: signs}
    method.transform.1.power: [0, 0.5, 1]
    method.prior.width: [0.1, 0.3, 1, 3]
    method.prior.ridge: [0.03, 0.3, 1.5]
    method.transform.0:
      - {measurements: standardize, idf: true}
      - {measurements: rank, idf: true}
      - {measurements: raw, idf: false}
    params.given_edges: [0.03, 0.5, 3, 10]
