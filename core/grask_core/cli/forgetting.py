"""`grask forget`."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import NamedTuple

from grask_core import paths
from grask_core.errors import GraskError, StorageError
from grask_core.folders import Folders
from grask_core.privacy import exclusions, permission, projects
from grask_core.session.finding import filed_transcripts, filed_under, located
from grask_core.session.reader import open_transcript, session_id_of
from grask_core.storage import erasure, events
from grask_core.storage.controls import EVERYTHING
from grask_core.storage.database import Database, open_database
from grask_core.storage.sessions import places_worked_in
from grask_core.text import counted, one_line

_SHORTEST_PREFIX = 4


class Target(NamedTuple):
    """What to erase, and the `arguments` that would run the command again.

    `names` are project folders or EVERYTHING, and also cover sessions that are not stored yet.
    A fork of a session in `by_id` would not be recognised by its folder, so the id of each of that
    session's turns is recorded as forgotten.
    """

    sessions: set[str]
    names: list[str]
    by_id: set[str]
    arguments: list[str]


def forget(parser: ArgumentParser, argv: list[str]) -> int:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("session", nargs="?", metavar="SESSION", help="its id, or its transcript")
    what.add_argument("--session", dest="named_session", metavar="SESSION", help="the same")
    what.add_argument("--project", metavar="PATH", help="every session that ran or edited there")
    what.add_argument("--all", action="store_true", help="every session; settings are kept")
    parser.add_argument(
        "-y", "--yes", action="store_true", help="do not ask; needed where there is no terminal"
    )
    args = parser.parse_args(argv)
    if not (args.all or args.project or args.session or args.named_session):
        parser.error("the session or project is empty")
    with open_database() as db:
        transcripts = _transcripts(db)
        if args.all:
            target = Target(set(transcripts), [EVERYTHING], set(), ["--all", "--yes"])
        elif args.project:
            target = _project(db, os.path.abspath(os.path.expanduser(args.project)), transcripts)
        else:
            name, path = _one_session(db, args.session or args.named_session, transcripts)
            transcripts[name] = path
            target = Target({name}, [], {name}, [name])
        if target.names and not (args.yes or _confirmed(db, len(target.sessions))):
            print("Nothing was erased.")
            return 1
        forks = _erase(db, target, transcripts)
        _scrub(db, f"`grask forget {shlex.join(target.arguments)}`")
        if args.project and not target.sessions:
            _say_nothing_matched(db)
            return 0
    erased = counted(len(target.sessions), "session")
    print(f"Erased {erased} and the log. Catch-up will not undo this.")
    for session_id in map(one_line, forks):
        print(f"A fork's copy is erased too. `grask forget {session_id}` erases the rest of it.")
    return 0


def _say_nothing_matched(db: Database) -> None:
    print("No stored session matched that folder, so only the log was erased.")
    print("Catch-up will not read its earlier sessions.")
    stored = {
        places[0] for file in _files(db) for places in places_worked_in(file).values() if places
    }
    moves = projects.moves(db)
    lost = sorted(folder for folder in stored if not os.path.isdir(moves.now(folder)))
    if lost and not all(map(exclusions.may_name, lost)):
        print("Some stored projects cannot be found. Run this in a terminal to see which.")
    elif lost:
        print("These stored projects cannot be found. If it was one of them, forget that path:")
        print(*(f"  {one_line(folder)}" for folder in lost), sep="\n")


def _erase(db: Database, target: Target, transcripts: dict[str, str]) -> list[str]:
    """Returns the forks that had copies."""
    ids = [each for file in _files(db) for each in erasure.turn_ids_of(file, target.by_id)]
    for session_id in target.by_id:
        ids += _turn_ids_in(transcripts[session_id])
    with db.transaction():
        erasure.record(db.controls, [*target.sessions, *target.names], ids)
        forks = erasure.erase(db, db.controls, target.sessions, ids)
    for file in list(db.linked):
        try:
            forks += erasure.erase(file, db.controls, target.sessions, ids)
        except StorageError as error:
            db.linked.remove(file)
            db.unreachable.append(str(error))
    files = [e.path for e in _events(db) if session_id_of(e.transcript_path) in target.sessions]
    for folder in (os.path.dirname(file.path) for file in db.controls.files):
        files += [os.path.join(folder, name) for name in (paths.LOG, paths.OLD_LOG)]
    for path in files:
        # A read-only folder is reported by way of its database.
        if os.path.exists(path) and os.access(os.path.dirname(path), os.W_OK):
            events.discard(path)
    return forks


def _scrub(db: Database, command: str) -> None:
    try:
        for file in _files(db):
            erasure.scrub(file)
    except StorageError as error:
        raise StorageError(
            f"The rows are deleted, but old pages remain on disk. {error} "
            f"{command} then finishes the job."
        ) from error
    if db.unreachable:
        raise StorageError(
            f"Erased from {db.path}, but not from another of your data folders: "
            f"{db.unreachable[0]} It is erased from that one when grask can next open it."
        )


def _files(db: Database) -> list[Database]:
    return [db, *db.linked]


def _events(db: Database) -> Iterator[events.Event]:
    """The hook's events, for sessions that are still open or have not reached the database."""
    for folder in (os.path.dirname(file.path) for file in db.controls.files):
        files = (*events.listing(folder), *events.open_sessions(folder).values())
        yield from filter(None, map(events.read, files))


