"""Running cases through the real stages, then putting each served question to the judges."""

import contextlib
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from grask_core import limits
from grask_core.questions import material
from grask_core.questions.choosing import TopicState
from grask_core.questions.pipeline import Conclusion, Pipeline
from grask_core.questions.work import Work
from grask_core.session.reader import open_transcript
from grask_core.states import Angle, Stage
from grask_core.types import Request
from tests.evaluation.cases import Case, every_edit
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


class NewUser:
    """A memory with no topics, and the running count of key lengths."""

    def __init__(self, written, asked=()):
        self._written = written
        self._asked = asked

    def known_topics(self, words):
        return []

    def topic_state(self, candidate):
        return TopicState()

    def topic_named(self, name):
        return None

    def supply_limit(self):
        return None

    def follow_up_is_due(self):
        return False

    def asked_before(self, work):
        return self._asked

    def recent_questions(self):
        return self._written[-limits.RECENT_ANSWERS :]


def run(cases, replies, with_follow_ups=True):
    """A first question for each case, then a follow-up on each one served."""
    written = []
    firsts = [_trial(case, _fresh_work(case), replies, written) for case in cases]
    follow_ups = []
    for number, first in enumerate(trial for trial in firsts if trial.work.claim):
        if first.served and with_follow_ups:
            angle = list(Angle)[number % len(Angle)]
            work = Work(
                stage=Stage.PROBE, claim=first.work.claim, excerpt=first.work.excerpt, angle=angle
            )
            follow_ups.append(_trial(first.case, work, replies, written, [first.work.question]))
    return firsts + follow_ups


def _fresh_work(case):
    with open_transcript(str(case.transcript)) as transcript:
        turns, edits = range(len(transcript.turns)), range(len(transcript.edits))
        return Work(material=material.gather(transcript, turns, edits))


def _trial(case, work, replies, written, asked=()):
    trial = Trial(case, work)
    model = replies.for_case(case.name)
    pipeline = Pipeline(model, NewUser(written, asked), random.Random(f"{case.name} {work.angle}"))
    with contextlib.suppress(NoReply):
        while trial.outcome is None:
            trial.outcome = pipeline.step(work)
    # A question that awaits its verifier can be judged meanwhile, which saves a round of files.
    if trial.served or (trial.outcome is None and work.stage == "verify"):
        written.append(work.question)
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
    if trial.case.kind in ("code", "other"):
        explained = f"{shown}\n\nAnswer: {question.answer}\n\nExplanation:\n{question.explanation}"
        prompts["truth"] = f"{explained}\n\nEdits:\n{every_edit(trial.case)}"
    if trial.case.kind == "planted" and not trial.work.angle:
        prompts["aim"] = (
            f"Misconception:\n{trial.case.misconception}\n\n{shown}\n\nKey: {question.right_index + 1}"
        )
    for judge, prompt in prompts.items():
        path = Path(__file__).with_name("judges") / f"{judge}.txt"
        request = Request(judge, path.read_text(encoding="utf-8").strip(), prompt)
        with contextlib.suppress(NoReply):
            trial.judgements[judge] = model(request).data
