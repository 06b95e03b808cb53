# L²F, solved by the plugin.
hgl: 1
extends: l2f
plugins: [l2f, steepest]
method:
  solver: {type: steepest, max_iterations: 5000}
