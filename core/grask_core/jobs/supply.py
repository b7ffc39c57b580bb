"""The limits on questions from code, and keeping the code that they hold back for later."""

from __future__ import annotations

from dataclasses import replace

from grask_core import limits
from grask_core.questions import language
from grask_core.questions.evidence import Speaker
from grask_core.questions.work import Work
from grask_core.storage import jobs, questions
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job


def has_room(db: Database) -> bool:
    """Whether the limits allow another question about code now."""
    return (
        questions.count_waiting(db) < limits.UNANSWERED_QUESTIONS
        and jobs.code_questions_today(db) < limits.CODE_QUESTIONS_A_DAY
    )


def leave_unread(db: Database, job: Job, work: Work) -> None:
    hunks = work.material.code if work.material else ()
    size = sum(len(hunk.lines[place].strip()) for hunk in hunks for place in hunk.added)
    jobs.leave_unread(db, job, work.packed(), max(size, 1))


def set_code_aside(db: Database, job: Job, work: Work, is_full: bool) -> None:
    """Move the code to a job of its own, which waits. `work` keeps only the conversation.

    When the inbox `is_full`, turns that ask nothing seldom give a question and are not worth a
    call of their own, so they wait with the code.
    """
    material = work.material
    assert material
    words = material.said(Speaker.DEVELOPER)
    turns_wait = is_full and not any(language.asks_something(words[n]) for n in material.shown)
    later = replace(work, material=material if turns_wait else material._replace(shown=()))
    work.material, work.origin = material._replace(code=(), earlier_code=()), None
    if material.code:
        work.material = work.material._replace(shown=() if turns_wait else material.shown)
        with db.transaction():
            leave_unread(db, jobs.split_off(db, job, turns_wait), later)
            jobs.save_progress(db, job.id, work.stage, work.packed(), None)
