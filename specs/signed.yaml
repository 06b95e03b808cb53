# Kunegis et al. 2010, Spectral analysis of signed graphs; Goldberg, Zhu and Wright 2007.
# Minimises Σ |w| (fᵢ − sign(w) fⱼ)² + γ Σ (fᵢ − yᵢ)² over the known cells, where y is +1 or −1.
hgl: 1
params: {gamma: 1}
method:
  type: composed
  transform: [autoscale]
  join: true
  loss: squared_known
  gamma: $gamma
  terms:
    graph:
      edges: [{type: given, otherwise: knn}]
      laplacian: unnormalized
decision: {type: either, classes: top, labels: tuned}
