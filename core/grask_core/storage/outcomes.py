"""Finishing a capture: its verdict, seed, question and topics, in one transaction."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from grask_core import clock
from grask_core.states import Angle, CaptureKind, CaptureState, Silence, Stage, Verdict
from grask_core.storage import captures, spend, topics
from grask_core.storage.captures import Capture
from grask_core.storage.database import Database
from grask_core.types import Moment, Probe, Seed


class Findings(NamedTuple):
    """`seed` is a new one: a follow-up or a retry already has its seed stored."""

    verdict: Verdict
    detail: str | None = None
    silence: Silence | None = None
    rejections: Sequence[tuple[str, str]] = ()
    moments: Sequence[Moment] = ()
    chosen: Moment | None = None
    seed: Seed | None = None
    excerpt: str = ""
    probe: Probe | None = None
    angle: Angle | None = None


def finish(db: Database, capture: Capture, found: Findings) -> None:
    with db.transaction():
        captures.require_open(db, capture.id)
        bill = spend.bill_of(db, capture.id)
        seed_id, probe_id, discarded = capture.seed_id, None, 0.0
        if found.seed:
            seed_id = _add_seed(db, capture, found.seed, found.excerpt, bill)
        else:
            discarded += bill.usd(Stage.SEED)
        if found.probe and capture.probe_id:
            probe_id = capture.probe_id
            db.update("probes", probe_id, unchecked=None, reasons=json.dumps(found.probe.reasons))
        elif found.probe and seed_id is not None:
            probe_id = _add_probe(db, seed_id, found.probe, found.angle, bill)
        else:
            discarded += bill.usd(Stage.PROBE, Stage.VERIFY)
        _add_occurrences(db, capture, found, seed_id)
        _update_session(db, capture, found, bill, discarded)
        db.update(
            "captures",
            capture.id,
            state=CaptureState.FINISHED,
            faults=capture.faults,
            verdict=found.verdict,
            detail=found.detail,
            silence=found.silence,
            rejections=json.dumps(list(found.rejections)) if found.rejections else None,
            cost_usd=bill.usd(*Stage),
            discarded_usd=discarded or None,
            seed_id=seed_id,
            probe_id=probe_id,
            updated_at=clock.stamp(),
            **dict.fromkeys(("progress", "topic", "slot", "pid", "waiting_for")),
        )


def _add_seed(db: Database, capture: Capture, seed: Seed, excerpt: str, bill: spend.Bill) -> int:
    return db.insert(
        "seeds",
        session_id=capture.session_id,
        turn=seed.turn,
        signal=seed.signal,
        topic=seed.topic,
        quotes=json.dumps(seed.quotes),
        refs=json.dumps(seed.refs),
        decision=seed.decision,
        hypothesis=seed.hypothesis,
        cost_usd=bill.usd(Stage.SEED),
        duration_ms=bill.ms(Stage.SEED),
        # The seven days in which a seed can be retried run from its capture.
        created_at=capture.created_at,
        excerpt=excerpt,
        happened_at=capture.happened_at,
    )


def _add_probe(
    db: Database, seed_id: int, probe: Probe, angle: Angle | None, bill: spend.Bill
) -> int:
    return db.insert(
        "probes",
        id=db.next_question_id(),
        seed_id=seed_id,
        question=probe.stem,
        criteria="[]",
        options=json.dumps(probe.options),
        correct_idx=probe.key,
        explanation=probe.explanation,
        cost_usd=bill.usd(Stage.PROBE, Stage.VERIFY),
        duration_ms=bill.ms(Stage.PROBE, Stage.VERIFY),
        created_at=clock.stamp(),
        reasons=json.dumps(probe.reasons) if probe.reasons else None,
        follow_up=angle,
        code=json.dumps(probe.code._asdict()) if probe.code else None,
    )


def _add_occurrences(db: Database, capture: Capture, found: Findings, seed_id: int | None) -> None:
    """Moments of one session on one topic count once, and the chosen one carries the seed."""
    for moment in sorted(dict.fromkeys(found.moments), key=lambda moment: moment != found.chosen):
        topic_id = topics.identify(db, moment.topic, moment.topic_id)
        carried = seed_id if found.seed and moment == found.chosen else None
        counted = "SELECT 1 FROM occurrences WHERE topic_id = ? AND session_id = ?"
        if carried or not db.row(counted, topic_id, capture.session_id):
            topics.add_occurrence(
                db, topic_id, moment.topic, capture.session_id, capture.happened_at, carried
            )


def _update_session(
    db: Database, capture: Capture, found: Findings, bill: spend.Bill, discarded: float
) -> None:
    db.run(
        """UPDATE sessions SET cost_usd = coalesce(cost_usd, 0) + ?,
           duration_ms = coalesce(duration_ms, 0) + ?,
           discarded_usd = nullif(coalesce(discarded_usd, 0) + ?, 0) WHERE session_id = ?""",
        *(bill.usd(Stage.TRIAGE), bill.ms(Stage.TRIAGE), discarded, capture.session_id),
    )
    if not captures.is_latest_of_session(db, capture):
        return
    if capture.kind is CaptureKind.SESSION:
        db.run(
            """UPDATE sessions SET verdict = ?, signal = ?, topic = ?, discard_reason = ?,
               triaged_at = ? WHERE session_id = ?""",
            found.verdict,
            found.chosen.signal if found.chosen else None,
            found.chosen.topic if found.chosen else None,
            found.detail if found.verdict in (Verdict.DECLINED, Verdict.UNVERIFIED) else None,
            clock.stamp(),
            capture.session_id,
        )
    elif capture.kind is CaptureKind.RETRY and found.probe:
        db.run(
            """UPDATE sessions SET verdict = 'ask'
               WHERE session_id = ? AND verdict IN ('error', 'unverified')""",
            capture.session_id,
        )
