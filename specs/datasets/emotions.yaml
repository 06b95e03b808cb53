# Emotions (Trohidis et al. 2008), in Mulan's split.
# download.sh, beside this file, fetches the data.
hgl: 1
name: Emotions
train: emotions/emotions-train.arff
test: emotions/emotions-test.arff
labels: emotions/emotions.xml
views:
  timbre: {columns: ["Mean_*", "Std_*"], transform: [standardize]}
  rhythm: {columns: ["BH*"], transform: [standardize]}
