"""`grask forget`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser

from grask_core import log
from grask_core.capture import exclusion, spool
from grask_core.errors import GraskError
from grask_core.storage import captures, erasure, turns
from grask_core.storage.database import Database, open_database
from grask_core.text import counted, well_formed

_SHORTEST_PREFIX = 4


def forget(parser: ArgumentParser, argv: list[str]) -> int:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("session", nargs="?", metavar="SESSION", help="its id, or its transcript")
    what.add_argument("--session", dest="named_session", metavar="SESSION", help="the same")
    what.add_argument("--project", metavar="PATH", help="every session that ran or edited there")
    what.add_argument("--all", action="store_true", help="every session; settings are kept")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask at a terminal")
    args = parser.parse_args(argv)
    if not (args.all or args.project or args.session or args.named_session):
        parser.error("the session or project is empty")
    with open_database() as db:
        if args.all:
            sessions, marks = erasure.session_ids(db), [turns.EVERYTHING]
        elif args.project:
            sessions, marks = _in_project(db, os.path.abspath(os.path.expanduser(args.project)))
        else:
            sessions, marks = (
                [_one_session(db, well_formed(args.session or args.named_session))],
                [],
            )
        if marks and sessions and not (args.yes or _confirmed(len(sessions))):
            print("Nothing was erased.")
            return 1
        erasure.erase(db, sessions, marks)
        spool.discard_matching(lambda session_id: args.all or session_id in sessions)
        log.erase()
        erasure.scrub(db)
    print(f"Erased {counted(len(sessions), 'session')} and the log. Catch-up will not undo this.")
    return 0


def _in_project(db: Database, path: str) -> tuple[list[str], list[str]]:
    project = exclusion.Folders([path])
    everything = erasure.session_ids(db)
    sessions = [each for each in everything if project.holding(captures.paths_of_session(db, each))]
    if not (sessions or os.path.exists(path) or turns.forgotten_at(db, [path])):
        raise GraskError(f"{path} does not exist, and no stored session ran there.")
    return sessions, [path, os.path.realpath(path)]


def _one_session(db: Database, given: str) -> str:
    name = os.path.basename(given).removesuffix(".jsonl")
    known = erasure.session_ids(db)
    if name in known or os.path.isfile(given) or turns.forgotten_at(db, [name]):
        return name
    matches = [each for each in known if len(name) >= _SHORTEST_PREFIX and each.startswith(name)]
    if len(matches) > 1:
        raise GraskError(f"{len(matches)} sessions start with {name}. Give more of the id.")
    if not matches:
        hint = (
            "Use --project for a folder." if os.path.isdir(given) else "`grask history` shows ids."
        )
        raise GraskError(f"There is no session {given}. {hint}")
    return matches[0]


def _confirmed(count: int) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print(f"Erase {counted(count, 'session')}, with every question and answer? [y/N] ", end="")
    sys.stdout.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")