def _transcripts(db: Database) -> dict[str, str]:
    """The transcript's path for each session that is stored or has an event."""
    found = {session_id_of(event.transcript_path): event.transcript_path for event in _events(db)}
    for file in _files(db):
        found.update(map(tuple, file.rows("SELECT session_id, transcript_path FROM sessions")))
    return found


def _turn_ids_in(path: str) -> list[str]:
    """With these on record, a fork cannot send what the session has said since it was read."""
    with contextlib.suppress(GraskError), open_transcript(located(path)) as transcript:
        return list(permission.all_ids(transcript))
    return []


def _project(db: Database, path: str, transcripts: dict[str, str]) -> Target:
    moves = projects.moves(db, [path])
    project = Folders([path, moves.now(path)])
    places = {
        session_id_of(event.transcript_path): [event.cwd] for event in _events(db) if event.cwd
    }
    read_at: dict[str, str] = {}
    for file in _files(db):
        read_at.update(map(tuple, file.rows("SELECT session_id, triaged_at FROM sessions")))
        for session_id, stored in places_worked_in(file).items():
            places.setdefault(session_id, []).extend(stored)

    def is_filed_there(transcript: str) -> bool:
        """For a session with no folder on record, go by where Claude Code keeps its file."""
        folder = os.path.basename(os.path.dirname(transcript))
        return filed_under(folder) in map(filed_under, project.names)

    # Stored paths have their links resolved, so only their folders need a look at the disk.
    folder_of = {place: os.path.dirname(place) for place in set().union(*places.values())}
    folders = {*folder_of.values(), *(stored[0] for stored in places.values() if stored)}
    inside = {*project.names, *(folder for folder in folders if project.containing([folder]))}
    inside.update(place for place, folder in folder_of.items() if folder in inside)
    # After the project moved, another may have taken its old path. A session's date tells which.
    left = {each for each in folders - inside if project.containing(moves.all_since(each) - {each})}

    def has_moved_in(session_id: str) -> bool:
        then = left.intersection(f for p in places[session_id] for f in (p, folder_of[p]))
        return bool(project.containing(moves.now(f, read_at.get(session_id)) for f in then))

    former = [f for f in left if not os.path.exists(f) and project.containing([moves.now(f)])]
    target = Target(set(), [*project.names, *former], set(), ["--project", path, "--yes"])
    for session_id, transcript in transcripts.items():
        worked_in = places.get(session_id)
        if not worked_in:
            if is_filed_there(transcript):
                target.by_id.add(session_id)
        elif worked_in[0] in inside:
            target.sessions.add(session_id)
        elif not inside.isdisjoint(worked_in) or (left and has_moved_in(session_id)):
            target.by_id.add(session_id)
    target.sessions.update(target.by_id)
    is_known = target.sessions or os.path.exists(path) or db.controls.forgotten_at([path])
    if not (is_known or any(map(is_filed_there, filed_transcripts()))):
        raise GraskError(f"{path} does not exist, and no session ran there.")
    return target


def _one_session(db: Database, given: str, known: dict[str, str]) -> tuple[str, str]:
    """Its id, and its transcript's path."""
    name = session_id_of(given)
    if os.path.isfile(given) and (given.endswith(".jsonl") or name in known):
        return name, os.path.abspath(given)
    # A session that no hook has seen is only on disk.
    transcript = known.get(name) or min(filed_transcripts(name), default="")
    if transcript or db.controls.forgotten_at([name]):
        return name, transcript
    matches = [each for each in known if len(name) >= _SHORTEST_PREFIX and each.startswith(name)]
    if len(matches) > 1:
        raise GraskError(f"{len(matches)} sessions start with {name}. Give more of the id.")
    if not matches:
        hint = (
            "Use --project for a folder." if os.path.isdir(given) else "`grask history` shows ids."
        )
        raise GraskError(f"There is no session {given}. {hint}")
    return matches[0], known[matches[0]]


def _confirmed(db: Database, count: int) -> bool:
    sessions = f"{counted(count, 'session')}, with every question and answer"
    if db.linked:
        sessions += f", from {' and '.join(os.path.dirname(file.path) for file in _files(db))}"
    if not (sys.stdin and sys.stdin.isatty()):
        raise GraskError(f"Nothing was erased. With no terminal, add --yes to erase {sessions}.")
    print(f"Erase {sessions}? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
