hgl: 1
datasets: [drugs.yaml]
methods: [blend, kron_rls]
repeats: 2
metrics: [micro_aupr]
score: masked
vary:
  - {mask_cells: 0.2}
  - {mask_whole_labels: 0.2}
