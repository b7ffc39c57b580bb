"""The four stages as steps over a `Work`. A step makes at most one model call, and stores nothing.

A reading gives one question at most: from the developer's words, else from a follow-up that is
due, else from what was shipped.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from grask_core import limits
from grask_core.errors import FAILURES, CallFailed
from grask_core.stages import gates, probe, seed, selection, triage, verify
from grask_core.stages.evidence import Speaker
from grask_core.stages.excerpt import excerpt_around
from grask_core.stages.material import Material
from grask_core.stages.prompting import field
from grask_core.stages.work import Work
from grask_core.states import Failure, Silence, Stage, Verdict
from grask_core.types import Model, Moment, Probe


class Conclusion(NamedTuple):
    """How a capture ends. `detail` may quote a model, so only `silence` is ever shown."""

    verdict: Verdict
    detail: str | None = None
    silence: Silence | None = None


def silent(silence: Silence, detail: str | None = None) -> Conclusion:
    return Conclusion(Verdict.SILENT, detail, silence)


class Memory(Protocol):
    """What earlier sessions have to say about this one."""

    def known_topics(self, words: str) -> triage.KnownTopics: ...

    def topic_state(self, moment: Moment) -> selection.TopicState: ...

    def topic_named(self, name: str) -> int | None: ...

    def supply_limit(self) -> Silence | None:
        """Why no question from code is wanted now, if none is."""

    def follow_up_is_due(self) -> bool: ...

    def asked_before(self, work: Work) -> Sequence[Probe]: ...

    def recent_probes(self) -> Sequence[Probe]: ...


class Pipeline:
    def __init__(self, model: Model, memory: Memory, chance: random.Random | None = None) -> None:
        self._model = model
        self._memory = memory
        self._chance = chance or random.Random()

    def step(self, work: Work) -> Conclusion | None:
        """Advance `work`; a conclusion ends it. CallFailed leaves it where it can be resumed."""
        if work.stage is Stage.TRIAGE:
            return self._triage(work)
        if work.stage is Stage.SEED:
            return self._seed(work) if work.moment else self._select(work)
        return self._probe(work) if work.stage is Stage.PROBE else self._verify(work)

    def _triage(self, work: Work) -> Conclusion | None:
        material = self._sendable(work)
        if material.digest and self._memory.follow_up_is_due():
            material = material._replace(digest=())
        if material.shown or material.digest:
            known = self._memory.known_topics(material.text())
            reply = self._model(triage.request(material, known))
            work.moments, rejections = triage.read_moments(reply.data, material, known)
            work.reject(Stage.TRIAGE, rejections)
            work.reject(Stage.TRIAGE, ["relabelled" for m in work.moments if m.relabelled_from])
        assert work.material
        work.code_was_read = material.digest == work.material.digest
        work.stage = Stage.SEED
        return None

    def _select(self, work: Work) -> Conclusion | None:
        from_words = [moment for moment in work.moments if moment.signal.is_from_words]
        shipped = [moment for moment in work.moments if not moment.signal.is_from_words]
        work.moment = None if work.words_declined else self._choose(work, from_words)
        if work.moment is None:
            if self._memory.follow_up_is_due():
                return silent(Silence.FOLLOW_UP_FIRST)
            if (shipped or not work.code_was_read) and (limit := self._memory.supply_limit()):
                return silent(limit)
            work.moment = self._choose(work, shipped)
        if work.moment is None:
            return silent(Silence.TOPIC_CLOSED if work.moments else Silence.NOTHING_TO_ASK)
        work.excerpt = excerpt_around(self._sendable(work), work.moment)
        if work.moment.file:
            work.seed = seed.from_code(work.moment, work.excerpt)
            work.material, work.stage = None, Stage.PROBE
        return None

    def _choose(self, work: Work, moments: Sequence[Moment]) -> Moment | None:
        moment, passed_over = selection.choose(moments, self._memory.topic_state)
        work.reject(Stage.TRIAGE, passed_over)
        return moment

    def _sendable(self, work: Work) -> Material:
        assert work.material
        if self._memory.supply_limit():
            return work.material._replace(digest=(), earlier_code=())
        return work.material

    def _seed(self, work: Work) -> Conclusion | None:
        assert work.material and work.moment
        moment = work.moment
        reply = self._model(seed.request(moment, work.excerpt))
        typed = [*work.material.said(Speaker.DEVELOPER).values(), moment.quote]
        found, dropped = seed.read_seed(reply.data, moment, typed, work.excerpt)
        work.reject(Stage.SEED, dropped)
        if isinstance(found, seed.NoSeed):
            ending = Conclusion(*found)
        elif closed_because := self._join_known_topic(work, found.topic):
            ending = silent(Silence.TOPIC_CLOSED, closed_because)
        else:
            work.seed, work.material, work.stage = found, None, Stage.PROBE
            return None
        if work.words_declined or not moment.signal.is_from_words:
            return ending
        if not any(other.file for other in work.moments):
            return ending
        work.reject(Stage.SEED, [ending.detail or ""])
        work.words_declined, work.moment = True, None
        return None

    def _join_known_topic(self, work: Work, heading: str) -> str | None:
        """The seed can give a topic that triage took for new the very name of a known one.

        Returns why that topic is closed, if it is.
        """
        assert work.moment
        if work.moment.topic_id or self._memory.topic_named(work.moment.topic):
            return None
        joined = work.moment._replace(topic_id=self._memory.topic_named(heading))
        if joined.topic_id is None:
            return None
        work.moments = [joined if moment == work.moment else moment for moment in work.moments]
        work.moment = joined
        return self._memory.topic_state(joined).closed_because

    def _probe(self, work: Work) -> Conclusion | None:
        assert work.seed
        # A capture can wait for days between two calls, and the inbox can fill meanwhile.
        if work.moment and work.moment.file and (limit := self._memory.supply_limit()):
            work.seed = None
            return silent(limit)
        asked = self._memory.asked_before(work)
        request = probe.request(work.seed, work.excerpt, work.angle, asked, work.feedback)
        try:
            reply = self._model(request).data
        except CallFailed as failure:
            if failure.kind != Failure.BAD_REPLY:
                raise
            faults = [FAILURES[failure.kind]]
        else:
            if reply.get("decline"):
                work.seed = None
                return Conclusion(Verdict.DECLINED, field(reply["decline"]))
            faults = self._keep_if_best(work, *probe.read_draft(reply, work.excerpt), asked)
            work.feedback = probe.feedback_on(reply, faults) if faults else ""
        work.drafts += 1
        work.reject(Stage.PROBE, faults)
        if faults and work.drafts < limits.PROBE_ATTEMPTS:
            return None
        if work.probe is None:
            detail = f"no usable question in {work.drafts} attempts: {faults[0]}"
            return Conclusion(Verdict.ERROR, detail)
        work.probe, work.stage = probe.shuffled(work.probe, self._chance), Stage.VERIFY
        return None

    def _keep_if_best(
        self, work: Work, draft: Probe, faults_of_code: list[str], asked: Sequence[Probe]
    ) -> list[str]:
        """Returns what is wrong with the draft."""
        if defects := faults_of_code + gates.defects(draft, asked):
            return defects
        tells = gates.tells(draft, self._memory.recent_probes())
        if work.probe is None or len(tells) <= len(work.tells):
            work.probe, work.tells = draft, tells
        return tells

    def _verify(self, work: Work) -> Conclusion:
        assert work.probe
        reply = self._model(verify.request(work.probe.stem, work.probe.options, work.probe.code))
        judged = verify.read_judgement(reply.data, work.probe)
        if isinstance(judged, str):
            return Conclusion(Verdict.UNVERIFIED, judged)
        work.probe = judged
        kept_although = f"kept although {'; '.join(work.tells)}" if work.tells else None
        return Conclusion(Verdict.ASK, kept_although)
