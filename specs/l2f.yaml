# L²F with its block coordinate descent. The paper's sign rule leaves most rows of real data with
# no label, so each row gets at least its best one.
hgl: 1
plugins: [l2f, bcd]
method:
  type: l2f
  alpha: 0.0625
  beta: 1
  gamma: 8
  k: 10
  solver: bcd
decision: {type: threshold, value: 0, at_least: 1}
