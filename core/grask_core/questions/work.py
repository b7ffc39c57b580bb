"""A job's progress: all that a later worker needs to carry on without paying twice."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from grask_core.questions.evidence import Excerpt, excerpt_from, hunks_from, quotes_from
from grask_core.questions.material import Material
from grask_core.states import Angle, Signal, Stage
from grask_core.types import Candidate, Claim, Code, Origin, Question


@dataclass
class Work:
    """`stage` is the next call to make. `candidate` is None until one of `candidates` is chosen.

    `tried` are the positions of candidates that came to nothing. `look` are the names still to be
    looked up, in the files at `origin` if `may_look_up` allows it. `denied` are the deny rules of
    the session's command line, which no settings file shows to a later worker.
    """

    stage: Stage = Stage.TRIAGE
    material: Material | None = None
    origin: Origin | None = None
    may_look_up: bool = True
    denied: list[str] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    tried: list[int] = field(default_factory=list)
    look: list[str] = field(default_factory=list)
    candidate: Candidate | None = None
    excerpt: Excerpt = field(default_factory=Excerpt)
    claim: Claim | None = None
    angle: Angle | None = None
    drafts: int = 0
    feedback: str = ""
    question: Question | None = None
    # What `gates.giveaways` found in the best draft.
    tells: list[str] = field(default_factory=list)

    def packed(self) -> bytes:
        return zlib.compress(json.dumps(_named(vars(self))).encode(), 1)


def unpack(stored: bytes) -> Work:
    saved = json.loads(zlib.decompress(stored))
    work = Work(**saved)
    work.stage, work.angle = Stage(work.stage), work.angle and Angle(work.angle)
    work.candidates = [_candidate(each) for each in saved.get("candidates", ())]
    if material := saved.get("material"):
        work.material = Material(
            tuple(material["shown"]),
            tuple(material["earlier"]),
            quotes_from(material["quotes"]),
            hunks_from(material["code"]),
            hunks_from(material["earlier_code"]),
        )
    if excerpt := saved.get("excerpt"):
        work.excerpt = excerpt_from(excerpt)
    if origin := saved.get("origin"):
        work.origin = Origin(**origin)
    if candidate := saved.get("candidate"):
        work.candidate = _candidate(candidate)
    if claim := saved.get("claim"):
        work.claim = Claim(**{**_with_tuples(claim), "signal": Signal(claim["signal"])})
    if question := saved.get("question"):
        code = question.get("code") and Code(**_with_tuples(question["code"]))
        work.question = Question(**{**_with_tuples(question), "code": code})
    return work


def _named(value: Any) -> Any:
    """Fields are stored by name, so that their order is free to change."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _named(item) for name, item in value.items()}
    return [_named(item) for item in value] if isinstance(value, (list, tuple)) else value


def _candidate(saved: dict[str, Any]) -> Candidate:
    return Candidate(**{**_with_tuples(saved), "signal": Signal(saved["signal"])})


def _with_tuples(saved: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(item) if isinstance(item, list) else item for name, item in saved.items()}
