# Hyperedges and features together. docs/comparison.md says how to lay out the data.
hgl: 1
title: Cora, with half the papers labelled
datasets: [cora_coauthorship, cora_cocitation]
methods: [blend, hypergraph, zhou, correct_and_smooth, hypernd, laprls]
reference: blend
metrics: [accuracy, seconds]
repeats: 5
format: {percent: true}
