# Release 1.0 ran this into the folder stored.
hgl: 1
title: A study to resume, on synthetic data
datasets: {synthetic: {data: rows.csv, labels: [p, q], split: {test_fraction: 0.4}}}
methods:
  plain: {method: {type: l2f, k: 5}}
  tuned: {method: {type: kernel_ridge}, tune: {margin: 1, grid: {method.width: [1, 4]}}}
  centred: {method: {type: eq19, targets: centred}}
vary: {train_ratio: 0.8}
repeats: 2
