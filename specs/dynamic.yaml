# After Zhang, Lin and Gao 2018, Dynamic hypergraph structure learning: lower
# tr(L (F Fᵀ + β X Xᵀ)) + λ ‖F − Y‖² in F and in the hypergraph, in turn. The paper moves a dense
# incidence matrix along its gradient; here each round picks the nearest rows in [F √β X] anew.
hgl: 1
params: {alpha: 0.9, beta: 1, given: [{type: hyperedges, optional: true}, {type: graph, optional: true}]}
method:
  type: steps
  transform: [autoscale]
  join: true
  steps:
    F: {type: composed, targets: indicators, gamma: (1 - $alpha) / $alpha, terms: {graph: {edges: [{type: given, otherwise: knn_hyperedges}]}}}
    rounds:
      repeat: 3
      steps:
        F:
          features: = stack(F / row_sum(F), X * sqrt($beta / column_mean(row_sum(X ^ 2))))
          fit: {type: composed, targets: indicators, gamma: (1 - $alpha) / $alpha, terms: {given: {edges: $given}, learned: {edges: [knn_hyperedges]}}}
decision: {type: either, classes: top, labels: tuned}
