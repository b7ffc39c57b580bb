"""Every state that is stored or reported, as a type. Each value is its stored and JSON form."""

from __future__ import annotations

from enum import Enum


class State(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Signal(State):
    """Why a candidate is worth a question, strongest first."""

    EXPLAINED_IT_BACK = "explained_it_back"
    ASKED_WHY = "asked_why"
    PUSHED_BACK = "pushed_back"
    NEW_PATTERN = "new_pattern"
    EXPLAINED_AT_LENGTH = "explained_at_length"

    @property
    def is_from_words(self) -> bool:
        """The others rest on what was shipped or accepted, and claim nothing of the developer."""
        return self not in (Signal.NEW_PATTERN, Signal.EXPLAINED_AT_LENGTH)


class Stage(State):
    """A kind of model call, and so how far a job has got."""

    TRIAGE = "triage"
    SEED = "seed"
    PROBE = "probe"
    VERIFY = "verify"


class Trigger(State):
    """What started a job."""

    ENDED = "ended"
    IDLE = "idle"
    NOW = "now"
    CATCH_UP = "catch_up"
    # The `grask ask` command.
    ASK = "ask"


class Skip(State):
    """Why a session is not read now."""

    PAUSED = "paused"
    EXCLUDED = "excluded"
    EMPTY = "no_turns"
    NOTHING_NEW = "seen"
    BACKING_OFF = "held"
    ASKED_TODAY = "asked_today"
    OTHER_ACCOUNT = "other_account"


class JobKind(State):
    """What a job works from: a session's new turns and edits, or a stored claim."""

    SESSION = "session"
    FOLLOW_UP = "follow_up"
    RETRY = "retry"


class JobState(State):
    QUEUED = "queued"
    RUNNING = "running"
    DEFERRED = "deferred"
    # Its code waits until there is room for another question.
    UNREAD = "unread"
    FINISHED = "finished"


class Verdict(State):
    """What came of a job, and so of its session."""

    QUESTION = "ask"
    SILENT = "silent"
    DECLINED = "declined"
    UNVERIFIED = "unverified"
    ERROR = "error"
    CAPTURING = "capturing"
    UNREAD = "unread"


class Silence(State):
    """Why a job gave no question. None of these reveals what a model thought."""

    NOTHING_TO_ASK = "nothing_to_ask"
    ENOUGH_WAITING = "enough_waiting"
    ENOUGH_TODAY = "enough_today"
    TOPIC_CLOSED = "topic_closed"
    FOLLOW_UP_FIRST = "follow_up_first"
    CODE_SET_ASIDE = "code_set_aside"
    CODE_GONE = "code_gone"
    NO_ROOM = "no_room"
    CANCELLED = "cancelled"
    EXCLUDED = "excluded"


class Angle(State):
    """How a follow-up approaches its topic."""

    ANOTHER_ANGLE = "another_angle"
    UNDERNEATH = "underneath"
    WHAT_BREAKS = "what_breaks"


class Obstacle(State):
    """Why a follow-up that is on the schedule is not written."""

    EXCLUDED = "excluded"
    REFUSED = "refused"
    OTHER_ACCOUNT = "other account"


class Outcome(State):
    """What the developer did with a question. ERROR closes one too malformed to grade.

    EXPIRED is never stored: it is for a question that got no answer in time.
    """

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    PREMISE_REJECTED = "premise_rejected"
    EXPIRED = "expired"
    ERROR = "error"


class StopReason(State):
    PAUSED = "paused"
    QUIET = "quiet"
    AWAY = "away"


class Failure(State):
    """Why a model call gave no reply, or was not made."""

    USAGE_LIMIT = "usage_limit"
    PLAN_LIMIT = "plan_limit"
    UNKNOWN_ACCOUNT = "unknown_account"
    OVERLOADED = "overloaded"
    NETWORK = "network"
    NO_LOGIN = "no_login"
    CLOUD_LOGIN = "cloud_login"
    NO_CLI = "no_cli"
    OLD_CLI = "old_cli"
    TIMEOUT = "timeout"
    SERVER_ERROR = "server_error"
    TOO_LONG = "too_long"
    TOO_COSTLY = "too_costly"
    REFUSED = "refused"
    BAD_REPLY = "bad_reply"
    CLI_ERROR = "cli_error"
    BUDGET = "budget"
    STOPPED = "held"
    OTHER_ACCOUNT = "other_account"
    UNCHECKED = "unchecked"
    UNSTORED = "unstored"
    INTERRUPTED = "interrupted"


class QuestionState(State):
    """What has become of a question that a surface is showing."""

    PENDING = "pending"
    ANSWERED = "answered"
    EXPIRED = "expired"
    CODE_GONE = "code_gone"
    GONE = "gone"


class EmptyReason(State):
    """Why no question waits, where the reason is not a `StopReason`."""

    OVER_CAP = "over_cap"
    OTHER_ACCOUNT = "other_account"
    CAPTURING = "capturing"
    DEFERRED = "deferred"
    EXCLUDED = "excluded"
    CODE_GONE = "code_gone"
    UNREAD = "unread"
    RETURNED = "returned"
    FAILED = "failed"
    UNVERIFIED = "unverified"
    EXPIRED = "expired"
    CAUGHT_UP = "caught_up"
    NEVER = "never"
    UNAVAILABLE = "unavailable"


class LineKind(State):
    """What a paragraph of a result says."""

    VERDICT = "verdict"
    PICKED = "picked"
    ANSWER = "answer"
    EXPLANATION = "explanation"
    AGAINST = "against"
    CAVEAT = "caveat"
    COMES_BACK = "comes_back"
    FILES = "files"
    TOPIC = "topic"
