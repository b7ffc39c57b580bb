"""Which sessions a hook has seen, the account that each one used, and which accounts are the same.

Only a hash of the session's id is kept, so an excluded or forgotten session leaves no name here.
Accounts are stored with the controls, so that they still apply if the database is replaced.
"""

from __future__ import annotations

import json
from contextlib import suppress

from grask_core import clock, limits
from grask_core.errors import StorageError
from grask_core.storage.controls import Kind, hashed
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount

# Settings: every account's name by its id, oldest first, and the id that each was merged into.
_NAMES = "accounts"
_MERGES = "merged_accounts"


def record(db: Database, session_id: str, account: SeenAccount | None = None) -> None:
    """With no account, the stored one stays."""
    if account:
        number_of(db, account)
        db.controls.put(Kind.ACCOUNT, [hashed(session_id)], " ".join(account))
    db.run(
        "INSERT OR REPLACE INTO sightings (session, seen_at) VALUES (?, ?)",
        *(hashed(session_id), clock.stamp()),
    )


def seen_at(db: Database, session_id: str) -> str | None:
    """When a hook or a catch-up last dealt with the session, whatever came of that."""
    found: str | None = db.value(
        "SELECT seen_at FROM sightings WHERE session = ?", hashed(session_id)
    )
    return found


def account_of(db: Database, session_id: str) -> SeenAccount | None:
    stored = db.controls.lookup(Kind.ACCOUNT, [hashed(session_id)])
    return next(map(_account, stored.values()), None)


def numbered(db: Database) -> list[SeenAccount]:
    """Every account that has a number. The first is number 1, and a number never changes."""
    return [SeenAccount(*each) for each in db.controls.setting(_NAMES, {}).items()]


def number_of(db: Database, account: SeenAccount) -> int:
    """A new account gets the next number, after any that an older release stored without one."""
    names = db.controls.setting(_NAMES, {})
    if account.id not in names:
        names.update([*_in_order(db), account])
        # A read-only folder can still show the number that the account will get.
        with suppress(StorageError):
            db.controls.put(Kind.SETTING, [_NAMES], json.dumps(names))
    return list(names).index(account.id) + 1


def merge(db: Database, old: str, new: str | None) -> None:
    """Count account `old` as `new` from now on. None makes it separate again."""
    merges = {each: into for each, into in _merges(db).items() if each != old}
    db.controls.put(Kind.SETTING, [_MERGES], json.dumps({**merges, old: new} if new else merges))


def merged_id(db: Database, account_id: str) -> str:
    """The id that this account counts as. Compare accounts only by this."""
    merges = _merges(db)
    while account_id in merges:
        account_id = merges.pop(account_id)
    return account_id


def is_among(db: Database, account_id: str, *others: str) -> bool:
    return merged_id(db, account_id) in {merged_id(db, other) for other in others}


def order_of_use(db: Database) -> list[str]:
    """The merged id of each session's account, oldest session first."""
    ids = [account.id for account in _in_order(db)]
    merged = {each: merged_id(db, each) for each in set(ids)}
    return [merged[each] for each in ids]


def replacements(db: Database) -> dict[str, SeenAccount]:
    """Each account that no session has used since a new one appeared, and that new one."""
    names = dict(numbered(db))
    order = order_of_use(db) if len(names) > 1 else []
    last = {each: place for place, each in enumerate(order)}
    first = {each: order.index(each) for each in sorted(last, key=last.__getitem__)}
    return {
        old: SeenAccount(new, names[new])
        for old in last
        for new in first
        if last[old] < first[new] and new in names
    }


def has_other_account(db: Database, account_id: str) -> bool:
    return bool(set(order_of_use(db)) - {merged_id(db, account_id)})


def place_of(db: Database, session_id: str) -> tuple[str, str | None]:
    """A stored session's transcript, and the folder that it began in."""
    row = db.row("SELECT transcript_path, cwd FROM sessions WHERE session_id = ?", session_id)
    return ("", None) if row is None else (row["transcript_path"], row["cwd"])


def accounts_in(db: Database, project: str | None) -> set[str]:
    """The ids of the accounts that the latest sessions in this folder used."""
    latest = db.column(
        "SELECT session_id FROM sessions WHERE cwd = ? ORDER BY triaged_at DESC LIMIT ?",
        *(project, limits.PROJECT_SESSIONS),
    )
    return {account.id for session_id in latest if (account := account_of(db, session_id))}


def _in_order(db: Database) -> list[SeenAccount]:
    return [_account(stored) for stored in db.controls.listing(Kind.ACCOUNT).values()]


def _merges(db: Database) -> dict[str, str]:
    return dict(db.controls.setting(_MERGES, {}))


def _account(stored: str) -> SeenAccount:
    account_id, _, name = stored.partition(" ")
    return SeenAccount(account_id, name)
