# For any data, with nothing to tune. Each view and edge set makes its own prediction, and held-out
# labels decide how far to trust each. To add a member: --set method.members.mine=l2f
hgl: 1
params:   # three graphs
  joined: {edges: [{type: joined_views, edges: {type: knn, sigma_scale: 0.5}, quiet: true}]}
  pooled: {edges: [{type: pooled_views, edges: {type: knn, sigma_scale: 0.5}, quiet: true}]}
  given: {edges: [{type: hyperedges, optional: true}, {type: graph, optional: true}]}
method:
  type: blend
  prepare:
    - type: merit
      scalings:
        - autoscale
        - {type: autoscale, measurements: rank}
        - {type: autoscale, measurements: raw, idf: false}
        - {type: roots, rarity: log}
        - roots
        - {type: roots, l2: false}
    - {type: directions, keep: true}   # two more edge sets for each directed one
  each_view:
    kernel: {type: kernel_ridge, width: auto, ridge: auto, abstain: true}
  each_edge_set:
    memberships: {type: kernel_ridge, width: auto, ridge: auto, abstain: true,
                  stages: [memberships], scalings: [{type: roots, rarity: root}, l2]}
    near: {type: spread, pull: 1, terms: {given: $given}}
    far: {type: spread, terms: {given: $given}}
  members:
    propagated: {type: kernel_ridge, width: auto, ridge: auto, abstain: true,
                 stages: [{type: propagate, terms: {given: $given}}]}
    relevant: {type: kernel_ridge, width: auto, ridge: auto, abstain: true, rank: 1000,
               stages: [relevant]}
    forest: forest
    joined: {type: spread, terms: {joined: $joined}}
    pooled: {type: spread, terms: {pooled: $pooled}}
  start: {kernel: 1.5, far: 2, joined: 2, pooled: 2, relevant: 0.5, forest: 0.5}
  neighbours: {joined: $joined, pooled: $pooled, given: $given}
decision: tuned
