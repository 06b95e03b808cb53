# Belkin, Niyogi and Sindhwani 2006, Manifold regularization. It is dense, for up to 12,000 rows.
# Minimise Σ (f − y)² + γ_A ‖f‖²_K + γ_I fᵀ L f.
hgl: 1
params: {ambient: 0.01, intrinsic: 0.1}
method:
  type: kernel_norm
  transform: [autoscale]
  stages: [{type: memberships, fallback: true}]
  join: true
  rows: {of: features, kernel: gaussian}
  ridge: $ambient
  terms:
    graph: {weight: $intrinsic, edges: [{type: given, otherwise: knn}]}
decision: {type: either, classes: top, labels: tuned}
