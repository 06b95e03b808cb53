hgl: 1
method:
  type: blend
  each_view:
    kernel: {type: kernel_ridge, width: auto, ridge: auto, abstain: true}
  members:
    forest: forest
    paper: {type: l2f, k: 5}
decision: tuned
