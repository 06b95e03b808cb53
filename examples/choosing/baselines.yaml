# `auto` beside every baseline, all with tuned thresholds. The baselines tune their scaling too.
# The data is Mulan's, in folders under --data-dir.
hgl: 1
title: auto and the baselines
datasets:
  Medical: {train: medical/medical-train.arff, test: medical/medical-test.arff, labels: medical/medical.xml}
  Genbase: {train: genbase/genbase-train.arff, test: genbase/genbase-test.arff, labels: genbase/genbase.xml, id: protein}
  Emotions: {train: emotions/emotions-train.arff, test: emotions/emotions-test.arff, labels: emotions/emotions.xml}
  Yeast: {train: yeast/yeast-train.arff, test: yeast/yeast-test.arff, labels: yeast/yeast.xml}
decision: tuned
methods:
  auto: auto
  kernel_ridge:
    extends: kernel_ridge
    method: &scaled {transform: [{type: autoscale, idf: false}]}
    tune: &scaling
      search: one_at_a_time
      grid:
        method.transform: [[{type: autoscale, idf: false}], [autoscale], []]
  ridge: {extends: ridge, method: *scaled, tune: *scaling}
  linear_svm: {extends: linear_svm, method: *scaled, tune: *scaling}
  mlknn: {extends: mlknn, method: *scaled, tune: *scaling}
  lift: {extends: lift, method: *scaled, tune: *scaling}
  lsml: {extends: lsml, method: *scaled, tune: *scaling}
  tram: {extends: tram, method: *scaled, tune: *scaling}
  csfs: {extends: csfs, method: *scaled, tune: *scaling}
