"""A developer whose sessions name their own topics, and a model that writes ever-new questions."""

import itertools
import json
import random
import re
import string

from grask_core.inbox.inbox import Inbox
from tests.support.fake_claude import default_reply
from tests.support.loop import ALL_STAGES, Loop, quiet
from tests.support.questions import column
from tests.support.transcripts import Session

RIGHT = "right"
DISCARD = {"answerable": False, "options": [{"correct": False, "reason": "No."}] * 4}


class Developer(Loop):
    """`same_as` maps a wording to the listed topic that triage takes it for.

    `headings` maps a wording to stage 2's rewording of it.
    """

    def __init__(self, home, clock, seed=0):
        super().__init__(home)
        self.clock = clock
        self.chance = random.Random(seed)
        self.same_as, self.headings = {}, {}
        self._numbers = itertools.count()
        for stage, reply in zip(ALL_STAGES, (self.triage, self.seed, self.question, self.verify)):
            self.model.reply(stage, reply)

    def session(self, *topics, cwd="/home/dev/shop"):
        session = Session(cwd)
        for topic in topics:
            session.user(f"Why is {topic} so, case {next(self._numbers)}?")
            session.agent(f"The agent's account of {topic}.")
        return session

    def asks_about(self, *topics, **options):
        self.clock.advance(minutes=1)
        return self.end(self.session(*topics, **options))

    def codes(self):
        """End a session with no moment, whose slot is free for a follow-up."""
        self.clock.advance(minutes=1)
        return self.end(quiet(f"Rename helper {next(self._numbers)}."))

    def answers(self, outcome, vote=None):
        self.clock.advance(minutes=1)
        with Inbox() as inbox:
            question = inbox.current()
            if outcome == "skipped":
                inbox.skip(question)
            elif outcome == "premise_rejected":
                inbox.reject(question)
            else:
                wanted = [o.startswith(RIGHT) == (outcome == "passed") for o in question.options]
                inbox.pick(question, wanted.index(True))
            if vote == "m":
                inbox.mute(question.id)
            elif vote:
                inbox.vote(question.id, vote == "y")
        return question

    def settles(self, topic, outcome, vote=None, **options):
        assert "verify" in self.asks_about(topic, **options)
        return self.answers(outcome, vote)

    def waits(self, days):
        self.clock.advance(days=days)

    def follow_up_after(self, days):
        """The topic of the follow-up that a session this much later brings, if any."""
        self.waits(days)
        before = column("SELECT max(id) FROM probes")
        self.codes()
        return None if column("SELECT max(id) FROM probes") == before else self.current().topic

    def topics(self):
        """`grask topics`, as {name: (id, sessions, asked, next question)}."""
        lines = [line.split(None, 4) for line in self.grask("topics").out.splitlines()[1:]]
        return {name: (int(i), int(seen), int(asked), due) for i, seen, asked, due, name in lines}

    def stats(self):
        return json.loads(self.grask("stats", "--json").out)

    def triage(self, request):
        listed = {
            name: int(id_) for id_, name in re.findall(r"^(\d+): (.*)$", request.prompt, re.M)
        }
        turns = re.findall(r'<turn n="(\d+)">\s*(Why is (.*?) so, case \d+\?)', request.prompt)
        return {
            "moments": [
                {
                    "turn": int(turn),
                    "quote": quote,
                    "signal": "asked_why",
                    "topic": topic,
                    "shows": "They asked.",
                    "topic_id": listed.get(self.same_as.get(topic)),
                }
                for turn, quote, topic in turns
            ]
        }

    def seed(self, request):
        topic = re.search(r"<topic>(.*?)</topic>", request.prompt).group(1)
        return {**default_reply("seed", request.prompt), "topic": self.headings.get(topic, topic)}

    def question(self, _):
        return {
            "question": f"What does {self._word(30)} do?",
            "answer": f"{RIGHT} {self._word(12)}",
            "distractors": [f"wrong {self._word(12)}" for _ in range(3)],
            "explanation": f"It is {self._word(12)}.",
        }

    def verify(self, request):
        options = re.findall(r"<option[^>]*>\s*(\w+)", request.prompt)
        judged = [{"correct": word == RIGHT, "reason": "Judged."} for word in options]
        return {"answerable": True, "options": judged}

    def _word(self, letters):
        return "".join(self.chance.choices(string.ascii_lowercase, k=letters))
