# Four methods on the synthetic patients: hgl study examples/demo/study.yaml
hgl: 1
title: Treatments of synthetic patients
datasets: patients.yaml
methods:
  L²F:
    method: {type: l2f}
    tune: {grid: {method.alpha: [0, 0.0625, 1]}}
  Eq. 19: {method: {type: eq19}}
  ML-kNN: mlknn
  Linear SVM: linear_svm
decision: cardinality       # one rule for all, so that only the scores are compared
tune: {folds: 3}
repeats: 10
vary:
  - train_ratio: [0.1, 0.25, 0.5, 1]
  - {mask_labels: [0, 0.15, 0.3], mask_views: [0, 0.15, 0.3], together: true}
  - method.gamma: {powers_of_2: [-4, 4]}
