"""Times hgl beside its peers, on the same data and threads, and prints medians and ratios.

Every measurement is a process of its own. This one stays small, since a child's peak memory starts
at its parent's.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
PEER_TITLES = {
    "scikit_learn": "scikit-learn, brute force",
    "faiss_flat": "Faiss, flat",
    "faiss_hnsw": "Faiss, HNSW",
    "pynndescent": "PyNNDescent",
}
CG = "method.solver=cg"
UNIT_WEIGHTS = ("method.alpha=1", "method.beta=1", "method.gamma=1")


class MissingData(Exception):
    """A case needs public data that is not at hand."""


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_bytes: int
    figures: dict[str, Any]


@dataclass(frozen=True)
class Bench:
    build: Path
    work: Path
    scratch: Path
    threads: int
    repeats: int

    def spawn(self, *command: object) -> tuple[str, float, int]:
        """A command's output, wall time and peak memory."""
        pools = ("OMP", "OPENBLAS", "MKL", "NUMBA")
        environment = os.environ | {f"{pool}_NUM_THREADS": str(self.threads) for pool in pools}
        words = [str(word) for word in command]
        start = time.perf_counter()
        log = self.scratch / "stderr"
        with (
            log.open("w") as errors,
            subprocess.Popen(
                words, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment
            ) as child,
        ):
            output = child.stdout.read() if child.stdout else ""
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"{log.read_text()}bench: failed: {' '.join(words)}")
        return output, time.perf_counter() - start, usage.ru_maxrss * 1024

    def synthetic(self, *shape: object) -> Path:
        return Path(
            self.spawn(sys.executable, "-B", HERE / "synthetic.py", self.work, *shape)[0].strip()
        )

    def mulan(self, stem: str) -> Path:
        """A data set file, in JSON, which is YAML too."""
        files = {"train": "-train.arff", "test": "-test.arff", "labels": ".xml"}
        paths = {key: str(public(stem + end)) for key, end in files.items()}
        description = self.scratch / "mulan.yaml"
        description.write_text(json.dumps({"hgl": 1, **paths}))
        return description

    def stage(self, program: list[object], data: Path, repeats: int | None) -> Measured:
        picks = self.scratch / "picks"
        output, _, peak = self.spawn(*program, data, self.threads, repeats or self.repeats, picks)
        figures = json.loads(output)
        return Measured(figures.get("seconds", 0), peak, figures)

    def ours(self, stage: str, data: Path, repeats: int | None = None) -> Measured:
        return self.stage([self.build / "tests/benchmarks/hgl_benchmark", stage], data, repeats)

    def peer(self, name: str, data: Path) -> Measured:
        return self.stage([sys.executable, "-B", HERE / "peers.py", name], data, None)

    def recall(self, data: Path) -> float:
        """Of the latest search."""
        return float(self.peer("recall", data).figures["recall"])

    def run(self, data: Path, *changes: str, spec: str = "l2f", stage: str = "") -> Measured:
        """The median `hgl run`, by the time of one stage or else of the whole process."""
        out = self.scratch / "out"
        command = [self.build / "bin/hgl", "run", spec, "--data", data, "--out", out, "--quiet"]
        options = ["--threads", self.threads, *(w for change in changes for w in ("--set", change))]
        runs = []
        for _ in range(self.repeats):
            _, seconds, peak = self.spawn(*command, *options)
            report = json.loads((out / "report.json").read_text())
            runs.append(Measured(report["seconds"][stage] if stage else seconds, peak, report))
            for file in out.iterdir():
                file.unlink()
        return median(runs)


def median(runs: list[Measured]) -> Measured:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def public(name: str) -> Path:
    path = Path(os.environ.get("HGL_DATA", "")) / name
    if not path.exists():
        raise MissingData(f"it needs {name} under $HGL_DATA")
    return path.resolve()


