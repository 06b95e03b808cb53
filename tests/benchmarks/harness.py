"""Runs and measures programs for bench.py.

Every measurement is a process of its own. This one stays small, since a child's peak memory starts
at its parent's.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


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
    clock: str

    def once(self) -> "Bench":
        return replace(self, repeats=1)

    def alone(self) -> "Bench":
        return replace(self, threads=1, repeats=1)

    def spawn(self, *command: object) -> tuple[str, float, int]:
        """A command's output, time and peak memory."""
        pools = ("OMP", "OPENBLAS", "MKL", "NUMBA")
        environment = os.environ | {f"{pool}_NUM_THREADS": str(self.threads) for pool in pools}
        if self.clock == "processor":
            environment["OMP_WAIT_POLICY"] = "passive"  # Or waiting would count as work.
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
        times = {"wall": time.perf_counter() - start, "processor": usage.ru_utime + usage.ru_stime}
        return output, times[self.clock], usage.ru_maxrss * 1024

    def synthetic(self, *shape: object, script: str = "synthetic.py") -> Path:
        return Path(self.spawn(sys.executable, "-B", HERE / script, self.work, *shape)[0].strip())

    def planted(self, *shape: object) -> Path:
        return self.synthetic(*shape, script="planted.py")

    def describe(self, name: str, **keys: object) -> Path:
        """A spec or a data set file, in JSON, which is YAML too."""
        file = self.scratch / f"{name}.yaml"
        file.write_text(json.dumps({"hgl": 1, **keys}, default=str))
        return file

    def mulan(self, stem: str) -> Path:
        files = {"train": "-train.arff", "test": "-test.arff", "labels": ".xml"}
        return self.describe("mulan", **{key: public(stem + end) for key, end in files.items()})

    def stage(self, program: list[object], data: Path) -> Measured:
        """By the program's own timing if it gives one on our clock, and else as a whole."""
        picks = self.scratch / "picks"
        output, seconds, peak = self.spawn(*program, data, self.threads, self.repeats, picks)
        figures = json.loads(output.splitlines()[-1])
        return Measured(figures.get(self.clock, seconds), peak, figures)

    def driver(self) -> Path:
        return self.build / "tests/benchmarks/hgl_benchmark"

    def ours(self, stage: str, data: Path) -> Measured:
        return self.stage([self.driver(), stage], data)

    def peer(self, name: str, data: Path) -> Measured:
        return self.stage([sys.executable, "-B", HERE / "peers.py", name], data)

    def recall(self, data: Path) -> float:
        """Of the latest search."""
        return float(self.peer("recall", data).figures["recall"])

    def command(self, *words: object) -> Measured:
        """The median run of the program."""
        command = [self.build / "bin/hgl", *words, "--threads", self.threads, "--quiet"]
        return median([Measured(*self.spawn(*command)[1:], {}) for _ in range(self.repeats)])

    def run(self, data: Path, *changes: str, spec: object = "l2f", top: int = 0) -> Measured:
        """The median `hgl run`."""
        out = self.scratch / "out"
        command = [self.build / "bin/hgl", "run", spec, "--data", data, "--out", out, "--quiet"]
        command += ["--threads", self.threads, *(["--top", top] if top else [])]
        command += [word for change in changes for word in ("--set", change)]
        runs = []
        for _ in range(self.repeats):
            _, seconds, peak = self.spawn(*command)
            runs.append(Measured(seconds, peak, json.loads((out / "report.json").read_text())))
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
    ratio = f"{measured.seconds / against.seconds:.2f}x" if against else ""
    memory = f"{measured.peak_bytes / 1e6:.0f} MB"
    print(f"  {title:<28}{measured.seconds:7.2f} s{ratio:>8}{memory:>10}  {detail}", flush=True)


def judge(target: str, met: bool) -> None:
    print(f"  target: {target}: {'met' if met else 'MISSED'}")


def stages(run: Measured) -> str:
    """On the wall clock, as the run's report gives them."""
    named = dict(run.figures["seconds"])
    named["other"] = 2 * named["total"] - sum(named.values())
    del named["total"]
    return ", ".join(f"{name} {time:.2f}" for name, time in named.items() if time >= 0.005)
