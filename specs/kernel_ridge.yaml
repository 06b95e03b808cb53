# Least squares with a Gaussian kernel.
hgl: 1
method:
  type: kernel_ridge
tune:
  grid:
    method.width: [0.25, 0.5, 1, 4]
    method.ridge: [0.01, 0.1, 0.3, 1]
