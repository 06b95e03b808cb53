# Delicious (Tsoumakas et al. 2008), in Mulan's split.
# download.sh, beside this file, fetches the data.
hgl: 1
name: Delicious
train: delicious/delicious-train.arff
test: delicious/delicious-test.arff
labels: delicious/delicious.xml
views:
  words: {transform: [tfidf, l2]}
