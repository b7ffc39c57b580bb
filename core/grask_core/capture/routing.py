"""A session's text goes only where that session's own requests went."""

from __future__ import annotations

import os
import re
from functools import cache, cached_property
from typing import Callable

from grask_core import paths
from grask_core.claude import route as routes
from grask_core.claude.route import Route
from grask_core.claude.settings import NO_OPTIONS, session_options
from grask_core.storage import notes, sightings
from grask_core.storage.database import Database
from grask_core.storage.exclusions import Excluded
from grask_core.storage.notes import SeenRoute
from grask_core.transcript.issuer import last_reply_id


def for_command(
    db: Database, session_id: str, transcript_path: str, project: str | None
) -> Route | None:
    """The route that the user's shell gives in the session's project, unless it took another."""
    is_inside = os.environ.get("CLAUDE_CODE_SESSION_ID") == session_id
    route = routes.of_shell(project, session_options() if is_inside else NO_OPTIONS)
    # The session's own shell also has the variables that only that session was given.
    inherited = routes.of_hook(project) if is_inside else route
    if recorded := recorded_route(db, session_id):
        # A hook may not have been shown the credential, and then only the user can supply it.
        return next((r for r in (route, inherited) if recorded.id in r.ids), None)
    if is_inside:
        return route if inherited.id == route.id else None
    # No hook saw it, so it is assumed to have taken a route that its project's others took.
    usual = sightings.routes_in(db, project)
    is_usual = not usual or not usual.isdisjoint(route.ids)
    return route if is_usual and not _went_elsewhere(transcript_path, route) else None


def recorded_route(db: Database, session_id: str) -> SeenRoute | None:
    """The route that the session is known to have taken."""
    path = notes.open_sessions(paths.data_dir()).get(session_id)
    note = notes.read(path) if path else None
    return (note and note.route) or sightings.route_of(db, session_id)


def foreign_to(db: Database, running_in: str) -> Callable[[str], bool]:
    """A test for the sessions that took another route than the one that is running this command."""

    @cache
    def differs(own: SeenRoute) -> bool:
        if here := recorded_route(db, running_in):
            return here.id != own.id
        # No hook has run here yet, as when `/grask` is the session's first prompt.
        likely = (routes.of_shell(os.curdir, session_options()), routes.of_hook(os.curdir))
        if any(own.id in route.ids for route in likely):
            return False
        # A hidden credential is taken for the only one that has ever been used.
        return not any(route.hidden for route in likely) or sightings.has_other_route(db, own.id)

    def is_foreign(session_id: str) -> bool:
        own = recorded_route(db, session_id)
        return own is not None and differs(own)

    return is_foreign


class Sendable:
    """Which stored sessions a call on this route may draw on. Make one for each decision."""

    def __init__(self, db: Database, route: Route) -> None:
        self._db = db
        self._route = route
        self._excluded = Excluded(db)
        self._projects: dict[str | None, bool] = {}

    def __contains__(self, session_id: str) -> bool:
        return self.is_on_route(session_id) and not self._excluded.has_session(session_id)

    def is_on_route(self, session_id: str) -> bool:
        if recorded := sightings.route_of(self._db, session_id):
            return recorded.id == self._route.id
        # An older release stored it. With a second account in use, it could have been either's.
        transcript_path, project = sightings.place_of(self._db, session_id)
        if project not in self._projects:
            self._projects[project] = (
                self._is_only_route and routes.of_shell(project).id == self._route.id
            )
        return self._projects[project] and not _went_elsewhere(transcript_path, self._route)

    @cached_property
    def _is_only_route(self) -> bool:
        return not sightings.has_other_route(self._db, self._route.id)


def _went_elsewhere(transcript_path: str, route: Route) -> bool:
    """Whether the transcript itself shows that its session took another route."""
    reply_id = last_reply_id(transcript_path)
    is_foreign = reply_id and not re.match(route.reply_ids, reply_id)
    return bool(is_foreign) or _is_filed_elsewhere(transcript_path)


def _is_filed_elsewhere(transcript_path: str) -> bool:
    """Whether it lies in another of Claude Code's config folders, which has a login of its own."""
    config, projects = os.path.split(os.path.dirname(os.path.dirname(transcript_path)))
    is_config = os.path.basename(config).startswith(".claude") or any(
        os.path.exists(os.path.join(config, name)) for name in ("settings.json", ".claude.json")
    )
    ours = os.path.realpath(paths.claude_config_dir())
    return projects == "projects" and is_config and os.path.realpath(config) != ours
