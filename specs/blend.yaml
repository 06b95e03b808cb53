# For any data, with nothing to tune. Each view and edge set makes its own prediction, and held-out
# labels decide how far to trust each. To add a member: --set method.members.mine=l2f
hgl: 1
params:   # the graphs
  joined: {edges: [{type: joined_views, edges: {type: knn, sigma_scale: 0.5}, quiet: true}]}
  pooled: {edges: [{type: pooled_views, edges: {type: knn, sigma_scale: 0.5}, quiet: true}]}
  given: {edges: [{type: hyperedges, optional: true}, {type: graph, optional: true}]}
  # For cells: the neighbours of a row and of a label, by what describes them and by their positives.
  rows: [{type: knn, k: 15, sigma_scale: 0.5}, {type: hyperedges, optional: true}, {type: graph, optional: true}]
  labels: [{type: on_labels, optional: true, edges: {type: knn, k: 15, sigma_scale: 0.5}},
           {type: on_labels, optional: true, edges: {type: hyperedges, optional: true}},
           {type: on_labels, optional: true, edges: {type: graph, optional: true}}]
  alike: {type: on_profiles, edges: {type: knn, distance: cosine, sigma: 0.5}}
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
               stages: [{type: relevant, folded: true}]}
    forest: forest
    boosted: boosted
    context_forest: {type: forest, stages: [context]}
    context_boosted: {type: boosted, folds: 1, stages: [{type: context, labels: true}]}
    context_kernel: {type: kernel_ridge, width: auto, ridge: auto, abstain: true, stages: [context],
                     scalings: [{type: autoscale, measurements: rank}]}
    joined: {type: spread, terms: {joined: $joined}}
    pooled: {type: spread, terms: {pooled: $pooled}}
  unprepared: [boosted, context_forest, context_boosted, context_kernel]
  start: {kernel: 1.5, far: 2, joined: 2, pooled: 2, relevant: 0.5, forest: 0.5}
  when:   # elsewhere these cost time and add nothing
    boosted: {edges: false, min_rows: 1000, max_labels: 10, max_features: 200}
    memberships: {max_rows: 200000}
    context_forest: {edges: true, min_rows: 100, max_rows: 200000, max_labels: 50}
    context_kernel: {edges: true, min_rows: 100, max_rows: 200000, max_labels: 1}
    context_boosted: {edges: true, min_rows: 1000, max_rows: 200000, max_labels: 10,
                      max_cells: 100000, max_features: 500}
  race: 2000
  settle: 5
  clusters: {joined: {edges: [{type: joined_views, edges: knn, quiet: true}]}, given: $given}
  neighbours: {joined: $joined, pooled: $pooled, given: $given}
  cell_members:
    rows: {type: weighted_profile, rows: $rows}
    labels: {type: weighted_profile, labels: $labels}
    both: {type: weighted_profile, rows: $rows, labels: $labels}
    agreeing_rows: {type: weighted_profile, rows: $rows, agreement: true}
    agreeing_labels: {type: weighted_profile, labels: $labels, agreement: true}
    alike_rows: {type: weighted_profile, rows: [$alike]}
    alike_labels: {type: weighted_profile, labels: [{type: on_labels, edges: $alike}]}
    alike_rows_by_labels: {type: weighted_profile, rows: [$alike], labels: $labels}
    rows_by_alike_labels: {type: weighted_profile, rows: $rows, labels: [{type: on_labels, edges: $alike}]}
  cell_trees: {type: forest, leaf: 5, rows: 20000}
decision: tuned
