"""A hypergraph neural network as an hgl method, in a study beside `blend`.

    python examples/hgnn/hgnn.py                  # on synthetic papers and their authors
    python examples/hgnn/hgnn.py DATA_SET.yaml    # on your own data, with one class a row

The network is that of Feng, You, Zhang, Ji and Gao (2019), Hypergraph neural networks:

    Z = softmax(Θ relu(Θ X W₁) W₂),   Θ = D^-½ C H Δ⁻¹ Cᵀ D^-½ = I − L

It is written out in NumPy, so that it needs nothing else. With PyTorch only the training changes.
"""

import sys
from typing import Any

import numpy as np
from scipy.special import softmax

import hgl


class Adam:
    """The steps of Kingma and Ba (2015), for one matrix of weights."""

    def __init__(self, weights: Any, rate: float) -> None:
        self.weights, self.rate = weights, rate
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)
        self.steps = 0

    def step(self, gradient: Any) -> None:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient**2 - self.square)
        size = np.sqrt(self.square / (1 - 0.999**self.steps)) + 1e-8
        self.weights -= self.rate * self.mean / (1 - 0.9**self.steps) / size


@hgl.method("hgnn", probabilities=True)
def hgnn(
    task: hgl.Task,
    hidden: int = 64,
    epochs: int = 200,
    rate: float = 0.01,
    decay: float = 5e-4,
    dropout: float = 0.5,
) -> Any:
    """Two layers of hypergraph convolution, trained on the labelled rows."""
    if not task.multiclass:
        raise ValueError("hgnn needs one class a row")
    laplacian = task.laplacian(operator=True)  # of the data's own edges, or else of knn

    def convolve(values: Any) -> Any:
        return values - laplacian @ values

    def start(inputs: int, outputs: int) -> Any:
        return task.random.uniform(-1, 1, (inputs, outputs)) * np.sqrt(6 / (inputs + outputs))

    X, labelled = task.X, (task.y == 1).any(axis=1)
    first, second = start(X.shape[1], hidden), start(hidden, len(task.label_names))
    optimisers = Adam(first, rate), Adam(second, rate)
    for _ in range(epochs):
        inner = convolve(X @ first)
        gates = (inner > 0) * (task.random.random(inner.shape) >= dropout) / (1 - dropout)
        inner *= gates
        # The gradient of the mean cross-entropy, layer by layer. Θ is its own transpose.
        errors = softmax(convolve(inner @ second), axis=1) - (task.y == 1)
        errors = convolve(errors * labelled[:, None] / labelled.sum())
        gradients = X.T @ convolve(errors @ second.T * gates), inner.T @ errors
        for optimiser, gradient in zip(optimisers, gradients, strict=True):
            optimiser.step(gradient + decay * optimiser.weights)
    return softmax(convolve(np.maximum(convolve(X @ first), 0) @ second), axis=1)


def synthetic_papers(count: int = 300, topics: int = 3) -> tuple[Any, Any, list[Any]]:
    """Noisy features, each paper's topic, and the papers of authors who mostly keep to one."""
    random = np.random.default_rng(0)
    y = random.integers(topics, size=count)
    X = random.normal(size=(count, 12)) + 1.2 * np.eye(topics, 12)[y]
    authors = []
    for topic in random.integers(topics, size=count // 2):
        odds = np.where(y == topic, 12, 1)
        authors.append(random.choice(count, 5, replace=False, p=odds / odds.sum()))
    return X, y, authors


def compare(data: Any, repeats: int = 3) -> hgl.StudyResult:
    methods = {"HGNN": {"method": "hgnn"}, "blend": "blend"}
    return hgl.study({"datasets": [data], "methods": methods, "repeats": repeats})


def main() -> None:
    X, y, authors = synthetic_papers()
    papers = hgl.Dataset(X, y, hyperedges=authors, split={"test_fraction": 0.8}, name="papers")
    print(compare(sys.argv[1] if len(sys.argv) > 1 else papers))


if __name__ == "__main__":
    main()
