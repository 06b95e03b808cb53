# L²F with α = β = 1, with a grid for them, and with learned weights.
# The data is in folders under --data-dir; docs/weights.md says where it comes from.
hgl: 1
title: Learned weights of terms and views
datasets:
  Genbase: genbase
  Emotions:
    train: emotions/emotions-train.arff
    test: emotions/emotions-test.arff
    labels: emotions/emotions.xml
    views:
      timbre: {columns: ["Mean_*", "Std_*"], transform: [standardize]}
      rhythm: {columns: "BH*", transform: [standardize]}
  BBCSport:
    class: {file: matlab/BBCSport.mat, variable: y}
    views:
      first: {file: matlab/BBCSport.mat, variable: "X{1}", transform: [tfidf, l2]}
      second: {file: matlab/BBCSport.mat, variable: "X{2}", transform: [tfidf, l2]}
    split: {test_fraction: 0.5}
decision: cardinality
left_out: unlabelled
repeats: 3
metrics: [f1]
methods:
  fixed: {method: {type: l2f}}
  grid:
    method: {type: l2f}
    tune:
      grid:
        method.alpha: [0.004, 0.016, 0.0625, 0.25, 1]
        method.beta: [0.016, 0.0625, 0.25, 1, 4]
  learned terms: {method: {type: l2f, learn_weights: [terms]}}
  learned terms and views: {method: {type: l2f, learn_weights: [terms, views]}}
vary:
  train_ratio: 0.5
