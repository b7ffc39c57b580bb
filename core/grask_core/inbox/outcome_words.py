"""The one wording of what came of a job."""

from __future__ import annotations

from grask_core import limits
from grask_core.states import Silence, Verdict

_VERDICTS: dict[str | None, str] = {
    Verdict.ASK: "gave a question",
    Verdict.DECLINED: "nothing worth asking, on a closer look",
    Verdict.UNVERIFIED: "its question failed the check",
    Verdict.ERROR: "failed",
    Verdict.CAPTURING: "being read",
    Verdict.UNREAD: "code unread, waiting for room",
}
_SILENCES: dict[str | None, str] = {
    Silence.NOTHING_TO_ASK: "nothing worth asking",
    Silence.ENOUGH_WAITING: "code unread, as enough questions were waiting",
    Silence.ENOUGH_TODAY: "code unread, after enough questions for one day",
    Silence.TOPIC_CLOSED: "its topic was muted or already asked",
    Silence.FOLLOW_UP_FIRST: "a follow-up took its turn",
    Silence.CODE_SET_ASIDE: "code unread, kept for when there is room",
    Silence.CODE_GONE: "its code was gone before it could be read",
    Silence.NO_ROOM: f"code unread, with no room for {limits.QUESTION_DAYS} days",
    Silence.CANCELLED: "cancelled",
    Silence.EXCLUDED: "its folder is excluded",
}


def describe(verdict: str | None, silence: str | None = None) -> str:
    """A lower-case phrase that can follow a session's name and a colon."""
    return _VERDICTS.get(verdict) or _SILENCES.get(silence, "no question")
