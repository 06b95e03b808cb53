"""Times one peer, in a process of its own, and prints the figures as JSON.

    peers.py PEER DATA THREADS REPEATS PICKS

Imports, warm-up and reading are not timed. A search writes its picks to PICKS, as the driver does.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from synthetic import FEW_LABELS, labelled_rows

K = 10
Array: TypeAlias = NDArray[Any]
Figures = dict[str, float]


@dataclass(frozen=True)
class Job:
    data: Path
    threads: int
    repeats: int
    picks: Path

    def load(self, name: str) -> Any:
        return np.load(self.data.parent / f"{name}.npy")

    def read_picks(self) -> Array:
        return np.fromfile(self.picks, dtype=np.uint32).reshape(-1, K)

    def timed(self, work: Callable[[], Any]) -> tuple[Figures, Any]:
        """The median times on both clocks, and the last result."""
        wall, processor = [], []
        for _ in range(self.repeats):
            start = time.perf_counter(), time.process_time()
            result = work()
            wall.append(time.perf_counter() - start[0])
            processor.append(time.process_time() - start[1])
        return {"wall": statistics.median(wall), "processor": statistics.median(processor)}, result

    def timed_search(self, search: Callable[[], Any]) -> Figures:
        """For a search that returns more than K picks a row, the row itself perhaps among them."""
        times, found = self.timed(search)
        own_last = np.argsort(found == np.arange(len(found))[:, None], axis=1, kind="stable")
        np.take_along_axis(found, own_last[:, :K], axis=1).astype(np.uint32).tofile(self.picks)
        return times


def read_sparse_arff(description: Path, parts: tuple[str, ...]) -> tuple[Any, Any]:
    """The features and labels, which come last, of Mulan tables that a data set file names."""
    named = json.loads(description.read_text())
    labels = Path(named["labels"]).read_text().count("<label ")
    rows: list[list[list[str]]] = []
    for part in parts:
        lines = Path(named[part]).read_text().splitlines()
        columns = sum(line.lower().startswith("@attribute") for line in lines)
        rows += [
            [cell.split() for cell in line.strip("{} ").split(",") if cell]
            for line in lines
            if line.startswith("{")
        ]
    cells = np.array([(i, int(j), float(value)) for i, row in enumerate(rows) for j, value in row])
    places = cells[:, :2].T.astype(np.int32)
    table = import_module("scipy.sparse").csr_matrix((cells[:, 2], places), (len(rows), columns))
    return table[:, :-labels], table[:, -labels:]


def load_features(job: Job) -> Any:
    if job.data.stem == "mulan":
        return read_sparse_arff(job.data, ("train", "test"))[0]
    if job.data.stem == "text":
        return import_module("scipy.io").loadmat(job.data.with_suffix(".mat"))["words"].tocsr()
    return job.load("view0")


def scikit_learn(job: Job) -> Figures:
    x = load_features(job)
    neighbours = import_module("sklearn.neighbors")
    search = neighbours.NearestNeighbors(n_neighbors=K + 1, algorithm="brute", n_jobs=job.threads)
    return job.timed_search(lambda: search.fit(x).kneighbors(x, return_distance=False))


def faiss_search(job: Job, make_index: Callable[[Any, int], Any]) -> Figures:
    faiss = import_module("faiss")
    faiss.omp_set_num_threads(job.threads)
    x = job.load("view0").astype(np.float32)

    def search() -> Any:
        index = make_index(faiss, x.shape[1])
        index.add(x)
        return index.search(x, K + 1)[1]

    return job.timed_search(search)


def faiss_flat(job: Job) -> Figures:
    return faiss_search(job, lambda faiss, dimensions: faiss.IndexFlatL2(dimensions))


def faiss_hnsw(job: Job) -> Figures:
    def make_index(faiss: Any, dimensions: int) -> Any:
        # Lighter than its defaults, which spend time on more recall than the race asks for.
        index = faiss.IndexHNSWFlat(dimensions, 12)
        index.hnsw.efConstruction = 28
        return index

    return faiss_search(job, make_index)


def pynndescent(job: Job) -> Figures:
    descent = import_module("pynndescent").NNDescent
    x = load_features(job).astype(np.float32)

    def search(rows: Array) -> Any:
        index = descent(rows, n_neighbors=K + 1, n_jobs=job.threads, random_state=0)
        return index.neighbor_graph[0]

    search(x[:5000])  # compiles its kernels
    return job.timed_search(lambda: search(x))


def recall(job: Job) -> Figures:
    """The share of picks that are as near as a true neighbour, on 1,000 rows."""
    x = load_features(job)
    dense = isinstance(x, np.ndarray)
    picks = job.read_picks()
    norms = np.asarray((x * x if dense else x.multiply(x)).sum(axis=1)).ravel()
    sample = np.random.default_rng(3).choice(len(norms), size=1000, replace=False)
    right = 0
    for rows in sample.reshape(-1, 50):
        queries = x[rows] if dense else x[rows].toarray()
        squared = norms[rows, None] + norms - 2 * (x @ queries.T).T
        radius = np.partition(squared, K, axis=1)[:, K : K + 1]
        right += (np.take_along_axis(squared, picks[rows], axis=1) <= radius + 1e-9).sum()
    return {"recall": float(right / (K * len(sample)))}


def label_spreading(job: Job) -> Figures:
    spreading = import_module("sklearn.semi_supervised").LabelSpreading
    x, classes = job.load("view0"), job.load("labels")
    known = labelled_rows(len(x))
    given = np.where(np.arange(len(x)) < known, classes, -1)
    model = spreading(kernel="knn", n_neighbors=K, n_jobs=job.threads)
    times, found = job.timed(lambda: model.fit(x, given).transduction_)
    return times | {"accuracy": float(np.mean(found[known:] == classes[known:]))}


def gaussian_graph(x: Array, picks: Array) -> Any:
    sparse = import_module("scipy.sparse")
    distances = np.stack([np.linalg.norm(x - x[column], axis=1) for column in picks.T], axis=1)
    weights = np.exp(-0.5 * (distances / distances.mean()) ** 2)
    starts = np.arange(0, picks.size + 1, picks.shape[1])
    picked = sparse.csr_matrix((weights.ravel(), picks.ravel(), starts), (len(x), len(x)))
    return picked.maximum(picked.T)


def normalized_affinity(x: Array, picks: Array) -> Any:
    """D^-½ W D^-½ for the Gaussian graph of these picks."""
    affinity = gaussian_graph(x, picks)
    degrees = np.asarray(affinity.sum(axis=1)).ravel()
    scale = import_module("scipy.sparse").diags(1 / np.sqrt(degrees))
    return (scale @ affinity @ scale).tocsr()


def batched_cg(affinities: list[Any], shifts: Array, rhs: Array) -> tuple[Array, int]:
    """hgl's `cg` for L²F at β = 1, on views × rows × labels, to a residual of 1e-6."""
    views, coupling = len(affinities), 2.0
    diagonal = 1 + shifts + coupling * views

    def apply(p: Array) -> Any:
        product = diagonal * p
        product -= coupling * p.sum(axis=0)
        for view, affinity in enumerate(affinities):
            product[view] -= affinity @ p[view]
        return product

    def precondition(r: Array) -> Any:
        z = r + coupling / (1 + shifts) * r.sum(axis=0)
        z /= diagonal
        return z

    def dots(a: Array, b: Array) -> Any:
        return np.einsum("vnl,vnl->l", a, b)

    r = np.stack([rhs] * views)
    x, p = np.zeros_like(r), precondition(r)
    rz, goal, iterations = dots(r, p), 1e-12 * np.vdot(r, r), 0
    while True:
        q = apply(p)
        step = rz / dots(p, q)
        x += step * p
        q *= step
        r -= q
        iterations += 1
        if np.vdot(r, r) <= goal:
            return x, iterations
        z = precondition(r)
        rz, before = dots(r, z), rz
        p *= rz / before
        p += z


