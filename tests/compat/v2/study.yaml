hgl: 1
datasets: [data.yaml]
methods:
  Stages: specs/stages.yaml
  Ridge: {method: ridge}
reference: Stages
metrics: [f1, seconds]
vary:
  - {mask_cells: [0.3]}
repeats: 2
