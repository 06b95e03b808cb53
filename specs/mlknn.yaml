# ML-kNN (Zhang and Zhou 2007).
hgl: 1
method:
  type: mlknn
tune:
  grid:
    method.k: [1, 3, 5, 10, 15, 20]
