hgl: 1
plugins: [l2f, bcd]
method: {type: l2f, alpha: 0.0625, gamma: 8, solver: {type: bcd, tolerance: 1e-9}}
decision: {type: threshold, value: 0, at_least: 1}
