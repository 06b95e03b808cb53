# 73,851 MathOverflow questions, their tags, and a hyperedge for those that one user answered (Veldt,
# Benson and Kleinberg 2020). There are no features. download.sh, beside this file, fetches the data.
hgl: 1
name: MathOverflow
labels:
  file: benson/orig-node-labels-mathoverflow-answers.txt
  names: benson/label-names-mathoverflow-answers.txt
hyperedges:
  answers: {file: benson/hyperedges-mathoverflow-answers.txt, nodes: from_1}
split: {test_fraction: 0.5}