def scipy_cg(job: Job) -> Figures:
    """L²F at α = β = γ = 1 on the graphs of hgl's own picks. Only the solve is timed."""
    targets = 2.0 * job.load("labels") - 1
    known = labelled_rows(len(targets))
    targets[known:] = 0
    picks = job.read_picks().reshape(-1, len(targets), K)
    affinities = [normalized_affinity(job.load(f"view{v}"), p) for v, p in enumerate(picks)]
    labels = targets[:known].T
    label_picks = np.argsort(-labels @ labels.T, axis=1, kind="stable")[:, 1:4]
    label_term = 2 * (np.eye(len(labels)) - normalized_affinity(labels, label_picks).toarray())

    def solve() -> tuple[Array, int]:
        values, vectors = np.linalg.eigh(label_term)
        rotated, iterations = batched_cg(affinities, values + 1, targets @ vectors)
        return rotated @ vectors.T, iterations

    times, (scores, iterations) = job.timed(solve)
    at_minimum = float(np.sum(targets * (targets - scores)))
    return times | {"iterations": iterations, "objective": at_minimum}


def graph_learning(job: Job, model: str, **settings: str) -> Figures:
    """On the graph of hgl's own picks. Only its iteration is timed, to a residual of 1e-6."""
    library = import_module("graphlearning")
    iterate, figures = library.utils.conjgrad, {}

    def timed(matrix: Any, rhs: Array, **_: float) -> Any:
        times, x = job.timed(lambda: iterate(matrix, rhs, tol=1e-6 * np.linalg.norm(rhs)))
        figures.update(times)
        return x

    setattr(library.utils, "conjgrad", timed)
    graph = gaussian_graph(job.load("view0"), job.read_picks())
    method = getattr(library.ssl, model)(graph, **settings)
    scores = method.fit(np.arange(FEW_LABELS), job.load("ten")[:FEW_LABELS])
    return figures | {"energy": float(np.sum(scores * (library.graph(graph).laplacian() @ scores)))}


