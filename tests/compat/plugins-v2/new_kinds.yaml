hgl: 1
plugins: [new_kinds]
method: {type: reporting, transform: [standardize], stages: [lengths]}
calibration: squash
