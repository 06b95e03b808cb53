# Contacts among 327 pupils in nine classes (Mastrandrea et al. 2015; Chodrow, Veldt and Benson
# 2021). There are no features. download.sh, beside this file, fetches the data.
hgl: 1
name: High school
class: {file: benson/node-labels-contact-high-school-classes.txt}
hyperedges:
  contacts: {file: benson/hyperedges-contact-high-school-classes.txt, nodes: from_1}
split: {test_fraction: 0.9}
