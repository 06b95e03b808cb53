hgl: 1
method:
  type: kernel_norm
  join: true
  rows: {of: features, kernel: gaussian}
  ridge: 0.1
  terms: {graph: {weight: 0.1, edges: [knn]}}
