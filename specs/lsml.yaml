# Least squares with a shared subspace (Ji, Tang, Yu and Ye 2008).
hgl: 1
method:
  type: lsml
tune:
  grid:
    method.alpha: [0.001, 0.01, 0.1, 1]
    method.beta: {powers_of_10: [-5, 0]}
