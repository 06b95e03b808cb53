# One linear support vector machine a label.
hgl: 1
method:
  type: linear_svm
tune:
  grid:
    method.c: {powers_of_10: [-3, 2]}
