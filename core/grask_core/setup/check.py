"""One finding of `grask doctor`."""

from __future__ import annotations

from typing import NamedTuple


class Check(NamedTuple):
    """`status` is ok, note or fail. A failure always has a `fix`."""

    name: str
    status: str
    detail: str
    fix: str = ""
