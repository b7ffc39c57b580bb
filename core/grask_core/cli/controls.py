"""`grask pause`, `resume`, `exclude` and `budget`."""

from __future__ import annotations

import os
import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError

from grask_core import clock, limits, paths
from grask_core.errors import GraskError
from grask_core.folders import Disk
from grask_core.inbox.reasons import describe_stop
from grask_core.privacy import exclusions
from grask_core.privacy.exclusions import IGNORE_FILE, Excluded
from grask_core.privacy.worktrees import Worktrees
from grask_core.setup import marker
from grask_core.states import StopReason
from grask_core.storage import jobs, spend, stops
from grask_core.storage.database import Database, open_database, reset_damaged_controls
from grask_core.text import counted, one_line, well_formed

_UNITS = "s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?"
_UNIT_DAYS = {"s": 1 / 86_400, "m": 1 / 1_440, "h": 1 / 24, "d": 1, "w": 7}
_AMOUNT = rf"(\d{{1,5}}(?:\.\d+)?)\s*({_UNITS})\s*"


def pause(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("duration", nargs="*", metavar="DURATION", help="30m, 2h, 1h30m, 3d or 1w")
    duration = " ".join(parser.parse_args(argv).duration)
    days = _in_days(duration)
    if duration and not days:
        parser.error(f"{duration!r} is not a duration; try 30m, 2h, 3d or 1w")
    until = clock.later(clock.stamp(), days) if days else None
    with open_database() as db:
        stops.pause(db, until)
    print(describe_stop(stops.Stop(StopReason.PAUSED, until)))
    print("What you type meanwhile, and any session that ends, will never be sent.")
    return 0


def resume(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "--reset-controls",
        action="store_true",
        help=f"only replace a damaged or missing {paths.CONTROLS}, losing what it had",
    )
    if parser.parse_args(argv).reset_controls:
        return _reset_controls()
    with open_database() as db:
        was_stopped = stops.current(db)
        stops.resume(db)
    was_uninstalled = marker.is_in_force()
    # On a read-only disk, even deleting a file that is not there fails.
    if os.path.exists(paths.uninstalled_marker()):
        marker.remove()
    was_off = was_stopped or was_uninstalled
    print("grask is reading sessions again." if was_off else "grask was already reading sessions.")
    if was_stopped and was_stopped.reason != StopReason.PAUSED:
        print("`grask capture --recent 7` lists the sessions that ended meanwhile.")
    return 0


def exclude(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a folder, with all below it")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--list", action="store_true", help="list them (the default with no PATH)")
    choice.add_argument("--undo", "--remove", action="store_true", help="read PATH again")
    args = parser.parse_args(argv)
    if (args.undo and not args.path) or (args.list and args.path) or args.path == "":
        parser.error("give a PATH to exclude, --undo PATH, or --list")
    with open_database() as db:
        if not args.path:
            _list(db)
        else:
            path = os.path.abspath(os.path.expanduser(args.path))
            (_include if args.undo else _exclude)(db, path)
    return 0


def budget(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("usd", nargs="?", type=_dollars, metavar="USD", help="a day; 0 stops calls")
    budget = parser.parse_args(argv).usd
    with open_database() as db:
        if budget is not None:
            spend.set_daily_budget(db, budget)
        budget, spent = spend.daily_budget(db), spend.spent_today(db)
        print(f"Daily budget: ${budget:.2f}. Spent today: ${spent:.2f}.")
    print(f"A call that reports no cost counts as an estimated ${limits.UNREPORTED_CALL_USD:.2f}.")
    return 0


def _reset_controls() -> int:
    replaced = reset_damaged_controls()
    if not replaced:
        raise GraskError(f"{paths.CONTROLS} is not damaged, so nothing was reset.")
    # The other commands here start sooner without the stages of a job.
    from grask_core.jobs import runner

    with open_database() as db:
        for file in (db, *db.linked):
            for job in (*jobs.unfinished(file), *jobs.unread(file)):
                runner.cancel(file, job)
        print(f"Replaced {one_line(' and '.join(replaced))}.")
        if exclusions.listing(db):
            print("Another of your data folders had a copy, so these are still excluded:")
            _list(db)
    print("Check your exclusions, pause and budget before your next session ends.")
    print("Waiting jobs are cancelled. Nothing from before this reset will be sent.")
    return 0


def _exclude(db: Database, path: str) -> None:
    # The target is stored, so that the exclusion lasts after a link to it is moved or deleted.
    target = os.path.realpath(path)
    if well_formed(target) != target:
        raise GraskError(f"{path} is not named in UTF-8. Put a {IGNORE_FILE} file in it instead.")
    exclusions.add(db, target)
    Worktrees(db, Disk()).remember()
    missing = "" if os.path.exists(target) else " (which does not exist yet)"
    print(f"Excluded {one_line(target)}{missing}.")
    print(f"`grask forget --project {shlex.quote(one_line(target))}` erases what is stored.")


def _include(db: Database, path: str) -> None:
    was_excluded = exclusions.lift(db, path)
    if still := Excluded(db).containing([path]):
        why = f"{exclusions.cause(db, still)}. {exclusions.way_out(db, still)}"
        raise GraskError(f"{path} is still excluded, because {why}")
    if not was_excluded:
        raise GraskError(f"{path} was not excluded. `grask exclude --list` shows what is.")
    print(f"{one_line(path)} is no longer excluded.")


def _list(db: Database) -> None:
    excluded = Excluded(db)
    lines = {folder: f"{folder} ({_by(db, folder)})" for folder in excluded.by_file()}
    lines.update((folder, folder) for folder in excluded.by_command())
    shown = [one_line(lines[folder]) for folder in sorted(lines) if exclusions.may_name(folder)]
    if hidden := len(lines) - len(shown):
        shown.append(f"{counted(hidden, 'other folder')}: run this in a terminal to see which.")
    print("\n".join(shown) or f"Nothing is excluded by command. A {IGNORE_FILE} file excludes too.")


def _by(db: Database, folder: str) -> str:
    is_here = exclusions.has_ignore_file(folder)
    return f"by its {IGNORE_FILE}" if is_here else exclusions.cause(db, folder)


def _in_days(duration: str) -> float:
    """0 if it is not a duration."""
    if not re.fullmatch(f"(?:{_AMOUNT}){{1,3}}", duration.lower()):
        return 0
    parts = re.findall(_AMOUNT, duration.lower())
    return sum(float(amount) * _UNIT_DAYS[unit[0]] for amount, unit in parts)


def _dollars(text: str) -> float:
    if not re.fullmatch(r"\$?(\d{1,9}(\.\d*)?|\.\d+)", text):
        raise ArgumentTypeError(f"{text!r} is not an amount in dollars, such as 3 or 1.50")
    return float(text.lstrip("$"))
