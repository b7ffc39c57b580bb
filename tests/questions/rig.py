"""The pipeline on a small session, with a scripted model and no database."""

import random

from grask_core.change.reader import Rules
from grask_core.change.shipped import shipped_by
from grask_core.questions import material, pipeline
from grask_core.questions.work import Work
from grask_core.session.reader import open_transcript
from grask_core.types import Reply
from tests.support.fake_claude_replies import default_reply
from tests.support.transcripts import Session

_STAGES = {"claim": "seed", "question": "probe"}
WHY = "why is the key made outside the loop?"
BELIEF = "ok so any key stops a double charge"


def checkout_session():
    return (
        Session()
        .user("add retries to charge")
        .edit("/home/dev/shop/pay.py", "post(order)", "key = uuid4()\npost(order, key)")
        .agent("It now retries three times.")
        .user(WHY)
        .agent("A retry must carry the same key.")
        .user(BELIEF)
    )


def candidate(turn=1, quote=WHY, signal="asked_why", topic="idempotency keys", **more):
    return {
        "turn": turn,
        "quote": quote,
        "signal": signal,
        "topic": topic,
        "shows": "a gap",
        **more,
    }


def code_candidate(quote="key = uuid4()", file="pay.py", topic="request keys", **more):
    return candidate(0, quote, "new_pattern", topic, file=file, **more)


def gathered(session, folder, new=None, withheld=()):
    with open_transcript(str(session.write(folder))) as transcript:
        new = range(len(transcript.turns)) if new is None else new
        edits = [mark.edit for mark in transcript.edits if mark.turn in (-1, *new)]
        kept_out = [mark.edit for mark in transcript.edits if mark.turn in withheld]
        change = shipped_by(transcript, edits, kept_out, Rules("/", lambda paths: None))
        said = material.conversation(transcript, new, withheld)
        return said._replace(code=change.hunks, earlier_code=change.earlier)


class Rig:
    """`script` maps a stage to its replies, the last repeating. One may be an exception."""

    def __init__(self, folder, session=None, shuffle=0, **script):
        self.work = Work(material=gathered(session or checkout_session(), folder))
        self.requests = []
        self.topics, self.states, self.asked, self.recent = [], {}, [], []
        self.has_follow_up = False
        self._script = {_STAGES.get(name, name): replies for name, replies in script.items()}
        self._chance = random.Random(shuffle)

    def step(self):
        states = {c: self.states[c.topic] for c in self.work.candidates if c.topic in self.states}
        known = pipeline.Known(self.topics, states, self.has_follow_up, self.asked, self.recent)
        return pipeline.step(self.work, self._model, known, self._chance)

    def run(self):
        while (outcome := self.step()) is None:
            pass
        return outcome

    @property
    def stages(self):
        return [request.stage for request in self.requests]

    def sent(self, stage):
        return [request for request in self.requests if request.stage == stage]

    def _model(self, request):
        self.requests.append(request)
        replies = self._script.get(request.stage, [None])
        reply = replies[min(len(self.sent(request.stage)), len(replies)) - 1]
        if isinstance(reply, Exception):
            raise reply
        if callable(reply):
            reply = reply(request.prompt)
        return Reply(default_reply(request.stage, request.prompt) if reply is None else reply, 0)
