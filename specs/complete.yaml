# What `hgl complete` uses when it is given no spec. Each member is a way in which a row can be near
# a set, and hidden hyperedges decide how far to trust each.
hgl: 1
method:
  type: set_blend
  transform: [{type: autoscale, roots: true}]
  members:
    one_step: set_walk
    two_steps: {type: set_walk, steps: 2}
    four_steps: {type: set_walk, steps: 4}
    rare_one_step: {type: set_walk, rarity: 1}
    rare_two_steps: {type: set_walk, rarity: 1, steps: 2}
    near_many: {type: set_walk, combine: count}
    near_all: {type: set_walk, combine: product}
    alike: overlap
    most_alike: {type: overlap, power: 6}
    rarely_alike: {type: overlap, likeness: cosine, power: 4}
    nearest_features: {type: resemblance, power: 3}
    features: {type: resemblance, k: 0}
    smooth_features: {type: resemblance, k: 0, stages: [{type: propagate, steps: 1, pull: 0.5,
                      terms: {given: {edges: [{type: hyperedges, optional: true}, {type: graph, optional: true}]}}}]}
    degree: degree
  start: {one_step: 0.3, two_steps: 0.3, four_steps: 0.3, nearest_features: 0.5, features: 0.5}
