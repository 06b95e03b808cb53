# Linear least squares on each label's known cells.
hgl: 1
method:
  type: ridge
tune:
  grid:
    method.ridge: [0.01, 0.1, 0.3, 1, 3, 10, 100, 1000]
