"""A capture's progress: all that a later worker needs to carry on without paying twice."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass, field, fields
from typing import Any

from grask_core.stages.material import Material
from grask_core.types import Edit, Exchange, Moment, Probe, Seed


@dataclass
class Work:
    stage: str = "triage"
    # A live session that gives no question hands its slot to an overdue topic.
    offers_slot: bool = False
    material: Material | None = None
    moments: list[Moment] = field(default_factory=list)
    moment: Moment | None = None
    excerpt: str = ""
    seed: Seed | None = None
    angle: str | None = None
    drafts: int = 0
    feedback: str = ""
    probe: Probe | None = None
    tells: list[str] = field(default_factory=list)
    rejections: list[tuple[str, str]] = field(default_factory=list)

    def reject(self, stage: str, reasons: list[str]) -> None:
        self.rejections += [(stage, reason) for reason in reasons]

    def packed(self) -> bytes:
        """Tuples are stored by position, so their types may gain fields only at the end."""
        return zlib.compress(json.dumps(vars(self)).encode(), 1)


def unpack(stored: bytes) -> Work:
    known = {each.name for each in fields(Work)}
    saved = json.loads(zlib.decompress(stored))
    work = Work(**{name: value for name, value in saved.items() if name in known})
    if saved["material"]:
        shown, earlier, exchanges = saved["material"][:3]
        by_turn = {int(turn): _exchange(values) for turn, values in exchanges.items()}
        work.material = Material(tuple(shown), tuple(earlier), by_turn)
    work.moments = [_rebuild(Moment, values) for values in saved["moments"]]
    work.moment = _rebuild(Moment, saved["moment"])
    work.seed = _rebuild(Seed, saved["seed"])
    work.probe = _rebuild(Probe, saved["probe"])
    work.rejections = [(stage, reason) for stage, reason in saved["rejections"]]
    return work


def _exchange(values: list[Any]) -> Exchange:
    turn, words, replies, edits = values[:4]
    return Exchange(turn, words, tuple(replies), tuple(_rebuild(Edit, edit) for edit in edits))


def _rebuild(kind: Any, values: list[Any] | None) -> Any:
    if values is None:
        return None
    known = values[: len(kind._fields)]
    return kind(*(tuple(value) if isinstance(value, list) else value for value in known))
