hgl: 1
seed: 3
method: {type: mlknn, transform: [l2]}
decision: threshold
tune: {folds: 3, metric: f1, grid: {method.k: [2, 5], decision.value: [0, -0.5]}}
