# The shipped methods on seven small public data sets.
# `../datasets/download.sh FOLDER comparison` fetches them.
hgl: 1
title: Thirteen methods on seven small data sets
datasets: [medical, genbase, emotions, yeast, flags, bbcsport, high_school]
methods:
  blend: blend
  auto: auto
  L²F: l2f
  Eq. 19: eq19
  Eq. 20: eq20
  ML-kNN: mlknn
  LIFT: lift
  LS-ML: lsml
  TRAM: tram
  CSFS: csfs
  Linear SVM: linear_svm
  Ridge: ridge
  Kernel ridge: kernel_ridge
decision: tuned      # one rule for all, so that only the scores are compared
reference: blend
metrics: [f1, average_precision, seconds]
repeats: 5
# Five of the splits are fixed. A sample makes the repeats differ in more than their tuning folds.
vary: {train_ratio: 0.8}
