# Wang et al. 2014, Similarity network fusion. P_v ← S_v × mean(P_u for u ≠ v) × S_vᵀ, and then
# F = (1 − α) (I − αΘ)⁻¹ Y on the mean of the P_v. The fusion is dense, for some thousands of rows.
hgl: 1
params: {alpha: 0.9, k: 20}
method:
  type: composed
  transform: [autoscale]
  shared_scores: true
  targets: indicators
  gamma: (1 - $alpha) / $alpha
  terms:
    graph: {edges: [{type: given, otherwise: {type: fuse, of: {type: knn, k: $k}, keep: $k}}]}
decision: {type: either, classes: top, labels: tuned}
