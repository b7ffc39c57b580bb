"""`grask accounts`: list the Claude accounts that grask has seen, and say that two are one."""

from __future__ import annotations

import os
from argparse import ArgumentParser

from grask_core.claude.account import of_shell
from grask_core.cli.commands import help_for
from grask_core.errors import GraskError
from grask_core.privacy.account_rules import shown_name
from grask_core.storage import last_seen
from grask_core.storage.database import Database, open_database
from grask_core.storage.events import SeenAccount


def accounts(parser: ArgumentParser, argv: list[str]) -> int:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action")
    summary = "count OLD as NEW, so that the text of either's sessions may be sent to both"
    merge = actions.add_parser("merge", help=summary, **help_for("accounts merge", summary, "1 2"))
    merge.add_argument("old", type=int, metavar="OLD", help="a number from `grask accounts`")
    merge.add_argument("new", type=int, metavar="NEW", help="the number of the account in use now")
    summary = "undo a merge"
    split = actions.add_parser("split", help=summary, **help_for("accounts split", summary, "1"))
    split.add_argument("old", type=int, metavar="OLD", help="the number that was merged")
    args = parser.parse_args(argv)
    with open_database() as db:
        shell = of_shell(os.curdir)
        here = last_seen.number_of(db, SeenAccount(shell.id, shell.name))
        if args.action == "merge":
            _merge(db, args.old, args.new)
        elif args.action == "split":
            last_seen.merge(db, _id_of(db, args.old), None)
        _list(db, here)
    return 0


def _list(db: Database, here: int) -> None:
    known = last_seen.numbered(db)
    ids = [account.id for account in known]
    for number, account in enumerate(known, 1):
        merged = last_seen.merged_id(db, account.id)
        is_merged = merged != account.id and merged in ids
        print(
            f"{number:>2}  {shown_name(account)}",
            f"  (merged into {ids.index(merged) + 1})" if is_merged else "",
            "  (used in this folder now)" if number == here else "",
            sep="",
        )


def _merge(db: Database, old: int, new: int) -> None:
    if old == new:
        raise GraskError("Give two different numbers, the old account's and the new one's.")
    old_id, new_id = (last_seen.merged_id(db, _id_of(db, number)) for number in (old, new))
    if old_id != new_id:
        last_seen.merge(db, old_id, new_id)
    print(
        f"Accounts {old} and {new} now count as one. Waiting work resumes when a later session is "
        "read, or with `grask retry --go`."
    )


def _id_of(db: Database, number: int) -> str:
    known = last_seen.numbered(db)
    if not 1 <= number <= len(known):
        raise GraskError(f"There is no account {number}. `grask accounts` lists them.")
    return known[number - 1].id
