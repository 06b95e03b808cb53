# Section 6 of Yang et al., "Jointly Modeling Label and Feature Heterogeneity in Medical
# Informatics", on its two public data sets. ../datasets/download.sh fetches them.
hgl: 1
title: L²F and five baselines, by the paper's protocol
datasets: [medical, genbase]
methods:
  L²F:
    method: {type: l2f, solver: cg}
    tune:
      search: one_at_a_time
      passes: 1
      grid:
        method.gamma: {powers_of_2: [-4, 4]}
        method.alpha: {powers_of_2: [-4, 4]}
        method.beta: {powers_of_2: [-4, 4]}
        method.sigma: {powers_of_2: [-5, 5]}
        method.label_sigma: {powers_of_2: [-5, 5]}
  ML-kNN: mlknn
  LIFT: lift
  LS-ML: lsml
  TRAM: tram
  CSFS: csfs
decision: sign
tune: {folds: 3}
repeats: 10
vary:
  - title: "Figures 2 and 4: training ratio"
    train_ratio: [0.2, 0.4, 0.6, 0.8, 1]

  # Sensitivity: one parameter moves, and the others keep their tuned values. Tuning tends to
  # turn the label term off through both α and σy, so each one's curve holds the other on.
  - title: "Figure 6: α"
    method.alpha: [0, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16]
    method.label_sigma: auto
    datasets: Medical
    methods: L²F
    tune: once
  - title: "Figure 6: β"
    method.beta: [0, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16]
    datasets: Medical
    methods: L²F
    tune: once
  - title: "Figure 7: σx"
    method.sigma: {powers_of_2: [-5, 5]}
    datasets: Medical
    methods: L²F
    tune: once
  - title: "Figure 7: σy"
    method.label_sigma: {powers_of_2: [-5, 5]}
    method.alpha: 1
    datasets: Medical
    methods: L²F
    tune: once
  - title: "Figure 8: γ"
    method.gamma: [0, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16]
    datasets: Medical
    methods: L²F
    tune: once
  - title: "Figure 8: BCD sweeps"
    method.solver: bcd
    method.solver.max_iterations: [1, 2, 3, 4, 5, 6, 8, 10, 12, 15]
    datasets: Medical
    methods: L²F
    tune: once

  - title: "Figure 9: masked labels"
    mask_labels: [0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
    datasets: Medical
  - title: "Figure 10: masked views"
    mask_views: [0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
    datasets: Medical
  - title: "Figure 11: both masked"
    mask_labels: [0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
    mask_views: [0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
    together: true
    datasets: Medical
