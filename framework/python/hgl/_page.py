"""Reports, as a notebook shows them."""

import html
from dataclasses import dataclass
from pathlib import Path

from ._work import Folder


def framed(page: str, title: str) -> str:
    """In a frame, the report's styles and the notebook's leave each other alone."""
    style = "width: 100%; height: 48em; border: 0; resize: vertical"
    return f'<iframe title="{title}" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@dataclass(frozen=True, repr=False)
class Report:
    """What `hgl run` writes to report.html. A notebook shows it."""

    html: str

    def save(self, path: Folder) -> None:
        """Writes the page to a new file."""
        with Path(path).open("x", encoding="utf-8") as file:
            file.write(self.html)

    def __repr__(self) -> str:
        return "<hgl.Report: show it in a notebook, or save() it>"

    def _repr_html_(self) -> str:
        return framed(self.html, "Report")
