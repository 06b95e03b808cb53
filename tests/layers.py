"""Checks what each folder includes, and what the library exports. usage: layers.py LIBRARY"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FRAMEWORK = ROOT / "framework"
# A folder may include its own headers, the public ones, core, and those before it in its list.
LIBRARY = (
    "base exchange numerics graph component problem method plugin spec estimator explore".split()
)
TOOLS = "data run report analysis study verify reference cli python".split()


def sources(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.[ch]pp"))


def private_includes(file: Path) -> list[str]:
    return re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)


def framework_faults() -> Iterator[str]:
    allowed: dict[str, list[str]] = {"include": [], "core": ["core"]}
    for layers in (LIBRARY, TOOLS):
        allowed |= {name: ["core", *layers[: place + 1]] for place, name in enumerate(layers)}
    for folder in filter(sources, FRAMEWORK.iterdir()):
        if folder.name not in allowed:
            yield f"framework/{folder.name} has no place in the layers"
            continue
        for file in sources(folder):
            for header in private_includes(file):
                if header.split("/")[0] not in allowed[folder.name]:
                    yield f"{file.relative_to(ROOT)} may not include {header}"


def plugin_faults() -> Iterator[str]:
    """A private header belongs to one library, so that there is no second, hidden API."""
    for kind in [ROOT / "examples", *(ROOT / "plugins").iterdir()]:
        for file in sources(kind):
            for header in private_includes(file):
                if file.parent == kind or not (file.parent / header).is_file() or ".." in header:
                    yield f"{file.relative_to(ROOT)} includes {header} from outside its library"


def export_faults(library: str) -> Iterator[str]:
    public = {
        word
        for header in sources(FRAMEWORK / "include")
        for word in re.findall(r"\w+", re.sub(r"//.*", "", header.read_text()))
    }
    listing = subprocess.check_output(["nm", "-DC", "--defined-only", library], text=True)
    if "hgl::Session" not in listing:
        yield f"{library} does not export hgl::Session"
    for line in listing.splitlines():
        name = re.search(r"\bhgl::(\w+)", line)
        if name is None or name[1] not in public:
            yield f"the library exports {line.split(maxsplit=2)[-1]}, which no public header has"


if __name__ == "__main__":
    faults = [*framework_faults(), *plugin_faults(), *export_faults(sys.argv[1])]
    sys.exit("\n".join(faults) or 0)
