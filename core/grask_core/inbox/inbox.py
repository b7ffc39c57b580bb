"""Everything a surface can do. No method here calls a model."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Callable

from grask_core import clock, limits
from grask_core.errors import GraskError, QuestionGone, StorageError
from grask_core.inbox import reasons
from grask_core.inbox.result import LETTERS, as_question, grade, result_of
from grask_core.states import Outcome, QuestionState
from grask_core.storage import events, jobs, questions, stops
from grask_core.storage.connection import IN_MEMORY
from grask_core.storage.database import Database, database_path
from grask_core.text import printable
from grask_core.types import Empty, Result, ShownQuestion

if TYPE_CHECKING:
    from grask_core.inbox.overview import Overview
    from grask_core.inbox.past import Past
    from grask_core.inbox.place import Place


class Inbox:
    """Any method may raise StorageError. Only `visit` and the answers create the database.

    What the first question does not need is imported where it is used, to keep start-up quick.
    """

    def __init__(self, path: str | None = None) -> None:
        self._path = path or database_path()
        self._db: Database | None = None
        self._opened_file: tuple[int, int] | None = None

    def record_activity(self) -> None:
        """Note that the user asked for a question, which ends an absence."""
        db = self.database()
        with db.without_waiting():
            stops.record_activity(db)

    def current(
        self,
        most_options: int = len(LETTERS),
        session_id: str | None = None,
        is_foreign: Callable[[str], bool] = lambda session_id: False,
    ) -> ShownQuestion | Empty:
        """The newest pending question. Malformed rows on the way are closed as `error`.

        With `session_id`, the question from that session's reading goes first, or failing that
        the one from the last reading that the user asked for. The questions of sessions that
        `is_foreign` picks out are passed over.
        """
        db = self._existing()
        if db is None:
            return reasons.NEVER
        found = self._newest(db, most_options, session_id, is_foreign)
        if found is not None:
            return found
        reason = reasons.why_empty(db)
        # A worker may have finished between the two reads, which would make the reason false.
        return self._newest(db, most_options, session_id, is_foreign) or reason

    def notice(self) -> Empty | None:
        """A pause, quiet week, absence or deferred capture to mention beside a question."""
        db = self._existing()
        return None if db is None else reasons.why_stopped(db, jobs.underway(db))

    def is_writing(self) -> bool:
        db = self._existing()
        return db is not None and jobs.underway(db).running > 0

    def wants_attention(self) -> bool:
        """Whether a status bar should show its mark."""
        db = self._existing()
        if db is None or stops.quiet_week(db):
            return False
        return any(stored.question for stored in questions.pending(db))

    def state_of(self, question: ShownQuestion) -> QuestionState:
        db = self._existing()
        stored = questions.find(db, question.id) if db else None
        if db is None or stored is None or not _is_same(stored, question):
            return QuestionState.GONE
        if questions.outcome_of(db, question.id) is not None:
            return QuestionState.ANSWERED
        is_expired = stored.created_at < clock.ago(days=limits.QUESTION_DAYS)
        return QuestionState.EXPIRED if is_expired else QuestionState.PENDING

    def revision(self) -> object:
        """A cheap value that changes when another process writes to, or replaces, the database."""
        db = self._existing()
        if db is None:
            return None
        return (
            self._opened_file,
            db.revision(),
            self._path != IN_MEMORY and events.listing(os.path.dirname(self._path)),
        )

    def question(self, question_id: int) -> ShownQuestion:
        return as_question(self._gradable(question_id))

    def pick(self, question: ShownQuestion, index: int) -> Result:
        if not 0 <= index < len(question.options):
            last = LETTERS[len(question.options) - 1]
            raise GraskError(f"Question {question.id} has options a to {last} only.")
        return self._settle(question, picked=index)

    def skip(self, question: ShownQuestion) -> Result:
        return self._settle(question)

    def reject(self, question: ShownQuestion, objection: str | None = None) -> Result:
        return self._settle(question, Outcome.PREMISE_REJECTED, objection=_as_stored(objection))

    def dispute(self, question_id: int, reason: str | None = None) -> Result:
        """Challenge a key that has been shown, and return the result as it now reads."""
        from grask_core.storage import answers

        answers.dispute(self.database(), question_id, _as_stored(reason))
        return self.result(question_id)

    def result(self, question_id: int) -> Result:
        """A settled question's result as it now reads. A vote, mute or dispute can change it."""
        return self._result(self._answer_to(question_id))

    def place(self, question_id: int) -> Place | None:
        """The file and line that a question is about. The file may have gone since."""
        from grask_core.inbox.place import place_of

        return place_of(self._find(question_id))

    def prompt_for_claude(self, question_id: int) -> str:
        """It holds the key, so this raises GraskError until a pick or a skip has shown that."""
        from grask_core.inbox.place import prompt_for_claude

        answer = self._answer_to(question_id)
        if answer.outcome == Outcome.PREMISE_REJECTED:
            raise GraskError(
                f"The premise of question {question_id} was rejected: it has no answer."
            )
        return prompt_for_claude(answer)

    def overview(self) -> Overview:
        """What grask has been doing, for a surface that has no question to show."""
        from grask_core.inbox.overview import NOTHING_YET, overview_of

        db = self._existing()
        return NOTHING_YET if db is None else overview_of(db)

    def past(self) -> Iterator[Past]:
        """Settled questions, newest first. They are read only as far as the caller goes."""
        from grask_core.inbox.past import past_questions

        db = self._existing()
        return iter(()) if db is None else past_questions(db)

    def vote(self, question_id: int, worth: bool) -> None:
        from grask_core.storage import answers

        answers.vote(self.database(), question_id, worth)

    def mute(self, question_id: int) -> None:
        from grask_core.storage import topics

        db = self.database()
        topics.set_muted(db, topics.of_question(db, question_id), True)

    def database(self) -> Database:
        db = self._existing()
        return db or self._open()

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def __enter__(self) -> Inbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _newest(
        self,
        db: Database,
        most_options: int,
        session_id: str | None,
        is_foreign: Callable[[str], bool],
    ) -> ShownQuestion | Empty | None:
        passed_over = None
        first = [] if session_id is None else questions.from_session(db, session_id)
        for stored in questions.pending(db, first):
            if stored.question is None:
                self._discard(stored)
            elif len(stored.question.options) > most_options:
                passed_over = reasons.OVER_CAP
            elif is_foreign(stored.session_id):
                passed_over = passed_over or reasons.OTHER_ACCOUNT
            else:
                return as_question(stored)
        return passed_over

    def _settle(
        self,
        question: ShownQuestion,
        outcome: Outcome = Outcome.SKIPPED,
        picked: int | None = None,
        objection: str | None = None,
    ) -> Result:
        """With `picked`, the outcome is its grade."""
        from grask_core.storage import answers

        db = self.database()
        with db.transaction():
            stored = self._gradable(question.id)
            if stored.question is None or not _is_same(stored, question):
                raise QuestionGone(f"Question {question.id} has been erased.")
            if picked is not None:
                outcome = grade(stored.question, picked)
            answers.record(db, stored, outcome, picked, objection)
            answer = self._answer_to(question.id)
        return self._result(answer)

    def _result(self, answer: questions.StoredAnswer) -> Result:
        if answer.outcome == Outcome.FAILED:
            from grask_core.inbox.follow_ups import comes_back_at

            # The answer is stored, so failing to read the schedule must not hide its result.
            with suppress(StorageError):
                return result_of(answer, comes_back_at(self.database(), answer.stored.id))
        return result_of(answer)

    def _find(self, question_id: int) -> questions.StoredQuestion:
        stored = questions.find(self.database(), question_id)
        if stored is None:
            raise QuestionGone(f"There is no question {question_id}.")
        if stored.question is None:
            raise QuestionGone(f"Question {question_id} is malformed and cannot be graded.")
        return stored

    def _gradable(self, question_id: int) -> questions.StoredQuestion:
        stored = self._find(question_id)
        unchecked = stored.question is not None and stored.question.unchecked
        if unchecked and questions.outcome_of(self.database(), question_id) is None:
            raise QuestionGone(f"Question {question_id} cannot be graded until its key is checked.")
        return stored

    def _answer_to(self, question_id: int) -> questions.StoredAnswer:
        answer = questions.answer_to(self.database(), self._find(question_id).id)
        if answer is None:
            raise GraskError(f"Question {question_id} has not been answered.")
        return answer

    def _discard(self, stored: questions.StoredQuestion) -> None:
        from grask_core.storage import answers

        db = self.database()
        with db.without_waiting(), db.transaction():
            if questions.outcome_of(db, stored.id) is None:
                answers.record(db, stored, Outcome.ERROR)

    def _existing(self) -> Database | None:
        """The open database. A pane outlives purges and restores, so the file is checked too."""
        if self._path == IN_MEMORY:
            return self._db
        on_disk = _file_identity(self._path)
        if on_disk != self._opened_file:
            self.close()
        if self._db is None and on_disk is not None:
            self._open()
        return self._db

    def _open(self) -> Database:
        self._db = Database(self._path)
        self._opened_file = _file_identity(self._path)
        return self._db


def _as_stored(reason: str | None) -> str | None:
    """What the developer typed against a question, masked and bounded."""
    from grask_core.privacy.masking.secrets import mask

    return mask(printable(reason or "")).strip()[: limits.OBJECTION_CHARS] or None


def _is_same(stored: questions.StoredQuestion, question: ShownQuestion) -> bool:
    # A pane outlives a purge or a restore, after which the id can belong to another question.
    return stored.question is not None and printable(stored.question.stem).strip() == question.stem


def _file_identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except FileNotFoundError:
        return None
    except OSError:
        # Something is there that cannot be examined. Opening it will say what is wrong.
        return (0, 0)
    return found.st_dev, found.st_ino
