# LIFT (Zhang 2011).
hgl: 1
method:
  type: lift
tune:
  search: one_at_a_time
  grid:
    method.c: [0.1, 1, 10, 100, 1000]
    method.ratio: [0.1, 0.2, 0.4]
