hgl: 1
method:
  type: kernel_ridge
  width: auto
  ridge: auto
  stages: [{type: propagate, terms: {near: {edges: [{type: knn, k: 5}]}}}]
calibration: platt
decision: {type: either, classes: top, labels: cardinality}
