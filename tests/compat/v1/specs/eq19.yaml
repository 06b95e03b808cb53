hgl: 1
method: {type: eq19, mu: 2, omega: 0.5, expansion: clique, solver: direct}
