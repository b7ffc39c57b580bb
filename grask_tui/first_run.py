"""Installing the hook from the first-run screen. It is slow, so it runs in a thread."""

from __future__ import annotations

from threading import Thread
from typing import Callable

from grask_core.errors import GraskError
from grask_core.setup.checks import run_checks
from grask_core.setup.install import install
from grask_core.types import Line

# Takes the report so far, and whether that is all. A line's kind is its role on the screen.
Progress = Callable[[list[Line], bool], object]


def install_and_check(tell: Progress) -> None:
    try:
        verdict, details = Line("good", "✓ Installed"), Line("quiet", "\n".join(install()))
    except (GraskError, OSError) as error:
        tell([Line("bad", "✗ Not installed"), Line("text", str(error))], True)
        return
    tell([verdict, details], False)
    # Leaving waits for the install, but not for checks that a slow `claude` can hold up.
    Thread(target=lambda: tell([verdict, *_still_failing(), details], True), daemon=True).start()


def _still_failing() -> list[Line]:
    return [
        Line("warn", f"Still to fix: {check.detail} {check.fix or ''}")
        for check in run_checks()
        if check.status == "fail"
    ]
