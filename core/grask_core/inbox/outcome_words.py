"""The one wording of what came of a job."""

from __future__ import annotations

from grask_core import limits
from grask_core.states import Silence, Verdict

_VERDICTS: dict[str | None, str] = {
    Verdict.QUESTION: "gave a question",
    Verdict.DECLINED: "had an idea, but not worth a question",
    Verdict.UNVERIFIED: "its question failed the check",
    Verdict.ERROR: "failed",
    Verdict.CAPTURING: "being read",
    Verdict.UNREAD: "code unread, due to the question limits",
}
_SILENCES: dict[str | None, str] = {
    Silence.NOTHING_TO_ASK: "nothing worth asking",
    Silence.ENOUGH_WAITING: "code unread, as enough questions were waiting",
    Silence.ENOUGH_TODAY: "code unread, after enough questions for one day",
    Silence.TOPIC_CLOSED: "its topic was muted or already asked",
    Silence.FOLLOW_UP_FIRST: "a follow-up took its turn",
    Silence.CODE_SET_ASIDE: "code unread, kept for later",
    Silence.CODE_GONE: "its code was gone before it could be read",
    Silence.NO_ROOM: f"code still unread after {limits.QUESTION_DAYS} days",
    Silence.CANCELLED: "cancelled",
    Silence.EXCLUDED: "its folder is excluded",
}


def describe(verdict: str | None, silence: str | None = None) -> str:
    """A lower-case phrase that can follow a session's name and a colon."""
    return _VERDICTS.get(verdict) or _SILENCES.get(silence, "no question")
