"""Runs what the manual shows.  usage: check_docs.py PROGRAM

Each page gets a scratch folder that looks like the repository. In the page's order, a block whose
first line is `# file: NAME` is written there, a `sh` block is run, and a spec or a part of one is
checked, by the program and against the generated schema. One that begins `# specs/NAME` must be
that shipped spec. Links must lead somewhere.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_LINE = re.compile(r"# file: (\S+)\n")
SPEC_LINE = re.compile(r"# (specs/\S+)\n")
LINK = re.compile(r"\]\((?!\w+:)([^)#]+)[^)]*\)")


class SpecLoader(yaml.SafeLoader):
    """Reads 1e-6 as a number, as editors and YAML 1.2 do."""


SpecLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[0-9.]+[eE][-+]?[0-9]+$"), list("-+0123456789")
)


class Checker:
    def __init__(self, program: Path) -> None:
        self.environment = {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"}
        self.environment.pop("HGL_DATA", None)
        self.failures: list[str] = []
        self.checks = 0
        schema = json.loads(self.run("hgl plugins --schema", ROOT, "schema"))
        jsonschema.Draft7Validator.check_schema(schema)
        self.schema = jsonschema.Draft7Validator(schema)
        schema = json.loads(self.run("hgl plugins --schema data", ROOT, "schema"))
        self.data_schema = jsonschema.Draft7Validator(schema)

    def expect(self, holds: bool, otherwise: str) -> None:
        self.checks += 1
        if not holds:
            self.failures.append(otherwise)

    def run(self, script: str, folder: Path, place: str) -> str:
        done = subprocess.run(
            ["bash", "-euc", script],
            cwd=folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        self.expect(done.returncode == 0, f"{place}:\n{script}\n{done.stderr}")
        return done.stdout

    def fits_schema(self, text: str) -> bool:
        return bool(self.schema.is_valid(yaml.load(text, SpecLoader)))

    def check_spec(self, text: str, folder: Path, place: str) -> None:
        tree: Any = yaml.load(text, SpecLoader)
        if isinstance(tree, dict) and {"labels", "class"} & tree.keys():
            self.expect(self.data_schema.is_valid(tree), f"{place}: the schema refuses\n{text}")
        if not isinstance(tree, dict) or not {"method", "extends"} & tree.keys():
            return
        whole = text if "hgl" in tree else "hgl: 1\n" + text
        (folder / "shown.yaml").write_text(whole)
        self.run("hgl check shown.yaml --allow-code", folder, f"{place}\n{text}")
        self.expect(self.fits_schema(whole), f"{place}: the schema refuses\n{text}")

    def check_page(self, page: Path, folder: Path) -> None:
        for name in ("examples", "specs"):
            shutil.copytree(ROOT / name, folder / name)
        text = page.read_text()
        for language, body in BLOCK.findall(text):
            if named := FILE_LINE.match(body):
                (folder / named[1]).write_text(body[named.end() :])
            if shipped := SPEC_LINE.match(body):
                spec = (ROOT / shipped[1]).read_text()
                same = spec.partition("hgl: 1\n")[2] == body[shipped.end() :]
                self.expect(same, f"{page.name} does not show {shipped[1]} as it is")
            if language == "sh":
                self.run(body, folder, page.name)
            elif language == "yaml":
                self.check_spec(body, folder, page.name)
        for target in LINK.findall(BLOCK.sub("", text)):
            self.expect((page.parent / target).exists(), f"{page.name}: {target} does not exist")

    def check_generated(self) -> None:
        self.expect(
            self.run("hgl plugins --markdown", ROOT, "reference")
            == (ROOT / "docs/reference.md").read_text(),
            "docs/reference.md is out of date: hgl plugins --markdown > docs/reference.md",
        )
        for spec in (ROOT / "specs").glob("*.yaml"):
            self.expect(self.fits_schema(spec.read_text()), f"the schema refuses {spec.name}")
        for data in (ROOT / "specs/datasets").glob("*.yaml"):
            tree = yaml.load(data.read_text(), SpecLoader)
            self.expect(self.data_schema.is_valid(tree), f"the schema refuses {data.name}")
        self.expect(not self.data_schema.is_valid({"hgl": 1, "data": {"shet": 1}}), "shet passes")
        schema = json.loads(self.run("hgl plugins --schema study", ROOT, "schema"))
        studies = jsonschema.Draft7Validator(schema)
        for study in [*(ROOT / "specs/studies").glob("*.yaml"), ROOT / "examples/demo/study.yaml"]:
            tree = yaml.load(study.read_text(), SpecLoader)
            self.expect(studies.is_valid(tree), f"the schema refuses {study.name}")
        self.expect(not studies.is_valid({"hgl": 1, "vary": {"score": 2}}), "a score of 2 passes")
        for method in (
            "l2g",
            "{type: l2f, gama: 1}",
            "{type: l2f, solver: {type: cg, tolerance: 0}}",
        ):
            self.expect(
                not self.fits_schema(f"{{hgl: 1, method: {method}}}"), f"the schema takes {method}"
            )


def main() -> int:
    checker = Checker(Path(sys.argv[1]).resolve())
    checker.check_generated()
    for page in [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            checker.check_page(page, Path(folder))
    print(
        "\n\n".join(
            [*checker.failures, f"{len(checker.failures)} of {checker.checks} checks failed"]
        )
    )
    return 1 if checker.failures else 0


if __name__ == "__main__":
    sys.exit(main())
