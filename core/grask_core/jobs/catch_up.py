"""The sessions that the user asks to have read: planning, running, and estimating the cost."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock, limits
from grask_core.change.hunks import NO_CHANGE
from grask_core.errors import GraskError, StorageError
from grask_core.folders import Folders
from grask_core.jobs import calls, intake, known, runner
from grask_core.jobs.calls import OnCall
from grask_core.jobs.intake import Decision, JobRequest
from grask_core.jobs.runner import Report
from grask_core.privacy import account_rules
from grask_core.questions import triage
from grask_core.questions.material import Material
from grask_core.session.reader import Transcript, open_transcript
from grask_core.states import JobKind, JobState, Skip, Trigger
from grask_core.storage import jobs
from grask_core.storage.database import Database
from grask_core.storage.events import SeenAccount
from grask_core.storage.jobs import Job
from grask_core.storage.turns import names_of
from grask_core.types import Candidate


class Planned(NamedTuple):
    """A session to read. With nothing new, it is one whose job was left unfinished."""

    request: JobRequest
    session_id: str
    project: str | None
    new_turns: tuple[int, ...]
    new_edits: tuple[int, ...]
    left_out: tuple[str, ...]


class Plan(NamedTuple):
    """`unmatched` holds the exclusions that name neither a folder nor any session's project."""

    sessions: list[Planned]
    skipped: dict[str, Decision]
    problems: list[str]
    unmatched: list[str]

    def count_skipped(self) -> Counter[Skip]:
        return Counter(each.skip for each in self.skipped.values() if each.skip)


def plan(
    db: Database,
    files: Sequence[str],
    trigger: Trigger,
    excluded: Sequence[str] = (),
    limit: int | None = None,
    resuming: bool = True,
) -> Plan:
    """With `resuming`, a session whose job was left unfinished is included."""
    found = Plan([], {}, [], [name for name in excluded if not os.path.isdir(name)])
    taken: set[str] = set()
    for path in dict.fromkeys(map(os.path.abspath, files)):
        is_full = len(found.sessions) == limit
        # Past the limit, a session is opened only to see whether an exclusion names it.
        if is_full and not found.unmatched:
            break
        try:
            with open_transcript(path) as transcript:
                transcript.require_records()
                matched = _exclusions_matching(transcript, excluded)
                found.unmatched[:] = [name for name in found.unmatched if name not in matched]
                if is_full:
                    continue
                session, decision = _planned(db, transcript, path, trigger, excluded, taken)
                skip = Skip.EXCLUDED if matched else decision.skip
                is_unfinished = resuming and _unfinished_of(db, session.session_id)
                if skip and not (skip is Skip.NOTHING_NEW and is_unfinished):
                    found.skipped[session.session_id] = decision._replace(skip=skip)
                else:
                    found.sessions.append(session)
                    taken.update(names_of(transcript.turns[n] for n in session.new_turns))
                    taken.update(names_of(transcript.edits[n] for n in session.new_edits))
        except StorageError:
            raise
        except GraskError as error:
            found.problems.append(str(error))
    return found


def _planned(
    db: Database,
    transcript: Transcript,
    path: str,
    trigger: Trigger,
    excluded: Sequence[str],
    taken: set[str],
) -> tuple[Planned, Decision]:
    ended_at = transcript.last_activity if trigger is Trigger.CATCH_UP else None
    request = JobRequest(trigger, path, ended_at or clock.stamp())
    decision = intake.decide(db, transcript, request, excluded)
    permitted = decision.permitted
    # A fork shares turns with its parent. `taken` names those that the plan reads already.
    turns = tuple(
        n for n in permitted.new_turns if taken.isdisjoint(names_of([transcript.turns[n]]))
    )
    edits = tuple(
        n
        for n in permitted.new_edits
        if decision.change.hunks and taken.isdisjoint(names_of([transcript.edits[n]]))
    )
    session = Planned(
        request, transcript.session_id, transcript.cwd, turns, edits, decision.change.left_out
    )
    if decision.skip or turns or edits:
        return session, decision
    return session, decision._replace(skip=Skip.NOTHING_NEW, why_not=intake.SKIPS[Skip.NOTHING_NEW])


