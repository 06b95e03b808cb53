# The fifteen published methods beside blend, on hypergraphs, on views, and with few labels.
# `../datasets/download.sh FOLDER field` fetches the data.
hgl: 1
title: Published methods beside blend
datasets: [house, high_school, mfeat, bbcsport]
methods: [blend, zhou, harmonic, poisson, poisson_mbo, correct_and_smooth, hypernd, dynamic, amgl, snf,
          sparse_hyperedges, laprls, kron_rls, edge_dependent, directed, signed]
reference: blend
metrics: [accuracy, seconds]
repeats: 5
format: {percent: true}
vary:
  - {title: Each data set's own split}
  - {title: Two labels a class, per_class: 2}
