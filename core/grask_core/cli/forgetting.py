"""`grask forget`."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Iterable

from grask_core import log
from grask_core.capture import exclusion, spool
from grask_core.capture.catch_up import filed_transcripts
from grask_core.errors import GraskError, StorageError
from grask_core.storage import captures, erasure, turns
from grask_core.storage.database import Database, open_database
from grask_core.text import counted, one_line
from grask_core.transcript.reader import open_transcript, session_id_of

_SHORTEST_PREFIX = 4

# The path of each session's transcript, by its id.
Sessions = dict[str, str]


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
            sessions, marks, again = _every_session(db), [turns.EVERYTHING], ["--all"]
        elif args.project:
            path = os.path.abspath(os.path.expanduser(args.project))
            sessions, marks = _in_project(db, path), exclusion.every_name(path)
            again = ["--project", path]
        else:
            sessions, marks = _one_session(db, args.session or args.named_session), []
            again = list(sessions)
        if marks and sessions and not (args.yes or _confirmed(len(sessions))):
            print("Nothing was erased.")
            return 1
        relatives = _erase(db, sessions, marks)
        try:
            erasure.scrub(db)
        except StorageError as error:
            raise StorageError(
                f"The rows are deleted, but old pages remain on disk. {error} "
                f"`grask forget {shlex.join(again)}` then finishes the job."
            ) from error
    print(f"Erased {counted(len(sessions), 'session')} and the log. Catch-up will not undo this.")
    for session_id in map(one_line, relatives):
        print(f"A fork shares some of those turns. `grask forget {session_id}` erases it too.")
    return 0


def _erase(db: Database, sessions: Sessions, marks: list[str]) -> list[str]:
    """Returns the sessions that stay, and have turns in common with these."""
    relatives = erasure.relatives(db, sessions, _withhold_turns(db, sessions.values()))
    erasure.erase(db, list(sessions), marks)
    for note, ending in spool.endings().items():
        if session_id_of(ending.path) in sessions:
            spool.discard(note)
    log.erase()
    return relatives


def _withhold_turns(db: Database, transcripts: Iterable[str]) -> set[int]:
    """Keep forks from sending turns that are not on record. Returns the captures that hold any."""
    holders: set[int] = set()
    for path in transcripts:
        for batch in turns.batches(_identities(path)):
            holders.update(filter(None, (t.capture_id for t in turns.known(db, batch).values())))
            turns.withhold(db, batch)
    return holders


def _identities(path: str) -> list[str]:
    with contextlib.suppress(GraskError), open_transcript(spool.located(path)) as transcript:
        return [mark.identity for mark in transcript.turns]
    return []


def _every_session(db: Database) -> Sessions:
    """A session can have ended without reaching the database yet."""
    noted = {session_id_of(ending.path): ending.path for ending in spool.endings().values()}
    return {**noted, **erasure.transcripts(db)}


def _in_project(db: Database, path: str) -> Sessions:
    project = exclusion.Folders([path])
    noted = {session_id_of(ending.path): ending.cwd for ending in spool.endings().values()}
    # All that grask 0.1 kept of a session that crashed is the folder that Claude Code filed it in.
    filed_under = {re.sub("[^A-Za-z0-9]", "-", name) for name in exclusion.every_name(path)}
    sessions = {}
    for session_id, transcript in _every_session(db).items():
        places = [
            *captures.paths_of_session(db, session_id),
            *filter(None, [noted.get(session_id)]),
        ]
        folder = os.path.basename(os.path.dirname(transcript))
        if project.holding(places) if places else folder in filed_under:
            sessions[session_id] = transcript
    if not (sessions or os.path.exists(path) or turns.forgotten_at(db, [path])):
        raise GraskError(f"{path} does not exist, and no stored session ran there.")
    return sessions


def _one_session(db: Database, given: str) -> Sessions:
    name, known = session_id_of(given), _every_session(db)
    if os.path.isfile(given) and (given.endswith(".jsonl") or name in known):
        return {name: os.path.abspath(given)}
    # A session that is open, or that ended before grask was installed, is only on disk.
    transcript = known.get(name) or min(filed_transcripts(name), default="")
    if transcript or turns.forgotten_at(db, [name]):
        return {name: transcript}
    matches = [each for each in known if len(name) >= _SHORTEST_PREFIX and each.startswith(name)]
    if len(matches) > 1:
        raise GraskError(f"{len(matches)} sessions start with {name}. Give more of the id.")
    if not matches:
        hint = (
            "Use --project for a folder." if os.path.isdir(given) else "`grask history` shows ids."
        )
        raise GraskError(f"There is no session {given}. {hint}")
    return {matches[0]: known[matches[0]]}


def _confirmed(count: int) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print(f"Erase {counted(count, 'session')}, with every question and answer? [y/N] ", end="")
    sys.stdout.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")
