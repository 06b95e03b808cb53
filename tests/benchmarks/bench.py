"""Times hgl beside its peers, on the same data and threads."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import scaling
from harness import Bench, Measured, MissingData, judge, median, public, show, stages

PEER_TITLES = {
    "scikit_learn": "scikit-learn, brute force",
    "faiss_flat": "Faiss, flat",
    "faiss_hnsw": "Faiss, HNSW",
    "pynndescent": "PyNNDescent",
}
CG = "method.solver=cg"
SHIPPED_WEIGHTS = {"alpha": 0.0625, "beta": 1, "gamma": 8}
UNIT_WEIGHTS: dict[str, float] = {"alpha": 1, "beta": 1, "gamma": 1}


def race(bench: Bench, search: str, data: Path, peers: list[str], factor: float) -> None:
    ours = bench.ours(search, data)
    our_recall = bench.recall(data)
    show("hgl", ours, f"recall {our_recall:.3f}")
    times = []
    for name in peers:
        theirs = bench.peer(name, data)
        show(PEER_TITLES[name], theirs, f"recall {bench.recall(data):.3f}", ours)
        times.append(theirs.seconds)
    min_recall = 1 if search == "exact" else 0.95
    judge(
        f"{factor}x the fastest peer, at recall {min_recall}",
        min(times) >= factor * ours.seconds and our_recall >= min_recall,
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


def text(bench: Bench) -> None:
    """Approximate 10-NN graph of sparse text, 30,000 and 300,000 rows"""
    runs: list[Measured] = []
    met = True
    for rows in (30_000, 300_000):
        data = bench.synthetic("text", rows)
        runs.append(bench.ours("approximate", data))
        recall = bench.recall(data)
        show(f"hgl, {rows:,} rows", runs[-1], f"recall {recall:.3f}", runs[0])
        theirs = bench.once().peer("pynndescent", data)
        show("  PyNNDescent", theirs, f"recall {bench.recall(data):.3f}", runs[-1])
        met = met and recall >= 0.9 and runs[-1].seconds < theirs.seconds
    judge("faster than PyNNDescent, at recall 0.9", met)
    judge("at most 20x the time", runs[1].seconds <= 20 * runs[0].seconds)


def solve_alone(bench: Bench, data: Path, solver: str, weights: dict[str, float]) -> Measured:
    return bench.ours(json.dumps({"type": "l2f", "solver": solver, **weights}), data)


def solve(bench: Bench) -> None:
    """L2F solve, 200,000 rows, 2 views, 32 labels, residual 1e-6"""
    data = bench.synthetic("labels", 200_000, 2)
    ours = solve_alone(bench, data, "cg", UNIT_WEIGHTS)
    bench.once().ours("picks", data)
    theirs = bench.peer("scipy_cg", data)
    summary = "{iterations} iterations, objective {objective:.1f}"
    show("hgl, cg", ours, summary.format(**ours.figures))
    show("SciPy, the same algorithm", theirs, summary.format(**theirs.figures), ours)
    agree = abs(theirs.figures["objective"] / ours.figures["objective"] - 1) < 1e-5
    judge("12x SciPy, at the same objective", agree and theirs.seconds >= 12 * ours.seconds)


def solvers(bench: Bench) -> None:
    """bcd beside cg, 30,000 rows, 2 views, 32 labels, residual 1e-6"""
    data = bench.synthetic("labels", 30_000, 2)
    for title, weights in (("shipped weights", SHIPPED_WEIGHTS), ("weights of 1", UNIT_WEIGHTS)):
        cg = solve_alone(bench, data, "cg", weights)
        show(f"cg, {title}", cg, f"{cg.figures['iterations']} iterations")
        bcd = solve_alone(bench, data, "bcd", weights)
        show(f"bcd, {title}", bcd, f"{bcd.figures['iterations']} sweeps", cg)
        judge("bcd within 8x", bcd.seconds <= 8 * cg.seconds)


def few(bench: Bench) -> None:
    """harmonic and poisson, 70,000 rows, 10 classes, 100 labelled, residual 1e-6"""
    data = bench.synthetic("few", 70_000)
    bench.once().ours("picks", data)
    terms = {"graph": {"edges": "knn", "laplacian": "unnormalized"}}
    for name, settings in (
        ("harmonic", {"targets": "indicators", "loss": "exact"}),
        ("poisson", {"targets": "sources"}),
    ):
        ours = bench.ours(json.dumps({"type": "composed", "terms": terms, **settings}), data)
        theirs = bench.peer(name, data)
        # At Poisson's minimum, the objective is minus the energy.
        energy = abs(ours.figures["objective"])
        show(f"hgl, {name}", ours, f"{ours.figures['iterations']} iterations, energy {energy:.3f}")
        show("GraphLearning", theirs, f"energy {theirs.figures['energy']:.3f}", ours)
        agree = abs(theirs.figures["energy"] / energy - 1) < 1e-5
        judge("5x GraphLearning, at the same energy", agree and theirs.seconds >= 5 * ours.seconds)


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
    pairs = [(bench.run(few, CG), bench.once().run(many, CG)) for _ in range(bench.repeats)]
    small, large = (median(list(runs)) for runs in zip(*pairs))
    show("100,000 rows", small, stages(small))
    show("1,000,000 rows", large, stages(large), small)
    print("  pair by pair: " + ", ".join(f"{b.seconds / a.seconds:.1f}x" for a, b in pairs))
    judge("at most 13x the time", large.seconds <= 13 * small.seconds)
    judge("at most 2.2 GB", large.peak_bytes <= 2.2e9)


def blend(bench: Bench) -> None:
    """Whole run of blend, 2 views x 64, 32 labels"""
    runs: list[Measured] = []
    for rows in (30_000, 300_000, 1_000_000):
        runs.append(bench.once().run(bench.synthetic("labels", rows, 2), spec="blend"))
        show(f"{rows:,} rows", runs[-1], f"F1 {runs[-1].figures['metrics']['f1']:.3f}", runs[0])
    judge("at most 15x for ten times the rows", runs[1].seconds <= 15 * runs[0].seconds)
    judge("the million in 5 minutes and 8 GB", runs[2].seconds <= 300 and runs[2].peak_bytes <= 8e9)


def labels(bench: Bench) -> None:
    """Whole run of l2f, 1,000 rows, 1,000 and 10,000 labels"""
    few, many = (bench.synthetic("tags", 1000, count) for count in (1000, 10_000))
    for solver in ("bcd", "cg"):
        small, large = (bench.run(data, f"method.solver={solver}") for data in (few, many))
        show(f"{solver}, 1,000 labels", small, stages(small))
        show(f"{solver}, 10,000 labels", large, stages(large), small)
        judge("at most 15x the time", large.seconds <= 15 * small.seconds)


def mathoverflow(bench: Bench) -> None:
    """hypergraph on MathOverflow, 73,851 rows, over 1,400 tags"""
    tags = public("benson/orig-node-labels-mathoverflow-answers.txt").read_text()
    rows = tags.replace(",", ";").split()
    table = bench.scratch / "tags.csv"
    table.write_text("id,tags\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows)))
    # The table's ids count from 0, and the file's nodes from 1.
    lines = public("benson/hyperedges-mathoverflow-answers.txt").read_text().split()
    answers = bench.scratch / "answers.txt"
    answers.write_text("\n".join(" ".join(str(int(n) - 1) for n in e.split(",")) for e in lines))
    data = bench.describe(
        "mathoverflow",
        data=table,
        id="id",
        labels="tags",
        hyperedges={"answers": answers},
        split={"test_fraction": 0.5},
    )
    ours = bench.once().run(data, spec="hypergraph", top=5)
    show("hgl, --top 5", ours, f"one-error {ours.figures['metrics']['one_error']:.4f}")
    judge("at most 1 GB", ours.peak_bytes <= 1e9)


def extreme(bench: Bench) -> None:
    """blend beside Omikuji on Bibtex (159 labels) and Delicious (983)"""
    precisions = "P@1 {precision_at_1:.3f}, P@3 {precision_at_3:.3f}, P@5 {precision_at_5:.3f}"
    for name in ("bibtex", "delicious"):
        data = bench.mulan(f"{name}/{name}")
        ours, theirs = bench.once().run(data, spec="blend"), bench.once().peer("omikuji", data)
        metrics = ours.figures["metrics"]
        show(f"blend, {name}", ours, f"{precisions.format(**metrics)}, F1 {metrics['f1']:.3f}")
        show("  Omikuji", theirs, precisions.format(**theirs.figures), ours)
        is_ahead = metrics["precision_at_1"] > theirs.figures["precision_at_1"]
        judge("more precise, in 2.5x its time", is_ahead and ours.seconds <= 2.5 * theirs.seconds)
    fits = ours.seconds <= 60 and ours.peak_bytes <= 2e9
    judge("Delicious in 60 s and 2 GB, at F1 0.39", fits and metrics["f1"] >= 0.39)


def genes(bench: Bench) -> None:
    """Loading 20,000 genes x 1,000 samples, joined to a clinical table"""
    data = bench.synthetic("genes", 20_000, 1000)
    ours, theirs = bench.ours("load", data), bench.peer("pandas", data)
    show("hgl", ours, "{features} features".format(**ours.figures))
    show("pandas.read_csv", theirs, "", ours)
    judge("no slower than pandas", ours.seconds <= theirs.seconds)


def estimate(bench: Bench) -> None:
    """The memory that inspect expects of auto, 1,000 rows, 1,000 labels"""
    data = bench.synthetic("tags", 1000, 1000)
    out = bench.scratch / "inspection"
    options = ["--spec", "auto", "--data", data, "--threads", bench.threads, "--out", out]
    bench.spawn(bench.build / "bin/hgl", "inspect", *options)
    expected = json.loads((out / "inspect.json").read_text())["memory_bytes"]
    run = bench.once().run(data, spec="auto")
    show("hgl run auto", run, f"expected {expected / 1e6:.0f} MB")
    judge("within 2x", 0.5 <= expected / run.peak_bytes <= 2)


def with_each_solver(bench: Bench, data: Path, *changes: str, spec: object = "l2f") -> None:
    for solver in ("cg", "bcd"):
        run = bench.run(data, f"method.solver={solver}", *changes, spec=spec)
        show(solver, run, stages(run))


def delicious(bench: Bench) -> None:
    """Whole run on Delicious, 983 labels"""
    with_each_solver(bench, bench.mulan("delicious/delicious"))


def hyperedge_spec(bench: Bench) -> Path:
    terms = {"groups": {"weight": 10, "edges": ["hyperedges"]}}
    return bench.describe("hyperedges", method={"type": "composed", "terms": terms})


def dblp(bench: Bench) -> None:
    """Whole run on DBLP, hyperedges only"""
    with_each_solver(bench, public("dblp/dblp.yaml"), spec=hyperedge_spec(bench))


def forum(bench: Bench) -> None:
    """Whole run on synthetic posts, 10,521 x 9,064 sparse, with a view of 100 topics"""
    with_each_solver(bench, bench.synthetic("forum"))


CASES: dict[str, Callable[[Bench], None]] = {
    case.__name__: case
    for group in (
        (exact, approximate, sparse, text, solve, solvers, few, whole, million, blend),
        (labels, mathoverflow, extreme, genes, estimate, delicious, dblp, forum),
        (scaling.table, scaling.memberships, scaling.largest, scaling.products),
        (scaling.sources, scaling.learned, scaling.tasks, scaling.importance),
    )
    for case in group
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
    parser.add_argument(
        "--clock",
        choices=["wall", "processor"],
        default="wall",
        help="processor time, summed over threads, suits a busy machine; default: wall",
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"no case is called {unknown[0]}; known: {', '.join(CASES)}")

    options.work.mkdir(parents=True, exist_ok=True)
    print(f"{options.threads} threads, medians of {options.repeats}:", end=" ")
    print(f"{options.clock} time, ratio, peak memory")
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        folders = (options.build, options.work, Path(scratch))
        bench = Bench(*folders, options.threads, options.repeats, options.clock)
        for name in options.cases or CASES:
            print(f"\n{CASES[name].__doc__}", flush=True)
            try:
                CASES[name](bench)
            except MissingData as reason:
                print(f"  skipped: {reason}")


if __name__ == "__main__":
    main()
