"""A source file's bytes as the lines that grask reads and shows."""

from __future__ import annotations

import io
import json

from grask_core import text

NOTEBOOK = ".ipynb"


def lines_of(path: str, content: bytes) -> list[str] | None:
    """None for what is not UTF-8 text, or a damaged notebook. A notebook gives its code cells."""
    try:
        source = content.decode("utf-8-sig")
        if path.lower().endswith(NOTEBOOK):
            cells = [cell for cell in json.loads(source)["cells"] if cell["cell_type"] == "code"]
            source = "\n\n".join("".join(cell["source"]).rstrip("\n") for cell in cells)
    except (ValueError, TypeError, LookupError, RecursionError):
        return None
    return None if "\0" in source else split_lines(source)


def split_lines(source: str) -> list[str]:
    """Printable lines, as an editor numbers them. `str.splitlines` also splits at form feeds."""
    lines = (line.removesuffix("\n") for line in io.StringIO(source, newline=None))
    return [text.printable_code(line).replace("\n", " ") for line in lines]


def unformatted(line: str) -> str:
    """The line without its spacing and its style of quotes, unless quotes decide its meaning."""
    squeezed = "".join(line.split())
    return squeezed if "$" in line or "#{" in line else squeezed.replace("'", '"')
