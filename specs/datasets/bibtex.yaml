# Bibtex (Katakis et al. 2008), in Mulan's split.
# download.sh, beside this file, fetches the data.
hgl: 1
name: Bibtex
train: bibtex/bibtex-train.arff
test: bibtex/bibtex-test.arff
labels: bibtex/bibtex.xml
views:
  words: {transform: [tfidf, l2]}
