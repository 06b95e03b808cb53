# van Laarhoven, Nabuurs and Marchiori 2011, Gaussian interaction profile kernels. It is dense, for
# up to 12,000 rows and labels.  vec F = K (K + σ I)⁻¹ vec Y on the known cells, K = K_rows ⊗ K_labels
hgl: 1
params: {sigma: 1}
method:
  type: kernel_norm
  transform: [autoscale]
  stages: [{type: memberships, fallback: true}]
  rows: [{of: features, weight: 0.5}, {of: profiles, weight: 0.5}]
  labels: [{of: features, weight: 0.5}, {of: profiles, weight: 0.5}]
  targets: indicators
  ridge: $sigma
decision: {type: either, classes: top, labels: tuned}
