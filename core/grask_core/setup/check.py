"""One finding of `grask doctor`."""

from __future__ import annotations

from typing import NamedTuple

from grask_core.states import State

# The fix for an error whose own message says what to do.
RUN_AGAIN = "Put that right, and run `grask doctor` again."


class Status(State):
    OK = "ok"
    NOTE = "note"
    FAIL = "fail"


class Check(NamedTuple):
    """A failure always has a `fix`."""

    name: str
    status: Status
    detail: str
    fix: str = ""
