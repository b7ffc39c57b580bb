"""Taking over what format 2 stored: controls, excerpts, saved progress and unchecked questions.

It writes format 3's JSON by hand, so that a later change to the stages cannot alter this step.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import zlib
from typing import Any

from grask_core import clock, limits
from grask_core.privacy.masking.secrets import mask
from grask_core.storage import data_folders, settings
from grask_core.storage.connection import IN_MEMORY, Connection
from grask_core.storage.controls import BUDGET, LAST_FORGET, UNTIL_RESUMED, YES, Controls, Kind

_PASSAGE = re.compile(r'<(developer|agent|edit) n="(\d+)">\n(.*?)\n</\1>', re.DOTALL)
# Format 2 stored these by position.
_CANDIDATE = ("turn", "quote", "signal", "topic", "shows", "topic_id", "relabelled_from")
_CLAIM = ("turn", "signal", "topic", "hypothesis", "quotes", "refs", "decision")
_QUESTION = ("stem", "options", "key", "explanation", "reasons")


def take_over(db: Connection, controls: Controls) -> None:
    _count_edits_as_read(db)
    _move_controls_out(db, controls)
    _convert_saved_work(db)
    _queue_checks(db)


def _count_edits_as_read(db: Connection) -> None:
    """Format 2 kept no record of edits. A session's last job covers all that came before it."""
    db.run(
        """UPDATE turns SET edits_read_until = coalesce(
               (SELECT max(later.created_at) FROM captures c JOIN captures later USING (session_id)
                WHERE c.id = turns.capture_id AND later.kind = 'session'), ?)""",
        clock.stamp(),
    )


def _move_controls_out(db: Connection, controls: Controls) -> None:
    """Nothing here replaces a control that is already out, since this file may be an old backup."""
    spare = None if db.path == IN_MEMORY else data_folders.spare_controls(os.path.dirname(db.path))
    # For the same reason the spare copy goes first.
    copied = spare[1] if spare else {"pauses": [], "exclusions": [], "settings": []}
    pauses = [*copied["pauses"], *db.rows("SELECT started_at, ends_at FROM pauses")]
    folders = [*copied["exclusions"], *db.rows("SELECT path FROM exclusions")]
    budgets = [*copied["settings"], *db.rows("SELECT name, value FROM settings")]
    controls.add(Kind.PAUSE, ((start, end or UNTIL_RESUMED) for start, end in pauses))
    controls.add(Kind.EXCLUSION, ((folder, YES) for (folder,) in folders))
    controls.add(Kind.SETTING, ((name, usd) for name, usd in budgets if name == BUDGET))
    controls.add(
        Kind.IGNORE_FILE, ((name, "") for name in settings.read(db, "ignored_folders", []))
    )
    for kind, query in (
        (Kind.EXCLUDED_TURN, "SELECT identity, folder FROM excluded_turns"),
        (Kind.WITHHELD_TURN, f"SELECT identity, '{YES}' FROM turns WHERE withheld"),
        (Kind.FORGOTTEN, "SELECT digest, forgotten_at FROM forgotten"),
    ):
        controls.add(kind, ((key, value) for key, value in db.rows(query)))
    if db.row("SELECT 1 FROM forgotten"):
        # Format 2 left forgotten words in forks. This makes the opening that follows erase them.
        controls.add(Kind.SETTING, [(LAST_FORGET, "0")])
    obsolete = (BUDGET, "ignored_folders", "open_topics", "open_seeds")
    db.among("DELETE FROM settings WHERE name IN (?*)", obsolete)
    for table in ("pauses", "exclusions", "excluded_turns", "forgotten"):
        db.run(f"DROP TABLE {table}")
    if spare:
        with contextlib.suppress(OSError):
            os.unlink(spare[0])


