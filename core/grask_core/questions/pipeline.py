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
from grask_core.questions import choosing, claims, gates, triage, verify, writing
from grask_core.questions.evidence import Speaker
from grask_core.questions.excerpt import excerpt_around
from grask_core.questions.material import Material
from grask_core.questions.prompting import field
from grask_core.questions.work import Work
from grask_core.states import Failure, Silence, Stage, Verdict
from grask_core.types import Candidate, Model, Question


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

    def topic_state(self, candidate: Candidate) -> choosing.TopicState: ...

    def topic_named(self, name: str) -> int | None: ...

    def supply_limit(self) -> Silence | None:
        """Why no question from code is wanted now, if none is."""

    def follow_up_is_due(self) -> bool: ...

    def asked_before(self, work: Work) -> Sequence[Question]: ...

    def recent_questions(self) -> Sequence[Question]: ...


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
            return self._claim(work) if work.candidate else self._select(work)
        return self._question(work) if work.stage is Stage.PROBE else self._verify(work)

    def _triage(self, work: Work) -> Conclusion | None:
        material = self._sendable(work)
        if material.code and self._memory.follow_up_is_due():
            material = material._replace(code=())
        if material.shown or material.code:
            known = self._memory.known_topics(material.text())
            reply = self._model(triage.request(material, known))
            work.candidates, rejections = triage.read_candidates(reply.data, material, known)
            work.reject(Stage.TRIAGE, rejections)
            work.reject(Stage.TRIAGE, ["relabelled" for m in work.candidates if m.relabelled_from])
        assert work.material
        work.code_was_read = material.code == work.material.code
        work.stage = Stage.SEED
        return None

    def _select(self, work: Work) -> Conclusion | None:
        from_words = [candidate for candidate in work.candidates if candidate.signal.is_from_words]
        shipped = [candidate for candidate in work.candidates if not candidate.signal.is_from_words]
        work.candidate = None if work.words_declined else self._choose(work, from_words)
        if work.candidate is None:
            if self._memory.follow_up_is_due():
                return silent(Silence.FOLLOW_UP_FIRST)
            if (shipped or not work.code_was_read) and (limit := self._memory.supply_limit()):
                return silent(limit)
            work.candidate = self._choose(work, shipped)
        if work.candidate is None:
            return silent(Silence.TOPIC_CLOSED if work.candidates else Silence.NOTHING_TO_ASK)
        work.excerpt = excerpt_around(self._sendable(work), work.candidate)
        if work.candidate.file:
            work.claim = claims.from_code(work.candidate, work.excerpt)
            work.material, work.stage = None, Stage.PROBE
        return None

    def _choose(self, work: Work, candidates: Sequence[Candidate]) -> Candidate | None:
        candidate, passed_over = choosing.choose(candidates, self._memory.topic_state)
        work.reject(Stage.TRIAGE, passed_over)
        return candidate

    def _sendable(self, work: Work) -> Material:
        assert work.material
        if self._memory.supply_limit():
            return work.material._replace(code=(), earlier_code=())
        return work.material

    def _claim(self, work: Work) -> Conclusion | None:
        assert work.material and work.candidate
        candidate = work.candidate
        reply = self._model(claims.request(candidate, work.excerpt))
        typed = [*work.material.said(Speaker.DEVELOPER).values(), candidate.quote]
        found, dropped = claims.read_claim(reply.data, candidate, typed, work.excerpt)
        work.reject(Stage.SEED, dropped)
        if isinstance(found, claims.NoClaim):
            ending = Conclusion(*found)
        elif closed_because := self._join_known_topic(work, found.topic):
            ending = silent(Silence.TOPIC_CLOSED, closed_because)
        else:
            work.claim, work.material, work.stage = found, None, Stage.PROBE
            return None
        if work.words_declined or not candidate.signal.is_from_words:
            return ending
        if not any(other.file for other in work.candidates):
            return ending
        work.reject(Stage.SEED, [ending.detail or ""])
        work.words_declined, work.candidate = True, None
        return None

    def _join_known_topic(self, work: Work, heading: str) -> str | None:
        """The seed can give a topic that triage took for new the very name of a known one.

        Returns why that topic is closed, if it is.
        """
        assert work.candidate
        if work.candidate.topic_id or self._memory.topic_named(work.candidate.topic):
            return None
        joined = work.candidate._replace(topic_id=self._memory.topic_named(heading))
        if joined.topic_id is None:
            return None
        work.candidates = [
            joined if candidate == work.candidate else candidate for candidate in work.candidates
        ]
        work.candidate = joined
        return self._memory.topic_state(joined).closed_because

    def _question(self, work: Work) -> Conclusion | None:
        assert work.claim
        # A capture can wait for days between two calls, and the inbox can fill meanwhile.
        if work.candidate and work.candidate.file and (limit := self._memory.supply_limit()):
            work.claim = None
            return silent(limit)
        asked = self._memory.asked_before(work)
        request = writing.request(work.claim, work.excerpt, work.angle, asked, work.feedback)
        try:
            reply = self._model(request).data
        except CallFailed as failure:
            if failure.kind != Failure.BAD_REPLY:
                raise
            faults = [FAILURES[failure.kind]]
        else:
            if reply.get("decline"):
                work.claim = None
                return Conclusion(Verdict.DECLINED, field(reply["decline"]))
            faults = self._keep_if_best(work, *writing.read_draft(reply, work.excerpt), asked)
            work.feedback = writing.feedback_on(reply, faults) if faults else ""
        work.drafts += 1
        work.reject(Stage.PROBE, faults)
        if faults and work.drafts < limits.QUESTION_ATTEMPTS:
            return None
        if work.question is None:
            detail = f"no usable question in {work.drafts} attempts: {faults[0]}"
            return Conclusion(Verdict.ERROR, detail)
        work.question, work.stage = writing.shuffled(work.question, self._chance), Stage.VERIFY
        return None

    def _keep_if_best(
        self, work: Work, draft: Question, faults_of_code: list[str], asked: Sequence[Question]
    ) -> list[str]:
        """Returns what is wrong with the draft."""
        if defects := faults_of_code + gates.defects(draft, asked):
            return defects
        tells = gates.tells(draft, self._memory.recent_questions())
        if work.question is None or len(tells) <= len(work.tells):
            work.question, work.tells = draft, tells
        return tells

    def _verify(self, work: Work) -> Conclusion:
        assert work.question
        reply = self._model(
            verify.request(work.question.stem, work.question.options, work.question.code)
        )
        judged = verify.read_judgement(reply.data, work.question)
        if isinstance(judged, str):
            return Conclusion(Verdict.UNVERIFIED, judged)
        work.question = judged
        kept_although = f"kept although {'; '.join(work.tells)}" if work.tells else None
        return Conclusion(Verdict.ASK, kept_although)
