# Wang, Liu and Wu 2015, Visual classification by ℓ1-hypergraph modeling. A row's hyperedge holds
# the neighbours that rebuild it under the lasso, weighted so; then F = (1 − α) (I − αΘ)⁻¹ Y.
hgl: 1
params: {alpha: 0.9, lasso: 0.05}
method:
  type: composed
  transform: [autoscale]
  join: true
  targets: indicators
  gamma: (1 - $alpha) / $alpha
  terms:
    graph: {edges: [{type: given, otherwise: {type: reconstruction, of: {type: knn, k: 20}, lasso: $lasso}}]}
decision: {type: either, classes: top, labels: tuned}
