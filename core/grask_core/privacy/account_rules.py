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
    """The route that the user's shell gives in the session's project, unless it took another."""
    is_inside = os.environ.get("CLAUDE_CODE_SESSION_ID") == session_id
    account = accounts.of_shell(project, session_options() if is_inside else NO_OPTIONS)
    # The session's own shell also has the variables that only that session was given.
    inherited = accounts.of_hook(project) if is_inside else account
    if recorded := recorded_account(db, session_id):
        # A hook may not have been shown the credential, and then only the user can supply it.
        return next((r for r in (account, inherited) if recorded.id in r.ids), None)
    if is_inside:
        return account if inherited.id == account.id else None
    # No hook saw it, so it is assumed to have taken a route that its project's others took.
    usual = last_seen.accounts_in(db, project)
    is_usual = not usual or not usual.isdisjoint(account.ids)
    return account if is_usual and not _went_elsewhere(transcript_path, account) else None


def recorded_account(db: Database, session_id: str) -> SeenAccount | None:
    """The route that the session is known to have taken."""
    path = events.open_sessions(paths.data_dir()).get(session_id)
    event = events.read(path) if path else None
    return (event and event.account) or last_seen.account_of(db, session_id)


def foreign_to(db: Database, running_in: str) -> Callable[[str], bool]:
    """A test for the sessions that took another route than the one that is running this command."""

    @cache
    def differs(own: SeenAccount) -> bool:
        if here := recorded_account(db, running_in):
            return here.id != own.id
        # No hook has run here yet, as when `/grask` is the session's first prompt.
        likely = (accounts.of_shell(os.curdir, session_options()), accounts.of_hook(os.curdir))
        if any(own.id in account.ids for account in likely):
            return False
        # A hidden credential is taken for the only one that has ever been used.
        return not any(account.hidden for account in likely) or last_seen.has_other_account(
            db, own.id
        )

    def is_foreign(session_id: str) -> bool:
        own = recorded_account(db, session_id)
        return own is not None and differs(own)

    return is_foreign


class Sendable:
    """Which stored sessions a call on this route may draw on. Make one for each decision."""

    def __init__(self, db: Database, account: Account) -> None:
        self._db = db
        self._account = account
        self._excluded = Excluded(db)
        self._projects: dict[str | None, bool] = {}

    def __contains__(self, session_id: str) -> bool:
        return self.is_on_account(session_id) and not self._excluded.has_session(session_id)

    def is_on_account(self, session_id: str) -> bool:
        if recorded := last_seen.account_of(self._db, session_id):
            return recorded.id == self._account.id
        # An older release stored it. With a second account in use, it could have been either's.
        transcript_path, project = last_seen.place_of(self._db, session_id)
        if project not in self._projects:
            self._projects[project] = (
                self._is_only_account and accounts.of_shell(project).id == self._account.id
            )
        return self._projects[project] and not _went_elsewhere(transcript_path, self._account)

    @cached_property
    def _is_only_account(self) -> bool:
        return not last_seen.has_other_account(self._db, self._account.id)


def _went_elsewhere(transcript_path: str, account: Account) -> bool:
    """Whether the transcript itself shows that its session took another route."""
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