def show(title: str, measured: Measured, detail: str = "", against: Measured | None = None) -> None:
    ratio = f"{measured.seconds / against.seconds:.1f}x" if against else ""
    memory = f"{measured.peak_bytes / 1e6:.0f} MB"
    print(f"  {title:<28}{measured.seconds:7.2f} s{ratio:>8}{memory:>10}  {detail}", flush=True)


def judge(target: str, met: bool) -> None:
    print(f"  target: {target}: {'met' if met else 'MISSED'}")


def stages(run: Measured) -> str:
    named = {name: time for name, time in run.figures["seconds"].items() if name != "total"}
    named["other"] = run.seconds - sum(named.values())
    return ", ".join(f"{name} {time:.2f}" for name, time in named.items() if time >= 0.005)


def race(bench: Bench, search: str, data: Path, peers: list[str], factor: float) -> None:
    ours = bench.ours(search, data)
    our_recall = bench.recall(data)
    show("hgl", ours, f"recall {our_recall:.3f}")
    times = []
    for name in peers:
        theirs = bench.peer(name, data)
        show(PEER_TITLES[name], theirs, f"recall {bench.recall(data):.3f}", ours)
        times.append(theirs.seconds)
    least_recall = 1 if search == "exact" else 0.95
    judge(
        f"{factor}x the fastest peer, at recall {least_recall}",
        min(times) >= factor * ours.seconds and our_recall >= least_recall,
    )


def exact(bench: Bench) -> None:
    """Exact 10-NN graph, 30,000 x 64"""
    race(bench, "exact", bench.synthetic("classes", 30_000, 1), ["faiss_flat", "scikit_learn"], 2)


def approximate(bench: Bench) -> None:
    """Approximate 10-NN graph, 200,000 x 64"""
    data = bench.synthetic("labels", 200_000, 2)
    race(bench, "approximate", data, ["pynndescent", "faiss_hnsw"], 1.5)


def sparse(bench: Bench) -> None:
    """Exact sparse 10-NN graph on tmc2007"""
    race(bench, "exact", bench.mulan("tmc2007/tmc2007-500"), ["scikit_learn"], 3)


def solve(bench: Bench) -> None:
    """L2F solve, 200,000 rows, 2 views, 32 labels, residual 1e-6"""
    data = bench.synthetic("labels", 200_000, 2)
    ours = bench.run(data, CG, *UNIT_WEIGHTS, stage="solve")
    bench.ours("picks", data, repeats=1)
    theirs = bench.peer("scipy_cg", data)
    summary = "{iterations} iterations, objective {objective:.1f}"
    show("hgl, cg", ours, summary.format(**ours.figures["solver"]))
    show("SciPy, the same algorithm", theirs, summary.format(**theirs.figures), ours)
    agree = abs(theirs.figures["objective"] / ours.figures["solver"]["objective"] - 1) < 1e-5
    judge("10x SciPy, at the same objective", agree and theirs.seconds >= 10 * ours.seconds)


def solvers(bench: Bench) -> None:
    """bcd beside cg, 30,000 rows, 2 views, 32 labels, residual 1e-6"""
    data = bench.synthetic("labels", 30_000, 2)
    for title, weights in (("shipped weights", ()), ("weights of 1", UNIT_WEIGHTS)):
        cg = bench.run(data, CG, *weights, stage="solve")
        show(f"cg, {title}", cg, f"{cg.figures['solver']['iterations']} iterations")
        bcd = bench.run(data, *weights, stage="solve")
        show(f"bcd, {title}", bcd, f"{bcd.figures['solver']['iterations']} sweeps", cg)


def whole(bench: Bench) -> None:
    """Whole run, 30,000 x 64, 32 classes, 10% labelled"""
    data = bench.synthetic("classes", 30_000, 1)
    runs = {
        "hgl run l2f": bench.run(data),
        "  with cg": bench.run(data, CG),
        "  with cg and exact search": bench.run(data, CG, "method.search=exact"),
    }
    for title, run in runs.items():
        show(title, run, f"accuracy {run.figures['metrics']['accuracy']:.3f}; {stages(run)}")
    ours, theirs = runs["hgl run l2f"], bench.peer("label_spreading", data)
    show("LabelSpreading, fit alone", theirs, f"accuracy {theirs.figures['accuracy']:.3f}", ours)
    judge("2x LabelSpreading", theirs.seconds >= 2 * ours.seconds)


