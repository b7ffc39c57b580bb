"""A session's text goes only where that session's own requests went."""

from __future__ import annotations

import os
import re
from functools import cache, cached_property
from typing import Callable

from grask_core import paths
from grask_core.claude import account as accounts
from grask_core.claude.account import Account
from grask_core.claude.settings import NO_OPTIONS, session_options
from grask_core.privacy.exclusions import Excluded
from grask_core.session.issuer import last_reply_id
from grask_core.storage import events, last_seen
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount


def for_command(
    db: Database, session_id: str, transcript_path: str, project: str | None
) -> Account | None:
    """The account that this shell gives in the session's project, unless it used another."""
    is_inside = os.environ.get("CLAUDE_CODE_SESSION_ID") == session_id
    account = accounts.of_shell(project, session_options() if is_inside else NO_OPTIONS)
    # The session's own shell also has the variables that only that session was given.
    inherited = accounts.of_hook(project) if is_inside else account
    if recorded := recorded_account(db, session_id):
        # A hook may not have been shown the credential, and then only the user can supply it.
        same = (a for a in (account, inherited) if last_seen.is_among(db, recorded.id, *a.ids))
        return next(same, None)
    if is_inside:
        return account if inherited.id == account.id else None
    # No hook saw it, so assume that it used the same account as its project's other sessions.
    usual = last_seen.accounts_in(db, project)
    is_usual = not usual or any(last_seen.is_among(db, each, *account.ids) for each in usual)
    return account if is_usual and not _went_elsewhere(transcript_path, account) else None


def recorded_account(db: Database, session_id: str) -> SeenAccount | None:
    """The account that the session is known to have used."""
    event = events.of_open_session(session_id)
    return (event and event.account) or last_seen.account_of(db, session_id)


def foreign_to(db: Database, running_in: str) -> Callable[..., str]:
    """Given a session's id, `advice` if it used another account than `running_in`, or else "".

    A second argument is the account to assume if none is on record.
    """

    @cache
    def differs(own: SeenAccount) -> str:
        if here := recorded_account(db, running_in):
            return "" if last_seen.is_among(db, own.id, here.id) else advice(db, own, here)
        # No hook has run here yet, as when `/grask` is the session's first prompt.
        shell, hook = accounts.of_shell(os.curdir, session_options()), accounts.of_hook(os.curdir)
        if last_seen.is_among(db, own.id, *shell.ids, *hook.ids):
            return ""
        # If we cannot see the credential, assume the same account unless another is on record.
        if (shell.hidden or hook.hidden) and not last_seen.has_other_account(db, own.id):
            return ""
        return advice(db, own, SeenAccount(hook.id, hook.name))

    def is_foreign(session_id: str, assumed: SeenAccount | None = None) -> str:
        own = recorded_account(db, session_id) or assumed
        return differs(own) if own else ""

    return is_foreign


def is_hidden(db: Database, session_id: str, transcript_path: str, project: str | None) -> bool:
    """Whether this runs inside a session whose account may not be shown that transcript."""
    running_in = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if not running_in or running_in == session_id:
        return False
    account = for_command(db, session_id, transcript_path, project)
    assumed = SeenAccount(account.id, account.name) if account else recorded_account(db, session_id)
    return assumed is None or bool(foreign_to(db, running_in)(session_id, assumed))


def advice(db: Database, old: SeenAccount, new: SeenAccount) -> str:
    """Names both accounts, and gives the command for the case in which they are one."""
    numbers = [last_seen.number_of(db, account) for account in (old, new)]
    return (
        f"That session used account {numbers[0]} ({shown_name(old)}), and you now use account "
        f"{numbers[1]} ({shown_name(new)}). If they are the same account, as after a new API key, "
        f"run `grask accounts merge {numbers[0]} {numbers[1]}`."
    )


def advice_for_shell(db: Database, session_id: str) -> str:
    """`advice` if a hook saw the stored session, and this shell has another account; or else ""."""
    path, project = last_seen.place_of(db, session_id)
    recorded, shell = recorded_account(db, session_id), accounts.of_shell(project)
    if recorded is None or shell.hidden or for_command(db, session_id, path, project):
        return ""
    return advice(db, recorded, SeenAccount(shell.id, shell.name))


def shown_name(account: Account | SeenAccount) -> str:
    """What is printed inside Claude Code is sent to a model, so it has no email address."""
    is_inside = "CLAUDE_CODE_SESSION_ID" in os.environ or accounts.is_inside_a_session()
    return "name shown only in a terminal" if is_inside and "@" in account.name else account.name


class Sendable:
    """Which stored sessions a call on this account may use. Make one for each decision."""

    def __init__(self, db: Database, account: Account) -> None:
        self._db = db
        self._account = account
        self._excluded = Excluded(db)
        self._projects: dict[str | None, bool] = {}

    def __contains__(self, session_id: str) -> bool:
        return self.is_on_account(session_id) and not self._excluded.has_session(session_id)

    def is_on_account(self, session_id: str) -> bool:
        if recorded := last_seen.account_of(self._db, session_id):
            return last_seen.is_among(self._db, recorded.id, self._account.id)
        # An older release stored it. With a second account in use, it could have been either's.
        transcript_path, project = last_seen.place_of(self._db, session_id)
        if project not in self._projects:
            self._projects[project] = self._is_only_account and last_seen.is_among(
                self._db, accounts.of_shell(project).id, self._account.id
            )
        return self._projects[project] and not _went_elsewhere(transcript_path, self._account)

    @cached_property
    def _is_only_account(self) -> bool:
        return not last_seen.has_other_account(self._db, self._account.id)


def _went_elsewhere(transcript_path: str, account: Account) -> bool:
    """Whether the transcript itself shows that its session used another account."""
    reply_id = last_reply_id(transcript_path)
    is_foreign = reply_id and not re.match(account.reply_ids, reply_id)
    return bool(is_foreign) or _is_filed_elsewhere(transcript_path)


def _is_filed_elsewhere(transcript_path: str) -> bool:
    """Whether it lies in another of Claude Code's config folders, which has a login of its own."""
    config, projects = os.path.split(os.path.dirname(os.path.dirname(transcript_path)))
    is_config = os.path.basename(config).startswith(".claude") or any(
        os.path.exists(os.path.join(config, name)) for name in ("settings.json", ".claude.json")
    )
    ours = os.path.realpath(paths.claude_config_dir())
    return projects == "projects" and is_config and os.path.realpath(config) != ours
