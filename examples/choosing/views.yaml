# One graph a view with coupled scores, against one graph of the joined views.
# The data is in folders under --data-dir; docs/comparison.md says where it comes from.
hgl: 1
title: Coupled and joined views
datasets:
  mfeat:
    class: {file: mfeat/mfeat-mor.csv, column: {last: 1}}
    views:
      fac: {file: mfeat/mfeat-fac.csv, columns: {first: 216}}
      fou: {file: mfeat/mfeat-fou.csv, columns: {first: 76}}
      kar: {file: mfeat/mfeat-kar.csv, columns: {first: 64}}
      mor: {file: mfeat/mfeat-mor.csv, columns: {first: 6}}
      pix: {file: mfeat/mfeat-pix.csv, columns: {first: 240}}
      zer: {file: mfeat/mfeat-zer.csv, columns: {first: 47}}
    split: {test_fraction: 0.5}
  BBCSport:
    class: {file: matlab/BBCSport.mat, variable: y}
    views:
      first: {file: matlab/BBCSport.mat, variable: "X{1}"}
      second: {file: matlab/BBCSport.mat, variable: "X{2}"}
    split: {test_fraction: 0.5}
  Emotions:
    train: emotions/emotions-train.arff
    test: emotions/emotions-test.arff
    labels: emotions/emotions.xml
    views: {timbre: {columns: ["Mean_*", "Std_*"]}, rhythm: {columns: "BH*"}}
  Genbase: genbase
decision: tuned
left_out: unlabelled
repeats: 5
metrics: [f1]
methods:
  joined: {method: {type: l2f, join: true, beta: 0, alpha: 0, transform: [autoscale], targets: centred, normalize: mass}}
  apart: {method: {type: l2f, beta: 0, alpha: 0, transform: [autoscale], targets: centred, normalize: mass}}
  weakly coupled: {method: {type: l2f, beta: 0.01, alpha: 0, transform: [autoscale], targets: centred, normalize: mass}}
  coupled: {method: {type: l2f, beta: 1, alpha: 0, transform: [autoscale], targets: centred, normalize: mass}}
tune:
  grid:
    method.gamma: [0.1, 1]
vary:
  train_ratio: [0.05, 0.5]
