# Synthetic visits, described with every key that release 2 added for tables.
hgl: 1
data: visits.csv
id: visit
group: patient
split: {by: day, from: 2025-12-01}
labels: drugs
unknown: [pending]
types:
  ward: category
  day: {type: date, order: dmy}
  crp: number
  smoker: flag
  dx: {type: list, separator: "+"}
  note: text
  "rem*": ignore
  drugs: {type: list, separator: "#"}
views:
  person: {columns: [ward, day, crp, smoker], transform: [standardize]}
  words: {columns: [dx, note], transform: [tfidf]}
hyperedges:
  families: {column: family}
