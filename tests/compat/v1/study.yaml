hgl: 1
datasets: [data.yaml]
methods:
  Eq19: specs/eq19.yaml
  ML-kNN: {method: {type: mlknn, k: 3}}
vary:
  - {train_ratio: [0.6, 1.0]}
  - {mask_labels: [0, 0.3], mask_views: [0, 0.3], together: true}
  - {method.omega: {powers_of_2: [-1, 0]}}
repeats: 2