def harmonic(job: Job) -> Figures:
    return graph_learning(job, "laplace")


def poisson(job: Job) -> Figures:
    return graph_learning(job, "poisson", solver="conjugate_gradient")


def omikuji(job: Job) -> Figures:
    """Label trees with the default settings, on TF-IDF rows. It reads its own training file."""
    library = import_module("omikuji")
    (x, y), (fresh, truth) = (read_sparse_arff(job.data, (part,)) for part in ("train", "test"))
    weigh = import_module("sklearn.feature_extraction.text").TfidfTransformer().fit(x).transform
    file = job.picks.with_name("omikuji.txt")
    with file.open("w") as lines:
        print(*x.shape, y.shape[1], file=lines)
        for row, labels in zip(weigh(x), y):
            cells = (f"{j}:{value:.6f}" for j, value in zip(row.indices, row.data))
            print(",".join(map(str, labels.indices)), *cells, file=lines)
    queries = [list(zip(row.indices.tolist(), row.data.tolist())) for row in weigh(fresh)]

    def rank() -> Array:
        model = library.Model.train_on_data(str(file), n_threads=job.threads)
        return np.array([[label for label, _ in model.predict(row, top_k=5)] for row in queries])

    times, best = job.timed(rank)
    hits = np.take_along_axis(truth.toarray(), best, axis=1)[truth.getnnz(axis=1) > 0]
    return times | {f"precision_at_{k}": float(hits[:, :k].mean()) for k in (1, 3, 5)}


def lightgbm(job: Job) -> Figures:
    """With its default settings, on the first four fifths of the rows. It then scores them all."""
    model = import_module("lightgbm").LGBMClassifier(n_jobs=job.threads, verbose=-1)
    x, classes = job.load("view0"), job.load("labels")
    known = 4 * len(x) // 5
    times, chances = job.timed(lambda: model.fit(x[:known], classes[:known]).predict_proba(x))
    right = np.take_along_axis(chances, classes[:, None].astype(int), axis=1)[known:]
    return times | {"log_loss": float(-np.log(right).mean())}


def pandas(job: Job) -> Figures:
    """Only reads the table, which hgl also turns, joins and types."""
    read = import_module("pandas").read_csv
    return job.timed(lambda: read(job.data.with_name("expression.tsv"), sep="\t", index_col=0))[0]


SEARCHES = [scikit_learn, faiss_flat, faiss_hnsw, pynndescent]
LEARNERS = [label_spreading, scipy_cg, harmonic, poisson, omikuji, lightgbm]
PEERS = [*SEARCHES, *LEARNERS, recall, pandas]


def main(peer: str, data: str, threads: str, repeats: str, picks: str) -> None:
    job = Job(Path(data), int(threads), int(repeats), Path(picks))
    print(json.dumps({run.__name__: run for run in PEERS}[peer](job)))


if __name__ == "__main__":
    main(*sys.argv[1:])
