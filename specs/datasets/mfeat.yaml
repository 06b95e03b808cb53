# 2,000 handwritten digits in six views (van Breukelen et al. 1998).
# download.sh, beside this file, fetches the data.
hgl: 1
name: mfeat
class: {file: mfeat/mfeat-mor.csv, column: {last: 1}}
views:
  fac: {file: mfeat/mfeat-fac.csv, columns: {first: 216}, transform: [standardize]}
  fou: {file: mfeat/mfeat-fou.csv, columns: {first: 76}, transform: [standardize]}
  kar: {file: mfeat/mfeat-kar.csv, columns: {first: 64}, transform: [standardize]}
  mor: {file: mfeat/mfeat-mor.csv, columns: {first: 6}, transform: [standardize]}
  pix: {file: mfeat/mfeat-pix.csv, columns: {first: 240}, transform: [standardize]}
  zer: {file: mfeat/mfeat-zer.csv, columns: {first: 47}, transform: [standardize]}
split: {test_fraction: 0.9}
