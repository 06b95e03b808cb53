# L²F with one more term, whose edges come from the plugin.
hgl: 1
extends: l2f
plugins: [l2f, bcd, sequence]
method:
  terms:
    time: {weight: 0.1, edges: [{type: sequence, reach: 3}]}
