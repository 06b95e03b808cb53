# Synthetic drugs and diseases; make_tables.py writes the tables.
hgl: 1
data: treats.csv
id: drug
labels: disease*
views:
  structure: {file: structure.csv, kind: similarity}
label_views:
  symptoms: symptoms.csv
label_graphs:
  comorbid: comorbid.csv
