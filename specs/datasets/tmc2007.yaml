# tmc2007 (Srivastava and Zane-Ulman 2005) with 500 words, in Mulan's split.
# download.sh, beside this file, fetches the data.
hgl: 1
name: tmc2007
train: tmc2007/tmc2007-500-train.arff
test: tmc2007/tmc2007-500-test.arff
labels: tmc2007/tmc2007-500.xml
views:
  words: {transform: [tfidf, l2]}
