# 2,708 papers on seven topics, their words, and a hyperedge for those that share an author (Sen
# et al. 2008; Yadati et al. 2019). They are published as pickles, in malllabiisc/HyperGCN on GitHub,
# so download.sh does not fetch them. docs/comparison.md says how to lay them out.
hgl: 1
name: Cora authors
data: cora-coauthorship/features.svm
task: multiclass
hyperedges: {groups: cora-coauthorship/hyperedges.txt}
split: {test_fraction: 0.5}
