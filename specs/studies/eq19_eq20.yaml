# The paper's two ways to join neighbours and label hyperedges: a sum of Laplacians (Eq. 19), and
# the Laplacian of their union (Eq. 20). Unnormalized, they are the same (Theorem 5.1).
# ../datasets/download.sh fetches the data.
hgl: 1
title: Eq. 19 against Eq. 20
datasets: [medical, genbase]
methods:
  Eq. 19: {method: {type: eq19}}
  Eq. 20: {method: {type: eq20}}
decision: {type: threshold, value: 0, at_least: 1}
repeats: 10
vary:
  - title: Weight of the label hyperedges
    method.omega: {powers_of_2: [-4, 4]}
    method.laplacian: [normalized, unnormalized]
    train_ratio: 0.8
