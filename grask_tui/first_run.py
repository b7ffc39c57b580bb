"""Installing the hook from the first-run screen. Both steps are slow, so they run in a thread."""

from __future__ import annotations

from collections.abc import Iterator

from grask_core.errors import GraskError
from grask_core.setup.checks import run_checks
from grask_core.setup.install import install
from grask_core.types import Line


def install_and_check() -> Iterator[list[Line]]:
    """The report so far, after each step. A line's kind is its role on the screen."""
    try:
        report = [Line("good", "✓ Installed"), Line("quiet", "\n".join(install()))]
    except (GraskError, OSError) as error:
        yield [Line("bad", "✗ Not installed"), Line("text", str(error))]
        return
    yield report
    failures = [check for check in run_checks() if check.status == "fail"]
    yield report + [
        Line("warn", f"Still to fix: {check.detail}\n{check.fix or ''}".strip())
        for check in failures
    ]
