# Node classification from given edges and features, with nothing to tune. A linear model makes
# a first guess for every node, which is then smoothed along those edges and between similar nodes.
hgl: 1
method:
  type: composed
  transform: [autoscale]
  join: true
  prior: {type: ridge, ridge: 1}
  targets: centred
  gamma: 0.1
  terms:
    groups: {weight: 3, edges: [given]}
    near: {edges: [{type: knn, k: 20}]}
decision: {type: either, classes: top, labels: tuned}
