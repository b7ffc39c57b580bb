"""A source file's bytes as the lines that grask reads and shows."""

from __future__ import annotations

import json

from grask_core import text

NOTEBOOK = ".ipynb"


def lines_of(path: str, content: bytes) -> list[str] | None:
    """None for a binary file or a damaged notebook. A notebook gives only its code cells."""
    if b"\0" in content:
        return None
    source = content.decode("utf-8-sig", "replace")
    if path.lower().endswith(NOTEBOOK):
        try:
            cells = [cell for cell in json.loads(source)["cells"] if cell["cell_type"] == "code"]
            source = "\n\n".join("".join(cell["source"]).rstrip("\n") for cell in cells)
        except (ValueError, TypeError, LookupError, RecursionError):
            return None
    return split_lines(source)


def split_lines(source: str) -> list[str]:
    """Printable lines, as an editor numbers them. `str.splitlines` also splits at form feeds."""
    lines = source.replace("\r\n", "\n").removesuffix("\n").split("\n") if source else []
    return [text.printable_code(line).replace("\n", " ") for line in lines]
