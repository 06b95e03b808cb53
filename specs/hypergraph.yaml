# Node classification from given hyperedges and features, with nothing to tune. A linear model makes
# a first guess for every node, which is then smoothed along the hyperedges and between similar nodes.
hgl: 1
method:
  type: composed
  transform: [autoscale]
  join: true
  prior: {type: ridge, ridge: 1}
  targets: centred
  gamma: 1
  terms:
    groups: {weight: 10, edges: [hyperedges]}
    near: {weight: 10, edges: [{type: knn, k: 20}]}
decision: top