def million(bench: Bench) -> None:
    """Whole run with cg, 2 views x 64, 32 labels"""
    few, many = (bench.synthetic("labels", rows, 2) for rows in (100_000, 1_000_000))
    # In turn, since a shared machine's speed drifts over the minutes that this takes.
    once = replace(bench, repeats=1)
    pairs = [(bench.run(few, CG), once.run(many, CG)) for _ in range(bench.repeats)]
    small, large = (median(list(runs)) for runs in zip(*pairs))
    show("100,000 rows", small, stages(small))
    show("1,000,000 rows", large, stages(large), small)
    print("  pair by pair: " + ", ".join(f"{b.seconds / a.seconds:.1f}x" for a, b in pairs))
    judge("at most 15x the time", large.seconds <= 15 * small.seconds)
    judge("at most 4 GB", large.peak_bytes <= 4e9)


def bandwidth(bench: Bench) -> None:
    """The solver's sparse product, 1,000,000 rows, 16 labels"""
    product = bench.ours("product", bench.synthetic("labels", 1_000_000, 2))
    least, gathered = (
        product.figures[f"{kind}_bytes"] / product.seconds for kind in ("least", "gathered")
    )
    triad = product.figures["bandwidth"]
    print(f"  one product takes {1e3 * product.seconds:.1f} ms")
    print(
        f"  it must move {least / 1e9:.1f} GB/s: {least / triad:.0%} of a triad's {triad / 1e9:.1f}"
    )
    print(f"  it gathers {gathered / 1e9:.1f} GB/s of scores, through the caches")


def with_each_solver(bench: Bench, data: Path, *changes: str, spec: str = "l2f") -> None:
    for solver in ("cg", "bcd"):
        run = bench.run(data, f"method.solver={solver}", *changes, spec=spec)
        show(solver, run, stages(run))


def delicious(bench: Bench) -> None:
    """Whole run on Delicious, 983 labels"""
    with_each_solver(bench, bench.mulan("delicious/delicious"))


def dblp(bench: Bench) -> None:
    """Whole run on DBLP, hyperedges only"""
    spec = bench.scratch / "hyperedges.yaml"
    terms = {"groups": {"weight": 10, "edges": ["hyperedges"]}}
    spec.write_text(json.dumps({"hgl": 1, "method": {"type": "composed", "terms": terms}}))
    with_each_solver(bench, public("dblp/dblp.yaml"), spec=str(spec))


def forum(bench: Bench) -> None:
    """Whole run on synthetic posts, 10,521 x 9,064 sparse, with a view of 100 topics"""
    with_each_solver(bench, bench.synthetic("forum"))


CASES: dict[str, Callable[[Bench], None]] = {
    case.__name__: case
    for case in (
        exact,
        approximate,
        sparse,
        solve,
        solvers,
        whole,
        million,
        bandwidth,
        delicious,
        dblp,
        forum,
    )
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="cases:\n"
        + "\n".join(f"  {name:<13}{case.__doc__}" for name, case in CASES.items()),
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--threads", type=positive, default=2, help="default: 2")
    parser.add_argument("--repeats", type=positive, default=3, help="default: 3")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"no case is called {unknown[0]}; known: {', '.join(CASES)}")

    options.work.mkdir(parents=True, exist_ok=True)
    print(f"{options.threads} threads, medians of {options.repeats}: time, ratio, peak memory")
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        bench = Bench(options.build, options.work, Path(scratch), options.threads, options.repeats)
        for name in options.cases or CASES:
            print(f"\n{CASES[name].__doc__}", flush=True)
            try:
                CASES[name](bench)
            except MissingData as reason:
                print(f"  skipped: {reason}")


if __name__ == "__main__":
    main()
