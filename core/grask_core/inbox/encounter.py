"""What an inbox that stays open shows, and when that may change."""

from __future__ import annotations

from datetime import timedelta
from typing import Callable

from grask_core import clock, limits
from grask_core.errors import AlreadyAnswered, GraskError, QuestionGone, StorageError
from grask_core.inbox.inbox import Inbox
from grask_core.inbox.result import grade, result_of
from grask_core.states import QuestionState, State
from grask_core.storage import questions
from grask_core.types import Empty, Result, ShownQuestion

_WHY_CLOSED = {
    QuestionState.ANSWERED: "That question was answered somewhere else, and that answer stands.",
    QuestionState.EXPIRED: f"That question expired unanswered after {limits.QUESTION_DAYS} days.",
    QuestionState.CODE_GONE: "That question's lines are no longer in the project.",
    QuestionState.GONE: "That question has been erased.",
}
_NOT_STORED = "Your answer was not stored, so the question is still open."


class Phase(State):
    QUESTION = "question"
    RESULT = "result"
    # Answered elsewhere, expired or erased, as `empty` says.
    CLOSED = "closed"
    # Nothing waits, as `empty` says, or the database cannot be read, as `problem` says.
    EMPTY = "empty"


class Encounter:
    """If the database fails, no method raises: `problem` or `not_stored` says what went wrong."""

    def __init__(self, inbox: Inbox, popup: bool = False, example: bool = False) -> None:
        self.inbox = inbox
        self.popup = popup
        self.example = example
        self.phase = Phase.EMPTY
        self.question: ShownQuestion | None = None
        self.result: Result | None = None
        self.empty = Empty("", "")
        self.notice: Empty | None = None
        # Why the database could not be read, and why the last key stored nothing.
        self.problem = ""
        self.not_stored = ""
        self.revision: object = None
        # The option whose result is on screen, until `store_pick` or `take_back`.
        self.unstored_pick: int | None = None
        self._checked_at = self._stay_until = clock.now()
        # A result stays until `_stay_until`, unless a question newer than this one arrives.
        self._newest = ("", 0)

    def open(self, question_id: int | None = None) -> None:
        """Find what to show first. An unknown `question_id` raises GraskError.

        All that can wait until the question is on screen is left to `record_activity`.
        """
        if question_id is not None:
            # If it no longer waits, `_follow` says why.
            self._show(self.inbox.question(question_id))
        try:
            self._follow(self.inbox.current())
        except StorageError as error:
            self.problem = str(error)
        if self.phase == Phase.EMPTY and not self.problem:
            # Opening the inbox ends an absence, which changes why it is empty.
            self.record_activity()

    def record_activity(self) -> None:
        try:
            self.inbox.record_activity()
        except StorageError as error:
            self.problem = str(error)
            self._checked_at = clock.now()
        else:
            self.refresh()

    def is_stale(self) -> bool:
        """Whether anything can have changed since the last refresh. It is cheap to ask."""
        if self.example:
            return False
        if abs((clock.now() - self._checked_at).total_seconds()) >= limits.RECHECK_SECONDS:
            return True
        try:
            # Reading a locked file blocks for seconds, so a failure is not retried at every poll.
            return not self.problem and self.inbox.revision() != self.revision
        except StorageError:
            return True

    def refresh(self) -> None:
        if self.unstored_pick is not None:
            return
        try:
            self.revision = self.inbox.revision()
            self._follow(self.inbox.current())
            self.notice = self.inbox.notice()
            self.problem = ""
        except StorageError as error:
            self.problem = str(error)
        self._checked_at = clock.now()

    def show_pick(self, index: int) -> None:
        """Show the result but store nothing yet, since the key may be the start of a command."""
        assert self.question is not None
        try:
            is_open = self.inbox.state_of(self.question) == QuestionState.PENDING
            stored = questions.find(self.inbox.database(), self.question.id) if is_open else None
        except StorageError as error:
            self.not_stored = f"{_NOT_STORED} {error}"
            return
        if stored and stored.question:
            outcome = grade(stored.question, index)
            self.result = result_of(
                questions.StoredAnswer(stored, outcome, index, "", None, False, "")
            )
            self.phase, self.unstored_pick, self.not_stored = Phase.RESULT, index, ""
        else:
            self.refresh()

    def store_pick(self) -> bool:
        """Store the pick whose result is on screen, if any. False if that failed."""
        index = self.unstored_pick
        if index is None:
            return True
        self.take_back()
        self._answer(lambda question: self.inbox.pick(question, index))
        return not self.not_stored

    def take_back(self) -> None:
        """Return to the question, from the result of a pick that has not been stored."""
        if self.unstored_pick is not None:
            self.phase, self.result, self.unstored_pick = Phase.QUESTION, None, None

    def skip(self) -> None:
        self._answer(self.inbox.skip)

    def reject(self, reason: str) -> None:
        self._answer(lambda question: self.inbox.reject(question, reason))

    def _follow(self, found: ShownQuestion | Empty) -> None:
        if self.question:
            state = self.inbox.state_of(self.question)
            if state == QuestionState.GONE or (
                self.phase == Phase.QUESTION and state != QuestionState.PENDING
            ):
                self._close(state)
            elif self.phase == Phase.QUESTION:
                # Its lines may have moved.
                self.question = self.inbox.question(self.question.id)
        has_arrived = isinstance(found, ShownQuestion) and _age_order(found) > self._newest
        may_move_on = has_arrived or clock.now() >= self._stay_until
        if self.phase == Phase.QUESTION:
            self._remember_newest(found)
        elif self.phase == Phase.EMPTY or (may_move_on and not (self.popup or self.example)):
            self._show(found)

    def _show(self, found: ShownQuestion | Empty) -> None:
        self.result, self.not_stored = None, ""
        if isinstance(found, ShownQuestion):
            self.phase, self.question = Phase.QUESTION, found
            self._newest = _age_order(found)
        else:
            self.phase, self.question, self.empty = Phase.EMPTY, None, found

    def _remember_newest(self, found: ShownQuestion | Empty) -> None:
        if isinstance(found, ShownQuestion):
            self._newest = max(self._newest, _age_order(found))

    def _close(self, state: QuestionState) -> None:
        self.phase, self.empty = Phase.CLOSED, Empty(state, _WHY_CLOSED[state])
        self.result, self.not_stored = None, ""
        if state == QuestionState.GONE:
            self.question = None
        self._stay(
            limits.REST_SECONDS if state == QuestionState.ANSWERED else limits.PARTING_SECONDS
        )

    def _stay(self, seconds: float) -> None:
        self._stay_until = clock.now() + timedelta(seconds=seconds)

    def _answer(self, answer: Callable[[ShownQuestion], Result]) -> None:
        assert self.question is not None
        try:
            self.result = answer(self.question)
        except AlreadyAnswered:
            self._close(QuestionState.ANSWERED)
        except QuestionGone:
            self._close(QuestionState.GONE)
        except GraskError as error:
            self.not_stored = f"{_NOT_STORED} {error}"
            return
        else:
            self.phase, self.not_stored = Phase.RESULT, ""
            self._stay(limits.REST_SECONDS)
        try:
            # A question that came while this one was being read must not replace its result.
            self._remember_newest(self.inbox.current())
        except StorageError as error:
            self.problem = str(error)
        else:
            self.refresh()


def _age_order(question: ShownQuestion) -> tuple[str, int]:
    return question.created_at, question.id
