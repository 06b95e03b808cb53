hgl: 1
data: {file: people.csv, encoding: cp1251}
header: false
id: {first: 1}
labels: {file: labels.txt, names: names.txt}
hyperedges:
  lines: {file: from_1.txt, nodes: from_1}
  hmetis: {file: groups.txt, format: hmetis}
  sets: {file: sets.gmt, absent: drop}
  pairs: {file: pairs.csv, columns: [who, club, share], nodes: ids, member_weights: false}
graphs:
  links: {file: links.txt, columns: [a, b, score], nodes: from_0, header: true}
