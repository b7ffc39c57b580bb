"""A capture's progress: all that a later worker needs to carry on without paying twice."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from grask_core.stages.evidence import Excerpt, hunks_from, quotes_from
from grask_core.stages.material import Material
from grask_core.states import Angle, Signal, Stage
from grask_core.types import Code, Moment, Probe, Seed


@dataclass
class Work:
    """`stage` is the next call to make. `moment` is None until one of `moments` is chosen."""

    stage: Stage = Stage.TRIAGE
    material: Material | None = None
    code_was_read: bool = False
    moments: list[Moment] = field(default_factory=list)
    words_declined: bool = False
    moment: Moment | None = None
    excerpt: Excerpt = field(default_factory=Excerpt)
    seed: Seed | None = None
    angle: Angle | None = None
    drafts: int = 0
    feedback: str = ""
    probe: Probe | None = None
    tells: list[str] = field(default_factory=list)
    rejections: list[tuple[str, str]] = field(default_factory=list)

    def reject(self, stage: Stage, reasons: list[str]) -> None:
        self.rejections += [(stage, reason) for reason in reasons]

    def packed(self) -> bytes:
        return zlib.compress(json.dumps(_named(vars(self))).encode(), 1)


def unpack(stored: bytes) -> Work:
    saved = json.loads(zlib.decompress(stored))
    work = Work(**saved)
    work.stage, work.angle = Stage(work.stage), work.angle and Angle(work.angle)
    work.moments = [_moment(each) for each in saved.get("moments", ())]
    work.rejections = [(stage, reason) for stage, reason in work.rejections]
    if material := saved.get("material"):
        work.material = Material(
            tuple(material["shown"]),
            tuple(material["earlier"]),
            quotes_from(material["quotes"]),
            hunks_from(material["digest"]),
            hunks_from(material["earlier_code"]),
        )
    if excerpt := saved.get("excerpt"):
        work.excerpt = Excerpt(quotes_from(excerpt["quotes"]), hunks_from(excerpt["hunks"]))
    if moment := saved.get("moment"):
        work.moment = _moment(moment)
    if seed := saved.get("seed"):
        work.seed = Seed(**{**_with_tuples(seed), "signal": Signal(seed["signal"])})
    if probe := saved.get("probe"):
        code = probe.get("code") and Code(**_with_tuples(probe["code"]))
        work.probe = Probe(**{**_with_tuples(probe), "code": code})
    return work


def _named(value: Any) -> Any:
    """Fields are stored by name, so that their order is free to change."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _named(item) for name, item in value.items()}
    return [_named(item) for item in value] if isinstance(value, (list, tuple)) else value


def _moment(saved: dict[str, Any]) -> Moment:
    return Moment(**{**saved, "signal": Signal(saved["signal"])})


def _with_tuples(saved: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(item) if isinstance(item, list) else item for name, item in saved.items()}
