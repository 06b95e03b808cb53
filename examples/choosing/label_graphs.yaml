# Does a label term help? The weight 0 is the same method without one.
# The data is Mulan's, in folders under --data-dir.
hgl: 1
title: Label graphs
datasets:
  Medical: {train: medical/medical-train.arff, test: medical/medical-test.arff, labels: medical/medical.xml}
  Emotions: {train: emotions/emotions-train.arff, test: emotions/emotions-test.arff, labels: emotions/emotions.xml}
  Yeast: {train: yeast/yeast-train.arff, test: yeast/yeast-test.arff, labels: yeast/yeast.xml}
decision: cardinality
left_out: unlabelled
repeats: 5
methods:
  graph:
    method:
      type: composed
      transform: [autoscale]
      normalize: mass
      terms:
        near: {edges: [{type: knn, sigma_scale: 0.5}]}
        labels: {edges: [label_knn]}
vary:
  method.terms.labels.weight: [0, 0.05, 0.25, 1]
  method.terms.labels.edges: [[label_knn], [{type: label_similarity, k: 3}]]
  method.prior: [null, kernel_ridge]
  train_ratio: [0.2, 1]
