"""`grask doctor`."""

from __future__ import annotations

import json
from argparse import ArgumentParser

from grask_core.setup.check import Status
from grask_core.setup.checks import run_checks
from grask_core.text import one_line

# The JSON keeps these older names.
_SHOWN_AS = {"fail": "FAIL", "note": "info", "captures": "jobs", "hold": "stopped"}


def doctor(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--json", action="store_true", help="print the checks as one JSON object")
    args = parser.parse_args(argv)
    checks = run_checks()
    healthy = all(check.status != Status.FAIL for check in checks)
    if args.json:
        print(json.dumps({"ok": healthy, "checks": [check._asdict() for check in checks]}))
    else:
        width = max(len(check.name) for check in checks)
        for name, status, detail, fix in checks:
            label, name = (_SHOWN_AS.get(word, word) for word in (str(status), name))
            print(f"{label:<5} {name:<{width}}  {one_line(detail)}")
            if fix:
                lead = "Fix: " if status == Status.FAIL else ""
                print(f"{'':<5} {'':<{width}}  {lead}{one_line(fix)}")
    return 0 if healthy else 1
