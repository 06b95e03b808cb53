hgl: 1
datasets: [data.yaml]
methods:
  Kernels: specs/kernels.yaml
  Ridge: {method: ridge}
metrics: [f1]
names: {Ridge: Linear}
format: {percent: true, spread: deviation}
vary:
  - {train_ratio: [0.5, 1]}
  - {methods: Kernels, test: wilcoxon, label_noise: 0.1, variants: {Whole: {}, No graph: {method.terms.graph.weight: 0}}}
repeats: 2
