# The quadratic form, learned hyperedge weights and total variation, in the `hypergraph` spec.
# The data is in folders under --data-dir; docs/weights.md says where it comes from.
hgl: 1
title: Penalties on hyperedges
datasets:
  mushroom:
    class: {file: mushroom/classes.txt}
    hyperedges: {attributes: mushroom/hyperedges.txt}
    split: {per_class: 100}
  Cora co-authorship:
    data: cora-coauthorship/features.svm
    task: multiclass
    views: {words: {transform: [tfidf, l2]}}
    hyperedges: {authors: cora-coauthorship/hyperedges.txt}
    split: {per_class: 20}
  high school:
    class: {file: benson/node-labels-contact-high-school-classes.txt}
    hyperedges: {contacts: {file: benson/hyperedges-contact-high-school-classes.txt, nodes: from_1}}
    split: {per_class: 4}
repeats: 5
methods:
  quadratic: hypergraph
  learned weights: {extends: hypergraph, method: {learn_weights: [hyperedges]}}
  total variation 1:
    extends: hypergraph
    method: {solver: primal_dual, terms: {groups: {penalty: {type: total_variation, p: 1}}}}
  total variation 2:
    extends: hypergraph
    method: {solver: primal_dual, terms: {groups: {penalty: {type: total_variation, p: 2}}}}
tune:
  folds: 3
  grid:
    method.terms.groups.weight: {powers_of_10: [-4, 1]}
