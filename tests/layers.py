"""Checks what each folder includes, and what the library exports. usage: layers.py LIBRARY"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FRAMEWORK = ROOT / "framework"
PUBLIC = FRAMEWORK / "include" / "hgl"
# The tools have copies of these, and reach the rest of the library through its public headers.
HELPERS = ("support/system/", "support/text/")


def table(title: str) -> list[list[str]]:
    """The cells of a table in the architecture page, which so cannot go out of date."""
    page = (ROOT / "docs" / "architecture.md").read_text()
    lines = page[page.index(f"| {title} |") :].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


LIBRARY = [row[0] for row in table("the library")]
TOOLS = [row[0] for row in table("the tools")]
OWNERS = {
    f"{name.strip(' `')}.hpp": row[0] for row in table("the library") for name in row[2].split(",")
}


def sources(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.[ch]pp"))


def private_includes(file: Path) -> list[str]:
    return re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)


def include_faults(file: Path, folder: str) -> Iterator[str]:
    """A folder may use itself and those before it."""
    order = LIBRARY + TOOLS
    before = order[: order.index(folder) + 1]
    for header in re.findall(r"^#include <hgl/(.+)>", file.read_text(), re.MULTILINE):
        if OWNERS.get(header) not in before:
            yield f"{file.relative_to(ROOT)} may not include hgl/{header}"
    for header in private_includes(file):
        owner = header.split("/")[0]
        crosses = folder in TOOLS and owner in LIBRARY and not header.startswith(HELPERS)
        if owner not in before or crosses or file.is_relative_to(PUBLIC):
            yield f"{file.relative_to(ROOT)} may not include {header}"


def framework_faults() -> Iterator[str]:
    headers = {str(file.relative_to(PUBLIC)) for file in sources(PUBLIC)}
    for header in sorted(headers ^ OWNERS.keys()):
        yield f"hgl/{header} is not both a header and in the table of docs/architecture.md"
    for header in sorted(headers & OWNERS.keys()):
        yield from include_faults(PUBLIC / header, OWNERS[header])
    for folder in filter(sources, FRAMEWORK.iterdir()):
        if folder.name in LIBRARY + TOOLS:
            for file in sources(folder):
                yield from include_faults(file, folder.name)
        elif folder.name != "include":
            yield f"framework/{folder.name} has no place in docs/architecture.md"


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
