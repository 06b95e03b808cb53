"""Times a fit of 200,000 × 64 synthetic rows in Python and in the program, on one thread."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from hgl import Classifier, Dataset, __path__

ROWS = 200_000
spec = sys.argv[1] if len(sys.argv) > 1 else "l2f"


def megabytes(field):
    status = Path("/proc/self/status").read_text().split()
    return int(status[status.index(field + ":") + 1]) * 1024 / 1e6


def program_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


random = np.random.default_rng(0)
classes = random.integers(8, size=ROWS)
hidden = 2 * random.normal(size=(8, 8))[classes] + random.normal(size=(ROWS, 8))
X = hidden @ random.normal(size=(8, 64)) + random.normal(size=(ROWS, 64)) / 10
y = pd.Series(classes, dtype="Int64").where(np.arange(ROWS) % 10 == 0)

Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
before = megabytes("VmRSS")
Dataset(X)
print(f"taking {X.nbytes / 1e6:.0f} MB of features adds {megabytes('VmHWM') - before:.0f} MB")

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    np.save(folder / "X.npy", X)
    y.to_frame("class").to_csv(folder / "y.csv", index=False, na_rep="?")
    (folder / "d.yaml").write_text("hgl: 1\nviews: {all: {file: X.npy}}\nclass: {file: y.csv}\n")
    run = [Path(__path__[0]) / "bin" / "hgl", "run", spec, "--data", "d.yaml", "--threads", "1"]
    for _ in range(3):
        ours, theirs = time.process_time(), program_seconds()
        Classifier(spec, n_jobs=1).fit(X, y)
        ours = time.process_time() - ours
        subprocess.run(run, cwd=folder, check=True, capture_output=True)
        print(f"processor time: Python {ours:.2f} s, program {program_seconds() - theirs:.2f} s")
