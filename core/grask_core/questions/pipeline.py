"""The four stages as steps over a `Work`. A step makes at most one model call, and stores nothing.

A job gives one question at most: from the developer's words, else from a follow-up that is due,
else from the code.
"""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grask_core import limits
from grask_core.errors import FAILURES, CallFailed
from grask_core.questions import choosing, claims, gates, triage, verify, writing
from grask_core.questions.choosing import TopicState
from grask_core.questions.evidence import Speaker
from grask_core.questions.excerpt import excerpt_around
from grask_core.questions.prompting import field
from grask_core.questions.work import Work
from grask_core.states import Failure, Silence, Stage, Verdict
from grask_core.types import Candidate, Model, Question


class Conclusion(NamedTuple):
    """How a job ends. `detail` may quote a model, so only `silence` is ever shown."""

    verdict: Verdict
    detail: str | None = None
    silence: Silence | None = None


class Known(NamedTuple):
    """What earlier sessions mean for the next step."""

    topics: triage.KnownTopics = ()
    topic_states: Mapping[Candidate, TopicState] = {}
    follow_up_is_due: bool = False
    asked_before: Sequence[Question] = ()
    recent: Sequence[Question] = ()


def silent(silence: Silence, detail: str | None = None) -> Conclusion:
    return Conclusion(Verdict.SILENT, detail, silence)


def step(
    work: Work, model: Model, known: Known, chance: random.Random | None = None
) -> Conclusion | None:
    """Advance `work`; a conclusion ends it. CallFailed leaves it where it can be resumed."""
    if work.stage is Stage.TRIAGE:
        _triage(work, model, known)
        return None
    if work.stage is Stage.SEED:
        return _name_claim(work, model) if work.candidate else _choose(work, known)
    if work.stage is Stage.PROBE:
        return _write(work, model, known, chance or random.Random())
    return _verify(work, model)


def drop_candidate(work: Work, ending: Conclusion) -> Conclusion | None:
    """Go on with another candidate from the code if there is one, or else end like this."""
    work.claim = None
    if work.material is None or work.candidate is None:
        return ending
    work.tried.append(work.candidates.index(work.candidate))
    if not _untried(work):
        return ending
    work.stage, work.candidate, work.question = Stage.SEED, None, None
    work.drafts, work.feedback = 0, ""
    return None


def _triage(work: Work, model: Model, known: Known) -> None:
    material = work.material
    if material and (material.shown or material.code):
        reply = model(triage.request(material, known.topics))
        work.candidates, _ = triage.read_candidates(reply.data, material, known.topics)
    work.stage = Stage.SEED


def _untried(work: Work) -> list[Candidate]:
    """Each try costs a call, so once one has failed, only the best code candidates are tried."""
    if not work.tried:
        return work.candidates
    tried = [work.candidates[position] for position in work.tried]
    in_code = [each for each in work.candidates if each.file][: limits.CODE_CANDIDATES]
    return [each for each in in_code if each not in tried]


def _choose(work: Work, known: Known) -> Conclusion | None:
    assert work.material
    chosen = choosing.choose(_untried(work), known.topic_states)
    if known.follow_up_is_due and not (chosen and chosen.signal.is_from_words):
        return silent(Silence.FOLLOW_UP_FIRST)
    if chosen is None:
        return silent(Silence.TOPIC_CLOSED if work.candidates else Silence.NOTHING_TO_ASK)
    work.candidate, work.look = chosen, list(chosen.look)
    work.excerpt = excerpt_around(work.material, chosen)
    if chosen.file:
        work.claim, work.stage = claims.from_code(chosen, work.excerpt), Stage.PROBE
    return None


def _name_claim(work: Work, model: Model) -> Conclusion | None:
    assert work.material and work.candidate
    reply = model(claims.request(work.candidate, work.excerpt))
    typed = [*work.material.said(Speaker.DEVELOPER).values(), work.candidate.quote]
    found = claims.read_claim(reply.data, work.candidate, typed, work.excerpt)
    if isinstance(found, claims.NoClaim):
        return drop_candidate(work, Conclusion(*found))
    work.claim, work.stage = found, Stage.PROBE
    return None


def _write(work: Work, model: Model, known: Known, chance: random.Random) -> Conclusion | None:
    assert work.claim
    asked = known.asked_before
    try:
        reply = model(writing.request(work.claim, work.excerpt, work.angle, asked, work.feedback))
    except CallFailed as failure:
        if failure.kind != Failure.BAD_REPLY:
            raise
        faults = [FAILURES[failure.kind]]
    else:
        if reply.data.get("decline"):
            return drop_candidate(work, Conclusion(Verdict.DECLINED, field(reply.data["decline"])))
        faults = _keep_if_best(work, *writing.read_draft(reply.data, work.excerpt), known)
        work.feedback = writing.feedback_on(reply.data, faults) if faults else ""
    work.drafts += 1
    if faults and work.drafts < limits.QUESTION_ATTEMPTS:
        return None
    if work.question is None:
        detail = f"no usable question in {work.drafts} attempts: {faults[0]}"
        return Conclusion(Verdict.ERROR, detail)
    work.question, work.stage = writing.shuffled(work.question, chance), Stage.VERIFY
    return None


def _keep_if_best(work: Work, draft: Question, code_faults: list[str], known: Known) -> list[str]:
    """Returns what is wrong with the draft."""
    if defects := code_faults + gates.defects(draft, known.asked_before):
        return defects
    giveaways = gates.giveaways(draft, known.recent)
    if work.question is None or len(giveaways) <= len(work.tells):
        work.question, work.tells = draft, giveaways
    return giveaways


def _verify(work: Work, model: Model) -> Conclusion:
    assert work.question
    reply = model(verify.request(work.question.stem, work.question.options, work.question.code))
    judged = verify.read_judgement(reply.data, work.question)
    if isinstance(judged, str):
        return Conclusion(Verdict.UNVERIFIED, judged)
    work.question = judged
    kept_although = f"kept although {'; '.join(work.tells)}" if work.tells else None
    return Conclusion(Verdict.QUESTION, kept_although)
