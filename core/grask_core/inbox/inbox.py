"""Serving a question and storing what the user does with it. Nothing here calls a model."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from grask_core import clock, limits
from grask_core.errors import GraskError, QuestionGone, StorageError
from grask_core.folders import lineage, real_path, working_folder
from grask_core.inbox import reasons
from grask_core.inbox.result import LETTERS, as_question, first_reference, grade, result_of
from grask_core.states import Outcome, QuestionState
from grask_core.storage import questions, stops, todos
from grask_core.storage.connection import IN_MEMORY
from grask_core.storage.database import Database, database_path
from grask_core.storage.questions import StoredAnswer, StoredQuestion
from grask_core.text import printable
from grask_core.types import Empty, Place, Result, ShownQuestion


class Inbox:
    """Any method may raise StorageError.

    Questions from the repository of `folder` are served before others. What the first question does
    not need is imported where it is used, for a quick start.
    """

    def __init__(self, path: str | None = None, folder: str | None = None) -> None:
        self.folder = os.path.realpath(folder or working_folder())
        self._path = path or database_path()
        self._db: Database | None = None
        self._opened_file: tuple[int, int] | None = None
        # It finds where a question's lines are today.
        self.follower = questions.follower(self.database)

    def why_hidden(self, session_id: str) -> Empty | None:
        """Why a session's text may not be shown here. In a terminal, all of it may be."""
        return None

    @contextmanager
    def for_thread(self) -> Iterator[Inbox]:
        """The same inbox on a connection of its own, for a thread that can wait for git."""
        if self._path == IN_MEMORY:
            yield self
        else:
            with Inbox(self._path, self.folder) as own:
                yield own

    def record_activity(self) -> None:
        """Record that the user asked for a question, which ends an absence."""
        db = self.database()
        with db.without_waiting():
            stops.record_activity(db)

    def current(
        self, most_options: int = len(LETTERS), preferred: Sequence[int] = ()
    ) -> ShownQuestion | Empty:
        """The question to ask now, or why there is none. Any of `preferred` goes before others."""
        found = self._next(most_options, preferred)
        if found is None or found is reasons.CODE_GONE:
            reason = reasons.why_empty(self.existing(), self._open_sessions(), found is not None)
            # A worker may have finished between the two reads, which would make the reason false.
            found = found or self._next(most_options, preferred)
            return reason if found is None or found is reasons.CODE_GONE else found
        return found

    def notice(self) -> Empty | None:
        """A pause, quiet week, absence or waiting job to mention beside a question."""
        db = self.existing()
        return None if db is None else reasons.why_stopped(db)

    def wants_attention(self) -> bool:
        """Whether a status bar should say that a question is waiting."""
        db = self.existing()
        if db is None or stops.quiet_week(db):
            return False
        return isinstance(self._next(len(LETTERS), (), may_write=False), ShownQuestion)

    def state_of(self, question: ShownQuestion) -> QuestionState:
        db = self.existing()
        stored = questions.find(db, question.id) if db else None
        if db is None or stored is None or not _is_same(stored, question):
            return QuestionState.GONE
        if questions.outcome_of(db, question.id) is not None:
            return QuestionState.ANSWERED
        if stored.created_at < clock.ago(days=limits.QUESTION_DAYS):
            return QuestionState.EXPIRED
        self.follower.look_again()
        place = self._lines_of(stored) if stored.is_from_code else None
        return QuestionState.CODE_GONE if place and place.is_gone else QuestionState.PENDING

    def revision(self) -> object:
        """A cheap value that changes when another process writes, or a search for lines ends."""
        from grask_core.storage import events

        db = self.existing()
        return (
            self._opened_file,
            db and db.revision(),
            self.follower.searches,
            self._open_sessions(),
            self._path != IN_MEMORY and events.listing(os.path.dirname(self._path)),
        )

    def question(self, question_id: int) -> ShownQuestion:
        stored = self._gradable(question_id)
        return as_question(stored, self.follower.home(stored.origin), self._lines_of(stored))

    def pick(self, question: ShownQuestion, index: int) -> Result:
        if not 0 <= index < len(question.options):
            last = LETTERS[len(question.options) - 1]
            raise GraskError(f"Question {question.id} has options a to {last} only.")
        return self._answer(question, picked=index)

    def skip(self, question: ShownQuestion) -> Result:
        return self._answer(question)

    def reject(self, question: ShownQuestion, objection: str | None = None) -> Result:
        return self._answer(question, Outcome.PREMISE_REJECTED, objection=_as_stored(objection))

    def dispute(self, question_id: int, reason: str | None = None) -> None:
        """Say that a right answer, which has been shown, is wrong."""
        from grask_core.storage import answers

        answers.dispute(self.database(), self._find(question_id).id, _as_stored(reason))

    def result(self, question_id: int) -> Result:
        """An answered or expired question's result. A vote, mute or dispute can change it."""
        answer = self._answer_to(question_id)
        if answer.outcome == Outcome.FAILED:
            from grask_core.inbox.follow_ups import comes_back_at

            # Failing to read the schedule must not lose the answer, or hide its result.
            with suppress(StorageError):
                return result_of(answer, comes_back_at(self.database(), question_id))
        return result_of(answer)

    def place(self, question_id: int) -> Place | None:
        """Where a question's lines are today, or else the first file that it refers to."""
        self.follower.look_again()
        stored = self._find(question_id)
        return self._lines_of(stored) or first_reference(stored, self.follower.home(stored.origin))

    def is_todo(self, question_id: int) -> bool:
        db = self.existing()
        return db is not None and question_id in todos.listing(db)

    def keep(self, question_id: int) -> None:
        """Put a question whose right answer has been shown on the to-do list."""
        if self._answer_to(question_id).outcome == Outcome.PREMISE_REJECTED:
            raise GraskError(f"Question {question_id} has no answer: its premise was rejected.")
        if (place := self.place(question_id)) and place.is_gone:
            raise GraskError(f"The lines of question {question_id} have changed since.")
        with self.database().transaction():
            todos.add(self.database(), self._find(question_id).id)

    def drop(self, question_id: int) -> None:
        if not self.is_todo(question_id):
            raise GraskError(f"Question {question_id} is not on the list that `grask todo` shows.")
        with self.database().transaction():
            todos.remove(self.database(), question_id)

    def toggle_todo(self, question_id: int) -> str:
        """Keep or drop a question, and say which."""
        if self.is_todo(question_id):
            self.drop(question_id)
            return "To-do dropped."
        self.keep(question_id)
        return "Kept. `grask todo` lists it, `t` drops it."

    def is_here(self, project: str) -> bool:
        """Whether this is the project that the inbox was opened in."""
        here, project = self.follower.home_of(self.folder), real_path(project or os.sep)
        return project in ([os.path.realpath(here.project)] if here.top else lineage(self.folder))

    def vote(self, question_id: int, worth: bool) -> None:
        from grask_core.storage import answers

        answers.vote(self.database(), self._find(question_id).id, worth)

    def mute(self, question_id: int) -> None:
        from grask_core.storage import topics

        db = self.database()
        topics.set_muted(db, topics.of_question(db, question_id), True)

    def existing(self) -> Database | None:
        """The database, if there is one. A pane outlives a purge, so the file is checked too."""
        if self._path == IN_MEMORY:
            return self._db
        on_disk = _file_identity(self._path)
        if on_disk != self._opened_file:
            self.close()
        if self._db is None and on_disk is not None:
            self._open()
        return self._db

    def database(self) -> Database:
        return self.existing() or self._open()

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def __enter__(self) -> Inbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _next(
        self, most_options: int, preferred: Sequence[int], may_write: bool = True
    ) -> ShownQuestion | Empty | None:
        """A malformed question that comes first is closed, with the outcome `error`."""
        passed_over = None
        for stored in self._in_order(preferred):
            if stored.question is None:
                if may_write:
                    self._discard(stored)
                continue
            place = self._lines_of(stored)
            if stored.is_from_code and stored.code and (place is None or place.is_gone):
                passed_over = passed_over or (reasons.CODE_GONE if place else reasons.SEARCHING)
            elif hidden := self.why_hidden(stored.session_id):
                passed_over = hidden
            elif len(stored.question.options) > most_options:
                passed_over = reasons.OVER_CAP
            else:
                return as_question(stored, self.follower.home(stored.origin), place)
        return passed_over

    def _in_order(self, preferred: Sequence[int]) -> Iterator[StoredQuestion]:
        db, elsewhere = self.existing(), []
        self.follower.look_again()
        for stored in questions.pending(db, preferred) if db else ():
            if stored.id in preferred or self.is_here(self.follower.home(stored.origin).project):
                yield stored
            else:
                elsewhere.append(stored)
        yield from elsewhere

    def _lines_of(self, stored: StoredQuestion) -> Place | None:
        return stored.code and self.follower.find(stored.origin, stored.code, stored.happened_at)

    def _open_sessions(self) -> int:
        from grask_core.storage import events

        is_on_disk = self._path != IN_MEMORY
        return len(events.open_sessions(os.path.dirname(self._path))) if is_on_disk else 0

    def _answer(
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
            return self.result(question.id)

    def _find(self, question_id: int) -> StoredQuestion:
        stored = questions.find(self.database(), question_id)
        if stored is None:
            raise QuestionGone(f"There is no question {question_id}.")
        if stored.question is None:
            raise QuestionGone(f"Question {question_id} is malformed and cannot be graded.")
        return stored

    def _gradable(self, question_id: int) -> StoredQuestion:
        stored = self._find(question_id)
        unchecked = stored.question is not None and stored.question.unchecked
        if unchecked and questions.outcome_of(self.database(), question_id) is None:
            raise QuestionGone(f"Question {question_id} cannot be graded until it is checked.")
        return stored

    def _answer_to(self, question_id: int) -> StoredAnswer:
        answer = questions.answer_to(self.database(), self._find(question_id).id)
        if answer is None:
            raise GraskError(f"Question {question_id} has not been answered yet.")
        return answer

    def _discard(self, stored: StoredQuestion) -> None:
        from grask_core.storage import answers

        db = self.database()
        with db.without_waiting(), db.transaction():
            if questions.outcome_of(db, stored.id) is None:
                answers.record(db, stored, Outcome.ERROR)

    def _open(self) -> Database:
        self._db = Database(self._path)
        self._opened_file = _file_identity(self._path)
        return self._db


def _as_stored(reason: str | None) -> str | None:
    """What the developer typed against a question, masked and bounded."""
    from grask_core.privacy.masking.secrets import mask

    return mask(printable(reason or "")).strip()[: limits.OBJECTION_CHARS] or None


def _is_same(stored: StoredQuestion, question: ShownQuestion) -> bool:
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
