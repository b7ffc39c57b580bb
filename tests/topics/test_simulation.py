"""Half a year of one developer, seeded, through the real worker with a scripted model."""

import shutil
from collections import Counter, defaultdict
from datetime import timedelta

import pytest

from grask_core import clock, limits
from grask_core.inbox.inbox import Inbox
from grask_core.storage import schedule, stops
from grask_core.storage.database import open_database
from grask_core.types import ShownQuestion
from tests.support.questions import column, rows
from tests.topics.developer import DISCARD, Developer

DAYS, SESSIONS_A_DAY = 180, 5
# The developer keeps coding but never opens the inbox; later, they do neither.
IGNORING, HOLIDAY = range(50, 75), range(120, 134)
OUTCOMES = {"passed": 50, "failed": 27, "skipped": 18, "premise_rejected": 5}
VOTES = {"y": 45, None: 43, "n": 7, "m": 5}
# Lowered, so that both lists in the prompts are past their limits for much of the run.
KNOWN_TOPICS, EARLIER_QUESTIONS = 16, 3


class Simulation:
    def __init__(self, dev):
        self.dev, self.chance = dev, dev.chance
        self.topics, self.answers = [], []
        self.new_questions, self.calls_by_day, self.prompts = [], Counter(), defaultdict(list)
        self.holds, self.sizes = Counter(), {}
        dev.model.reply("probe", self._question)
        dev.model.reply("verify", lambda r: DISCARD if self._one_in(12) else dev.verify(r))

    def run(self):
        start = self.dev.clock.time
        # Held open as a side pane would be, which also spares each session a checkpoint.
        with open_database() as self.db:
            for day in range(DAYS):
                self.dev.clock.time = start + timedelta(days=day)
                for _ in range(0 if day in HOLIDAY else SESSIONS_A_DAY):
                    self._session(day)
                    if day not in IGNORING and self.chance.random() < 0.6:
                        self._visit()
                shutil.rmtree(self.dev.projects, ignore_errors=True)
                self._take_stock(day)

    def _session(self, day):
        dev, count = self.dev, "SELECT count(*) FROM probes"
        dev.clock.advance(hours=1)
        hold, before = stops.current(self.db), self.db.value(count)
        stages = dev.asks_about(self._topic()) if self._one_in(4) else dev.codes()
        self.new_questions.append(self.db.value(count) - before)
        self.calls_by_day[day] += len(stages)
        if hold:
            self.holds[hold.reason] += 1
            assert stages == []
        for request in dev.model.requests:
            self.prompts[request.stage].append(request.prompt)
        dev.model.requests.clear()

    def _topic(self):
        if self.topics and self._one_in(3):
            known = self.chance.choice(self.topics)
            return self.chance.choice([known, known.upper()])
        self.topics.append(f"subject {len(self.topics):03}")
        return self.topics[-1]

    def _visit(self):
        with Inbox() as inbox:
            inbox.record_activity()
            if not isinstance(inbox.current(), ShownQuestion):
                return
        outcome = self._drawn(OUTCOMES)
        vote = None if outcome == "premise_rejected" else self._drawn(VOTES)
        if self.dev.clock.time.month == 4 and not self.holds["quiet"]:
            outcome, vote = "skipped", None
        question = self.dev.answers(outcome, vote)
        self.answers.append((question.topic.lower(), outcome, vote, clock.stamp()))

    def _take_stock(self, day):
        if day % 10 == 9:
            everything = schedule.of_topics(self.db).values()
            due = {topic for topic in everything if topic.due_at and topic.due_at <= clock.stamp()}
            assert set(schedule.overdue(self.db)) == due
            self.sizes[day] = self.db.value("PRAGMA page_count") * self.db.value("PRAGMA page_size")

    def _question(self, request):
        """Now and then, the model writes an earlier question on the topic again."""
        draft = self.dev.question(request)
        if "<asked>" in request.prompt and self._one_in(5):
            draft["question"] = request.prompt.split("<asked>")[1].strip().splitlines()[0]
        return draft

    def _one_in(self, number):
        return self.chance.randrange(number) == 0

    def _drawn(self, weights):
        return self.chance.choices(list(weights), list(weights.values()))[0]


