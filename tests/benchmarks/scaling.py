"""The cases that time whole runs of the default methods, and how they grow."""

from harness import Bench, Measured, judge, show, stages


def accuracy(run: Measured) -> str:
    return f"accuracy {run.figures['metrics']['accuracy']:.3f}; {stages(run)}"


def table(bench: Bench) -> None:
    """blend beside LightGBM on a plain table, 100,000 x 30"""
    data = bench.planted("table", 100_000, 30)
    ours, theirs = bench.run(data, spec="blend"), bench.peer("lightgbm", data)
    loss = ours.figures["metrics"]["log_loss"]
    show("LightGBM", theirs, f"log loss {theirs.figures['log_loss']:.3f}")
    show("blend", ours, f"log loss {loss:.3f}; {stages(ours)}", theirs)
    judge("at LightGBM's log loss", loss <= theirs.figures["log_loss"] + 0.002)
    judge("in 4x its time", ours.seconds <= 4 * theirs.seconds)


def memberships(bench: Bench) -> None:
    """A million nodes and 10 million memberships, no features, a tenth labelled"""
    data = bench.planted("hypergraph", 1_000_000, 1_000_000, 10, 0, 10)
    plain, blend = (bench.run(data, spec=spec) for spec in ("hypergraph", "blend"))
    show("hypergraph", plain, accuracy(plain))
    show("blend", blend, accuracy(blend), plain)
    judge("hypergraph in 1.2 GB", plain.peak_bytes <= 1.2e9)
    judge("blend in 3x its time", blend.seconds <= 3 * plain.seconds)


def largest(bench: Bench) -> None:
    """hypergraph on 10 and on 100 million memberships"""
    sets = (bench.planted("hypergraph", rows, rows, 10, 0, 10) for rows in (10**6, 10**7))
    small, large = (bench.once().run(data, spec="hypergraph") for data in sets)
    show("10 million", small, accuracy(small))
    show("100 million", large, accuracy(large), small)
    judge("in 12 GB", large.peak_bytes <= 12e9)
    judge("in 13x the time", large.seconds <= 13 * small.seconds)


def products(bench: Bench) -> None:
    """blend on 89,000 nodes, 70,000 hyperedges and 100 features, half labelled, one thread"""
    data = bench.planted("hypergraph", 89_000, 70_000, 7, 100, 50)
    plain, blend = (bench.alone().run(data, spec=spec) for spec in ("hypergraph", "blend"))
    show("hypergraph", plain, accuracy(plain))
    show("blend", blend, accuracy(blend), plain)
    judge("in 20 s", blend.seconds <= 20)


def sources(bench: Bench) -> None:
    """blend on 300 rows, with 100 and 300 views, and with 50 and 200 edge sets"""
    model = bench.scratch / "model.hgl"
    for noun, shapes in (("views", ((100, 0), (300, 0))), ("edge sets", ((1, 50), (1, 200)))):
        times = []
        for shape in shapes:
            data = bench.planted("sources", *shape)
            fit = bench.command("run", "blend", "--data", data, "--save", model)
            predict = bench.command("predict", model, "--data", data, "--mismatch", "allow")
            times.append((fit, predict))
            show(f"{max(shape)} {noun}", fit, "", times[0][0])
            show("  predict", predict, "", times[0][1])
        allowed = 1.3 * max(shapes[1]) / max(shapes[0])
        judge("linear", all(b.seconds <= allowed * a.seconds for a, b in zip(*times)))


def learned(bench: Bench) -> None:
    """l2f with learn_weights: [terms, views], on 300 rows with 10 and 30 views"""
    sets = (bench.planted("sources", views, 0) for views in (10, 30))
    few, many = (bench.run(data, "method.learn_weights=[terms, views]") for data in sets)
    show("10 views", few, accuracy(few))
    show("30 views", many, accuracy(many), few)
    judge("linear", many.seconds <= 1.3 * 3 * few.seconds)


def tasks(bench: Bench) -> None:
    """Values and members, at ten times the rows and at ten times the sets"""
    sets = [bench.planted("neighbourhoods", *shape) for shape in ((8000, 1000), (80_000, 1000))]
    few, many = (bench.once().run(data, spec="blend") for data in sets)
    show("values, 8,000 rows", few, f"R² {few.figures['metrics']['r2']:.3f}")
    show("values, 80,000 rows", many, f"R² {many.figures['metrics']['r2']:.3f}", few)
    sets.append(bench.planted("neighbourhoods", 8000, 10_000))
    runs = [
        bench.command("complete", "--data", data, "--sets", data.with_name("partial.txt"))
        for data in sets
    ]
    for title, run in zip(("8,000 rows, 1,000 sets", "80,000 rows", "10,000 sets"), runs):
        show(title, run, "", runs[0])
    pairs = ((few, many), (runs[0], runs[1]), (runs[0], runs[2]))
    judge("at most 13x the time", all(b.seconds <= 13 * a.seconds for a, b in pairs))


def importance(bench: Bench) -> None:
    """blend with and without --importance, 500 x 5,000"""
    run = ("run", "blend", "--data", bench.planted("table", 625, 5000))
    plain, weighed = bench.command(*run), bench.command(*run, "--importance")
    show("a fit", plain)
    show("with --importance", weighed, "", plain)
    judge("five more fits' time", weighed.seconds <= 6 * plain.seconds)
