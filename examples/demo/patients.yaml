# Synthetic diabetes patients, made by generate.py. No real person is behind any row.
hgl: 1
name: synthetic patients
data: patients.csv
id: patient
labels: [insulin, metformin, sulphonylurea, pioglitazone_15mg, pioglitazone_30mg]
views:
  long_term:
    columns: [a1c, bmi, years_diagnosed, hdl]
    transform: [standardize]
  short_term:
    columns: [fasting_glucose, post_meal_glucose, c_peptide, triglycerides]
    transform: [standardize]
split: {test_fraction: 0.5}
