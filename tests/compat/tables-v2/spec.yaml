hgl: 1
method:
  type: composed
  gamma: 1
  solver: direct
  terms:
    kin: {edges: [hyperedges]}
    near: {edges: [{type: knn, k: 4}]}
decision: sign