@pytest.mark.slow
def test_half_a_year(home, clock, monkeypatch):
    monkeypatch.setattr(limits, "KNOWN_TOPICS", KNOWN_TOPICS)
    monkeypatch.setattr(limits, "EARLIER_QUESTIONS", EARLIER_QUESTIONS)
    run = Simulation(Developer(home, clock, seed=6))
    run.run()
    check_that_everything_happened(run)
    assert set(run.new_questions) == {0, 1}
    check_that_no_question_repeats()
    check_that_missed_topics_came_back(run)
    check_that_nothing_was_spent_while_away(run)
    check_that_sizes_are_bounded(run)


def check_that_everything_happened(run):
    assert {outcome for _, outcome, _, _ in run.answers} == set(OUTCOMES)
    assert {vote for _, _, vote, _ in run.answers} == set(VOTES)
    assert set(run.holds) == {"away", "quiet"}
    assert len(set(column("SELECT follow_up FROM probes WHERE follow_up IS NOT NULL"))) == 3
    assert len(set(column("SELECT kind FROM captures WHERE verdict = 'unverified'"))) == 2
    names = [name.lower() for name in run.dev.topics()]
    assert len(set(names)) == len(names) > 2 * KNOWN_TOPICS
    assert "retired" in {next_question for *_, next_question in run.dev.topics().values()}


def check_that_no_question_repeats():
    stems = column("SELECT question FROM probes")
    assert len(set(stems)) == len(stems)


def check_that_missed_topics_came_back(run):
    written = rows(
        "SELECT lower(s.topic), p.created_at FROM probes p JOIN seeds s ON s.id = seed_id"
    )
    muted = {topic for topic, _, vote, _ in run.answers if vote == "m"}
    # A miss in the last week may still be waiting for its day, or for a free slot.
    missed = [
        (topic, answered_at)
        for topic, outcome, vote, answered_at in run.answers
        if outcome == "failed" and vote != "n" and topic not in muted
        if answered_at < clock.ago(days=7)
    ]
    assert len(missed) > 30
    for topic, answered_at in missed:
        assert any(name == topic and at > answered_at for name, at in written), topic
    for topic, _, vote, answered_at in run.answers:
        assert vote != "m" or not any(name == topic and at > answered_at for name, at in written)


def check_that_nothing_was_spent_while_away(run):
    (last_seen,) = rows(
        "SELECT max(asked_at) FROM asks WHERE asked_at < ?", clock.ago(days=DAYS - 1 - IGNORING[0])
    )[0]
    unseen = column("SELECT created_at FROM probes WHERE created_at > ? ORDER BY id", last_seen)
    gone_since = clock.later(unseen[limits.UNSEEN_BEFORE_AWAY - 1], limits.QUESTION_DAYS)
    back_at = clock.ago(days=DAYS - 1 - IGNORING[-1])
    assert clock.later(gone_since, 10) < back_at
    assert (
        rows(
            "SELECT * FROM calls WHERE started_at BETWEEN ? AND ?",
            clock.later(gone_since, 0.01),
            back_at,
        )
        == []
    )
    assert not any(run.calls_by_day[day] for day in HOLIDAY)
    assert run.calls_by_day[IGNORING[-1] + 3] and run.calls_by_day[HOLIDAY[-1] + 1]


def check_that_sizes_are_bounded(run):
    for stage in ("triage", "seed", "verify"):
        sizes = list(map(len, run.prompts[stage]))
        assert max(sizes) <= 1.1 * max(sizes[: len(sizes) // 4]), stage
    assert max(prompt.count("<asked>") for prompt in run.prompts["probe"]) == EARLIER_QUESTIONS
    assert max(map(len, run.prompts["probe"])) < 1_500
    assert run.sizes[DAYS - 1] < 3_000 * DAYS * SESSIONS_A_DAY
    assert run.sizes[179] - run.sizes[139] < 1.5 * (run.sizes[49] - run.sizes[9])
    assert column("SELECT id FROM captures WHERE progress IS NOT NULL") == []
    kept = column("SELECT created_at FROM seeds WHERE excerpt IS NOT NULL")
    assert len(kept) < len(column("SELECT id FROM seeds")) / 2
