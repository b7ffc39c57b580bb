"""What the database tells the stages: known topics, where each stands, and earlier questions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from grask_core import clock, limits
from grask_core.claude.account import Account
from grask_core.jobs import follow_ups
from grask_core.privacy.account_rules import Sendable
from grask_core.privacy.masking.secrets import mask
from grask_core.questions import language
from grask_core.questions.choosing import TopicState
from grask_core.questions.work import Work
from grask_core.states import Outcome, Silence
from grask_core.storage import claims, jobs, questions, schedule, topics
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job
from grask_core.text import fold, one_line
from grask_core.types import Candidate, Question


class StoredMemory:
    """A view for one step. Nothing from an excluded project or another route reaches a prompt."""

    def __init__(self, db: Database, account: Account, job: Job) -> None:
        self._db = db
        self._account = account
        self._job = job

    def supply_limit(self) -> Silence | None:
        if self._job.is_asked_for:
            return None
        if questions.count_waiting(self._db) >= limits.WAITING_BEFORE_NO_CODE:
            return Silence.ENOUGH_WAITING
        if jobs.code_questions_today(self._db) >= limits.CODE_QUESTIONS_A_DAY:
            return Silence.ENOUGH_TODAY
        return None

    def follow_up_is_due(self) -> bool:
        return follow_ups.due_for(self._db, self._job, self._account) is not None

    def known_topics(self, words: str) -> list[tuple[int, str]]:
        return known_topics(self._db, self._account, words)

    def topic_named(self, name: str) -> int | None:
        return topics.identify(self._db, name)

    def topic_state(self, candidate: Candidate) -> TopicState:
        topic_id = topics.identify(self._db, candidate.topic, candidate.topic_id)
        if self.topic_key(candidate) in jobs.topics_in_hand(self._db):
            return TopicState("its topic has a question on the way")
        if topic_id is None:
            return TopicState()
        standing = schedule.of_topic(self._db, topic_id)
        if topics.is_muted(self._db, topic_id):
            return TopicState("its topic is muted")
        if standing.pending:
            return TopicState("its topic has a question pending")
        if standing.passed_lately:
            return TopicState("its topic was passed lately")
        seen = [occurrence.seen_at for occurrence in topics.occurrences(self._db, topic_id)]
        days = {clock.local(time) for time in (*seen, self._job.happened_at)}
        return TopicState(
            recurs_after_miss=len(days) > 1 and standing.last_outcome == Outcome.FAILED
        )

    def topic_key(self, candidate: Candidate) -> str:
        """The folded name by which a capture holds a topic while it works."""
        topic_id = topics.identify(self._db, candidate.topic, candidate.topic_id)
        return fold(candidate.topic) if topic_id is None else topics.folded_name(self._db, topic_id)

    def topic_of(self, work: Work) -> int | None:
        if work.candidate:
            return topics.identify(self._db, work.candidate.topic, work.candidate.topic_id)
        claim_id = self._job.claim_id
        stored = None if claim_id is None else claims.load(self._db, claim_id)
        return stored.topic_id if stored else None

    def asked_before(self, work: Work) -> Sequence[Question]:
        asked = claims.questions_on(self._db, self.topic_of(work))
        sendable, own = Sendable(self._db, self._account), self._job.session_id
        return [question for session, question in asked if session == own or session in sendable]

    def recent_questions(self) -> Sequence[Question]:
        return claims.recent_questions(self._db)


def known_topics(db: Database, account: Account, words: str) -> list[tuple[int, str]]:
    known = [
        topic._replace(name=one_line(topic.name)[: limits.TOPIC_CHARS])
        for topic in topics.listing(db)
    ]
    room = limits.KNOWN_TOPICS_CHARS
    if len(known) > limits.KNOWN_TOPICS or sum(len(topic.name) for topic in known) > room:
        known = _by_relevance(db, known, words)
    sendable = Sendable(db, account)
    shown: list[tuple[int, str]] = []
    for topic in known:
        if len(shown) == limits.KNOWN_TOPICS or len(topic.name) > room:
            break
        if topics.named_in(db, topic.id) in sendable:
            shown.append((topic.id, mask(topic.name)))
            room -= len(topic.name)
    return sorted(shown)


def _by_relevance(db: Database, newest_first: list[topics.Topic], words: str) -> list[topics.Topic]:
    """The nearest and the most recent, then the topics that decide selection, then the rest."""
    said = language.trigrams(words)

    def nearness(topic: topics.Topic) -> float:
        name = language.trigrams(topic.name)
        return len(name & said) / len(name)

    nearest = sorted(newest_first, key=nearness, reverse=True)
    alternating = [topic for pair in zip(nearest, newest_first) for topic in pair]
    last_answers, since = schedule.last_answers(db), clock.ago(days=limits.PASSED_DAYS)
    pending, in_hand = schedule.pending_topics(db), jobs.topics_in_hand(db)
    waiting, muted, missed, passed_lately = [], [], [], []
    for topic in dict.fromkeys(alternating):
        outcome, answered_at = last_answers.get(topic.id, ("", ""))
        if topic.muted:
            muted.append(topic)
        elif topic.id in pending or fold(topic.name) in in_hand:
            waiting.append(topic)
        elif outcome == Outcome.FAILED:
            missed.append(topic)
        elif outcome == Outcome.PASSED and answered_at > since:
            passed_lately.append(topic)
    # The kinds take turns, so that a great many of one cannot crowd out another.
    rounds = zip_longest(waiting, muted, missed)
    deciding = [topic for each_kind in rounds for topic in each_kind if topic]
    leading = alternating[: limits.KNOWN_TOPICS // 4]
    return list(dict.fromkeys([*leading, *deciding, *passed_lately, *alternating]))
