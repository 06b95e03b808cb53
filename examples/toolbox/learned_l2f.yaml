# L²F with no grid: held-out labels set the weights of its three terms and of the views.
hgl: 1
extends: l2f
method:
  solver: cg
  learn_weights: [terms, views]
