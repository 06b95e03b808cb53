# Convex semi-supervised feature selection (Chang, Nie, Yang and Huang 2014).
hgl: 1
method:
  type: csfs
tune:
  grid:
    method.mu: [0.01, 0.1, 0.3, 1, 3, 10, 100]
