# Medical (Pestian et al. 2007), in Mulan's split. download.sh, beside this file, fetches the data.
# The files hold word presence rather than counts, so both views only approximate the paper's.
hgl: 1
name: Medical
train: medical/medical-train.arff
test: medical/medical-test.arff
labels: medical/medical.xml
views:
  words:
    transform: [tfidf, l2]
  topics:
    transform: [{type: plsa, topics: 100}, l2]