def _convert_saved_work(db: Connection) -> None:
    for claim_id, text in db.rows("SELECT id, excerpt FROM seeds WHERE excerpt <> ''"):
        excerpt = json.dumps(_masked(_excerpt(text)), ensure_ascii=False)
        db.update("seeds", claim_id, excerpt=excerpt)
    for job_id, kind, progress in db.rows(
        "SELECT id, kind, progress FROM captures WHERE progress IS NOT NULL"
    ):
        db.run("UPDATE captures SET stage = 'seed' WHERE id = ? AND stage = 'select'", job_id)
        # Progress that is damaged stays so, and its job ends as an error when it is next run.
        with contextlib.suppress(zlib.error, ValueError, TypeError, LookupError):
            saved = json.loads(zlib.decompress(progress))
            question = saved["probe"] and dict(zip(_QUESTION, saved["probe"]))
            trigger = "ended" if saved["offers_slot"] else "catch_up"
            db.update(
                "captures",
                job_id,
                progress=_packed({**_masked(_work(saved)), "probe": question}),
                trigger=trigger if kind == "session" else None,
            )


def _masked(value: Any) -> Any:
    """For text that is kept only to be sent, since older releases masked less."""
    if isinstance(value, dict):
        return {name: _masked(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_masked, value))
    return mask(value) if isinstance(value, str) else value


def _work(saved: dict[str, Any]) -> dict[str, Any]:
    kept = ("angle", "drafts", "feedback", "tells")
    return {
        **{name: saved[name] for name in kept},
        "stage": "seed" if saved["stage"] == "select" else saved["stage"],
        "material": saved["material"] and _material(*saved["material"]),
        "moments": [dict(zip(_CANDIDATE, candidate)) for candidate in saved["moments"]],
        "moment": saved["moment"] and dict(zip(_CANDIDATE, saved["moment"])),
        "excerpt": _excerpt(saved["excerpt"]),
        "seed": saved["seed"] and dict(zip(_CLAIM, saved["seed"])),
    }


def _material(shown: list[int], earlier: list[int], exchanges: dict[str, Any]) -> dict[str, Any]:
    quotes = []
    for turn, words, replies, edits in exchanges.values():
        texts = {
            "developer": words,
            "agent": "\n\n".join(replies),
            "edit": "\n".join(f"{path}\n{diff}" for path, diff in edits),
        }
        quotes += [{"turn": turn, "speaker": who, "text": text} for who, text in texts.items()]
    return {"shown": shown, "earlier": earlier, "quotes": quotes, "digest": [], "earlier_code": []}


def _excerpt(text: str) -> dict[str, Any]:
    passages = _PASSAGE.findall(text) or [("developer", 0, text)] * bool(text)
    quotes = [{"turn": int(turn), "speaker": who, "text": said} for who, turn, said in passages]
    return {"quotes": quotes, "hunks": []}


def _queue_checks(db: Connection) -> None:
    """Format 2 served a question whose check had failed to run. Each now waits for it."""
    for row in db.rows(
        """SELECT p.*, s.session_id, (SELECT paths FROM captures c WHERE c.probe_id = p.id) AS paths
           FROM probes p JOIN seeds s ON s.id = p.seed_id WHERE p.unchecked AND p.created_at >= ?
           AND NOT EXISTS (SELECT 1 FROM asks WHERE probe_id = p.id)""",
        clock.ago(days=limits.QUESTION_DAYS),
    ):
        written = (
            row["question"],
            json.loads(row["options"]),
            row["correct_idx"],
            row["explanation"],
        )
        db.insert(
            "captures",
            session_id=row["session_id"],
            kind="retry",
            turns="[]",
            paths=row["paths"] or "[]",
            state="deferred",
            stage="verify",
            waiting_for="unchecked",
            attempts=0,
            cost_usd=0.0,
            seed_id=row["seed_id"],
            probe_id=row["id"],
            **dict.fromkeys(("happened_at", "created_at", "updated_at"), row["created_at"]),
            progress=_packed({"stage": "verify", "probe": dict(zip(_QUESTION, written))}),
        )


def _packed(work: dict[str, Any]) -> bytes:
    return zlib.compress(json.dumps(work).encode(), 1)
