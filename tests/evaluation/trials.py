"""Running cases through the real stages, then putting each served question to the judges."""

import contextlib
import random
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Optional

from grask_core import clock
from grask_core.claude import account
from grask_core.jobs import asking, intake, repository
from grask_core.jobs.intake import JobRequest
from grask_core.questions import pipeline
from grask_core.questions.pipeline import Conclusion, Known
from grask_core.questions.work import Work, unpack
from grask_core.session.reader import open_transcript
from grask_core.states import Angle, Silence, Stage, Trigger
from grask_core.storage import jobs
from grask_core.storage.connection import IN_MEMORY
from grask_core.storage.database import Database
from grask_core.types import Request
from tests.evaluation.cases import Case, conversation
from tests.evaluation.replies import NoReply


@dataclass
class Trial:
    """`outcome` is None while a stage has no reply."""

    case: Case
    work: Work
    outcome: Optional[Conclusion] = None
    judgements: dict = field(default_factory=dict)

    @property
    def served(self):
        return self.outcome is not None and self.outcome.verdict == "ask"


def run(cases, replies, with_follow_ups=True):
    """A first question for each case, as for a new user, then a follow-up on each one served."""
    firsts = [_first(case, replies) for case in cases]
    follow_ups = []
    for number, first in enumerate(trial for trial in firsts if trial.case.kind == "planted"):
        if first.served and with_follow_ups:
            angle = list(Angle)[number % len(Angle)]
            claim, excerpt = first.work.claim, first.work.excerpt
            work = Work(stage=Stage.PROBE, claim=claim, excerpt=excerpt, angle=angle)
            known = Known(asked_before=[first.work.question])
            follow_ups.append(_trial(first.case, work, replies, known))
    return firsts + follow_ups


def _first(case, replies):
    with Database(IN_MEMORY) as db:
        if case.kind == "ask":
            folder = str(case.repository)
            change = asking.read(db, folder, "HEAD")[1]
            asking.enqueue(db, folder, change, account.of_shell(folder))
        else:
            with open_transcript(str(case.transcript)) as transcript:
                request = JobRequest(Trigger.ENDED, str(case.transcript), clock.stamp())
                intake.take_in(db, transcript, request)
        for job in jobs.unfinished(db):
            work = unpack(jobs.progress_of(db, job.id))
            return _trial(case, work, replies, Known(), partial(repository.look_up, db, job))
    return Trial(case, Work(), pipeline.silent(Silence.NOTHING_TO_ASK))


def _trial(case, work, replies, known, look_up=None):
    trial, model = Trial(case, work), replies.for_case(case.name)
    chance = random.Random(f"{case.name} {work.angle}")
    with contextlib.suppress(NoReply):
        while trial.outcome is None:
            if work.look:
                look_up(work)
            trial.outcome = pipeline.step(work, model, known, chance)
    # A question that awaits its verifier can be judged meanwhile, which saves a round of files.
    if trial.served or (trial.outcome is None and work.stage == "verify"):
        _judge(trial, model)
    return trial


def _judge(trial, model):
    question = trial.work.question
    options = "\n".join(
        f"{number}. {text}" for number, text in enumerate(question.options, start=1)
    )
    shown = f"Question:\n{question.stem}\n\nOptions:\n{options}"
    if question.code:
        shown = "\n".join((f"Code, from {question.code.path}:", *question.code.lines, "", shown))
    prompts = {"quality": shown, "guess": options}
    if trial.case.repository:
        sources = f"Repository: {trial.case.repository}\nConversation: {conversation(trial.case)}"
        explained = f"Answer: {question.answer}\n\nExplanation:\n{question.explanation}"
        prompts["quality"] = f"{sources}\n\n{shown}"
        prompts["truth"] = f"{sources}\n\n{shown}\n\n{explained}"
    if trial.case.kind == "planted" and not trial.work.angle:
        belief, right = trial.case.misconception, question.right_index + 1
        prompts["aim"] = f"Misconception:\n{belief}\n\n{shown}\n\nKey: {right}"
    for judge, prompt in prompts.items():
        path = Path(__file__).with_name("judges") / f"{judge}.txt"
        request = Request(judge, path.read_text(encoding="utf-8").strip(), prompt)
        with contextlib.suppress(NoReply):
            trial.judgements[judge] = model(request).data
