# Flags (Gonçalves et al. 2013), in Mulan's split.
# download.sh, beside this file, fetches the data.
hgl: 1
name: Flags
train: flags/flags-train.arff
test: flags/flags-test.arff
labels: flags/flags.xml
views:
  all: {transform: [standardize]}
