hgl: 1
extends: eq19.yaml
method: {type: eq20, loss: logistic, ridge: 0.01, solver: {tolerance: 1e-9}}
