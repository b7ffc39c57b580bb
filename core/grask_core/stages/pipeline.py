"""Stages 1 to 4 as steps over a `Work`. A step makes one model call, and stores nothing."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from grask_core import limits
from grask_core.errors import FAILURES, CallFailed
from grask_core.stages import gates, probe, seed, selection, triage, verify
from grask_core.stages.excerpt import excerpt_around
from grask_core.stages.work import Work
from grask_core.types import Model, Moment, Probe

NO_CALL_MADE = ("budget", "held")
# Failures that say nothing about the request, and go away with time.
PASSING = ("usage_limit", "overloaded", "network", "no_login", "no_cli", "timeout", *NO_CALL_MADE)


class Outcome(NamedTuple):
    verdict: str
    detail: str | None = None


class Memory(Protocol):
    """What earlier sessions have to say about this one."""

    def known_topics(self, words: str) -> Sequence[tuple[int, str]]: ...

    def topic_state(self, moment: Moment) -> selection.TopicState: ...

    def asked_before(self, work: Work) -> Sequence[Probe]: ...

    def recent_probes(self) -> Sequence[Probe]: ...


class Pipeline:
    def __init__(self, model: Model, memory: Memory, chance: random.Random | None = None) -> None:
        self._model = model
        self._memory = memory
        self._chance = chance or random.Random()

    def step(self, work: Work) -> Outcome | None:
        """Advance `work`; an outcome ends it. CallFailed leaves it where it can be resumed."""
        steps = {
            "triage": self._triage,
            "select": self._select,
            "seed": self._seed,
            "probe": self._probe,
            "verify": self._verify,
        }
        return steps[work.stage](work)

    def _triage(self, work: Work) -> Outcome | None:
        assert work.material
        known = self._memory.known_topics(work.material.shown_words())
        reply = self._model(triage.request(work.material, known))
        work.moments, rejections = triage.read_moments(reply.data, work.material, known)
        work.reject("triage", rejections)
        relabelled = [moment for moment in work.moments if moment.relabelled_from]
        work.reject("triage", [f"turn {m.turn}: relabelled asked_why" for m in relabelled])
        if not work.moments:
            return Outcome("silent", "every moment was rejected" if rejections else None)
        work.stage = "select"
        return None

    def _select(self, work: Work) -> Outcome | None:
        assert work.material
        work.moment, passed_over = selection.choose(work.moments, self._memory.topic_state)
        work.reject("select", passed_over)
        if work.moment is None:
            return Outcome("silent", "every moment gave way")
        work.excerpt = excerpt_around(work.material, work.moment)
        work.stage = "seed"
        return None

    def _seed(self, work: Work) -> Outcome | None:
        assert work.material and work.moment
        reply = self._model(seed.request(work.moment, work.excerpt))
        typed = [exchange.words for exchange in work.material.exchanges.values()]
        found, dropped = seed.read_seed(reply.data, work.moment, [*typed, work.moment.quote])
        work.reject("seed", dropped)
        if isinstance(found, seed.NoSeed):
            return Outcome(*found)
        work.seed, work.material, work.stage = found, None, "probe"
        return None

    def _probe(self, work: Work) -> Outcome | None:
        faults = self._write_draft(work)
        work.drafts += 1
        work.reject("probe", faults)
        if faults and work.drafts < limits.PROBE_ATTEMPTS:
            return None
        if work.probe is None:
            return Outcome("error", f"no usable question in {work.drafts} attempts: {faults[0]}")
        work.probe = probe.shuffled(work.probe, self._chance)
        work.stage = "verify"
        return None

    def _write_draft(self, work: Work) -> list[str]:
        """Make one attempt, keep it if it is the best so far, and return what is wrong with it."""
        assert work.seed
        asked = self._memory.asked_before(work)
        try:
            reply = self._model(
                probe.request(work.seed, work.excerpt, work.angle, asked, work.feedback)
            )
        except CallFailed as failure:
            if failure.kind in (*PASSING, "server_error"):
                raise
            # Nothing in the prompt caused this, so the next attempt goes out unchanged.
            return [FAILURES[failure.kind]]
        draft = probe.read_draft(reply.data)
        faults = gates.defects(draft, asked)
        if not faults:
            faults = gates.tells(draft, self._memory.recent_probes())
            if work.probe is None or len(faults) <= len(work.tells):
                work.probe, work.tells = draft, faults
        work.feedback = probe.feedback_on(draft, faults) if faults else ""
        return faults

    def _verify(self, work: Work) -> Outcome:
        assert work.probe
        try:
            reply = self._model(verify.request(work.probe.stem, work.probe.options))
            judged = verify.read_judgement(reply.data, work.probe)
        except CallFailed as failure:
            if failure.kind in PASSING:
                raise
            return give_up(work, FAILURES[failure.kind])
        if isinstance(judged, str):
            return Outcome("unverified", judged)
        work.probe = judged
        return Outcome("ask", f"kept although {'; '.join(work.tells)}" if work.tells else None)


def give_up(work: Work, cause: str) -> Outcome:
    """Only a judgement discards a written question, so one that cannot be checked is kept."""
    if work.stage == "verify" and work.probe:
        work.probe = work.probe._replace(unchecked=True)
        return Outcome("ask", f"kept unchecked because {cause}")
    return Outcome("error", f"gave up at {work.stage} because {cause}")
