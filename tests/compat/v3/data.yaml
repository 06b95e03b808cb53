# Synthetic patients.
hgl: 1
name: patients
data: patients.csv
id: patient
labels: {last: 5}
views:
  long_term: {columns: [a1c, bmi, years_diagnosed, hdl], transform: [standardize]}
  short_term: {columns: ["*_glucose", c_peptide, triglycerides], transform: [minmax]}
hyperedges:
  clinics: {column: clinic}
split: {train: train.txt}