def _exclusions_matching(transcript: Transcript, excluded: Sequence[str]) -> list[str]:
    """The plan lists projects by name, so a bare name leaves out every folder that has it."""
    if not excluded:
        return []
    places = [*transcript.folders, *transcript.touched, *transcript.looked_at]
    names = {part for place in places for part in place.split(os.sep) if part.strip(".")}
    return [
        given
        for given in excluded
        if given.rstrip(os.sep) in names
        or Folders([given]).containing(filter(os.path.isabs, places))
    ]


def read(db: Database, session: Planned, on_call: OnCall | None = None) -> list[Report] | Skip:
    """Take the session in, and run each of its jobs."""
    account = account_rules.for_command(
        db, session.session_id, session.request.path, session.project
    )
    if account is None:
        return Skip.OTHER_ACCOUNT
    with open_transcript(session.request.path) as transcript:
        request = session.request._replace(account=SeenAccount(account.id, account.name))
        skip = intake.take_in(db, transcript, request).skip
    waiting = _unfinished_of(db, session.session_id)
    if skip and not (skip is Skip.NOTHING_NEW and waiting):
        return skip
    done: list[Report] = []
    for job in waiting:
        # Asking gives one question, so code that waits for room may go on waiting.
        if not (job.state is JobState.UNREAD and any(report.gave_question for report in done)):
            done.append(runner.run(db, job.id, account, on_call, request.trigger))
            if done[-1].blocks_others:
                break
    return done or Skip.NOTHING_NEW


def _unfinished_of(db: Database, session_id: str) -> list[Job]:
    return [
        job
        for job in (*jobs.unfinished(db), *jobs.unread(db))
        if job.session_id == session_id and job.kind is JobKind.SESSION
    ]


def _material(db: Database, session: Planned) -> Material:
    with open_transcript(session.request.path) as transcript:
        decision = intake.decide(db, transcript, session.request)
        turns = [n for n in decision.permitted.new_turns if n in session.new_turns]
        planned = decision._replace(
            permitted=decision.permitted._replace(new_turns=turns),
            change=decision.change if session.new_edits else NO_CHANGE,
        )
        return (
            None
            if decision.skip
            else intake.work_from(transcript, session.request, planned).material
        ) or Material()


def triage_only(db: Database, session: Planned) -> tuple[list[Candidate], list[str]]:
    """Stage 1 alone. Only the ledger is written, so that the budget holds."""
    material = _material(db, session)
    account = account_rules.for_command(
        db, session.session_id, session.request.path, session.project
    )
    if account is None or not (material.shown or material.code):
        return [], []
    topics = known.known_topics(db, account, material.text())
    reply = calls.metered(db, account, None)(triage.request(material, topics))
    return triage.read_candidates(reply.data, material, topics)


def estimate(db: Database, sessions: Sequence[Planned], questions: int) -> tuple[float, float]:
    """Dollars at list prices, from the size of what would be sent.

    The low end has a cheap model find nothing. The high end has a dear one write `questions`.
    """
    materials = (_material(db, session) for session in sessions)
    requests = [triage.request(each) for each in materials if each.shown or each.code]
    triaged = [len(request.system) + len(request.prompt) for request in requests]
    written = [limits.EXCERPT_CHARS] * 3 * min(questions, len(triaged))

    def usd(sizes: list[int], end: int) -> float:
        tokens_in = sum(sizes) / limits.CHARS_A_TOKEN
        tokens_out = len(sizes) * limits.OUTPUT_TOKENS[end]
        return (tokens_in * limits.INPUT_USD[end] + tokens_out * limits.OUTPUT_USD[end]) / 1e6

    return usd(triaged[: questions or None], 0), usd(triaged + written, 1)
