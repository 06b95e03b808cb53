# TRAM (Kong, Ng and Zhou 2013).
hgl: 1
method:
  type: tram
tune:
  grid:
    method.k: [3, 5, 10, 20]
