# The committees and parties of 1,290 members of the US House (Stewart and Woon; Chodrow, Veldt and
# Benson 2021). There are no features. download.sh, beside this file, fetches the data.
hgl: 1
name: House
class: {file: benson/node-labels-house-committees.txt}
hyperedges:
  committees: {file: benson/hyperedges-house-committees.txt, nodes: from_1}
split: {test_fraction: 0.5}
