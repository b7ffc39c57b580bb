"""What the database tells the stages: known topics, where each stands, and earlier questions.

Nothing from an excluded project or another account reaches a prompt.
"""

from __future__ import annotations

from grask_core import clock, limits
from grask_core.claude.account import Account
from grask_core.jobs import follow_ups
from grask_core.privacy.account_rules import Sendable
from grask_core.privacy.masking.secrets import mask
from grask_core.questions import language
from grask_core.questions.choosing import TopicState
from grask_core.questions.pipeline import Known
from grask_core.questions.work import Work
from grask_core.states import Outcome, Stage
from grask_core.storage import claims, jobs, schedule, topics
from grask_core.storage.database import Database
from grask_core.storage.jobs import Job
from grask_core.text import fold, one_line
from grask_core.types import Candidate


def for_step(db: Database, account: Account, job: Job, work: Work) -> Known:
    """Only what the next step uses."""
    if work.stage is Stage.TRIAGE and work.material:
        return Known(topics=known_topics(db, account, work.material.text()))
    if work.stage is Stage.SEED and work.candidate is None:
        return Known(
            topic_states={each: topic_state(db, job, each) for each in work.candidates},
            follow_up_is_due=follow_ups.due_for(db, job, account) is not None,
        )
    if work.stage is not Stage.PROBE:
        return Known()
    asked, sendable = claims.questions_on(db, topic_of(db, job, work)), Sendable(db, account)
    return Known(
        asked_before=[
            q for session, q in asked if session == job.session_id or session in sendable
        ],
        recent=claims.recent_questions(db),
    )


def topic_state(db: Database, job: Job, candidate: Candidate) -> TopicState:
    topic_id = topics.identify(db, candidate.topic, candidate.topic_id)
    if folded_topic(db, candidate) in jobs.topics_in_hand(db, besides=job.id):
        return TopicState("its topic has a question on the way")
    if topic_id is None:
        return TopicState()
    topic = schedule.of_topic(db, topic_id)
    if topics.is_muted(db, topic_id):
        return TopicState("its topic is muted")
    if topic.pending:
        return TopicState("its topic has a question pending")
    if topic.passed_lately:
        return TopicState("its topic was passed lately")
    seen = [occurrence.seen_at for occurrence in topics.occurrences(db, topic_id)]
    days = {clock.local(time) for time in (*seen, job.happened_at)}
    return TopicState(recurs_after_miss=len(days) > 1 and topic.last_outcome == Outcome.FAILED)


def folded_topic(db: Database, candidate: Candidate) -> str:
    """The name by which other jobs can tell that a question on this topic is on its way."""
    topic_id = topics.identify(db, candidate.topic, candidate.topic_id)
    return fold(candidate.topic) if topic_id is None else topics.folded_name(db, topic_id)


def topic_of(db: Database, job: Job, work: Work) -> int | None:
    if work.candidate:
        return topics.identify(db, work.candidate.topic, work.candidate.topic_id)
    stored = None if job.claim_id is None else claims.load(db, job.claim_id)
    return stored.topic_id if stored else None


def join_known_topic(db: Database, job: Job, work: Work) -> str | None:
    """Stage 2 can give a topic that triage took for new the very name of a known one.

    Returns why that topic is closed, if it is.
    """
    if not (work.claim and work.candidate) or topic_of(db, job, work):
        return None
    joined = work.candidate._replace(topic_id=topics.identify(db, work.claim.topic))
    if joined.topic_id is None:
        return None
    work.candidates = [joined if each == work.candidate else each for each in work.candidates]
    work.candidate = joined
    return topic_state(db, job, joined).closed_because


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
    """Waiting and muted topics first, then the nearest and the newest in turn."""
    said = language.trigrams(words)

    def nearness(topic: topics.Topic) -> float:
        name = language.trigrams(topic.name)
        return len(name & said) / len(name)

    nearest = sorted(newest_first, key=nearness, reverse=True)
    in_turn = dict.fromkeys(topic for pair in zip(nearest, newest_first) for topic in pair)
    waiting = {topic_id for topic_id, state in schedule.of_topics(db).items() if state.pending}
    first = sorted(in_turn, key=lambda topic: (topic.id not in waiting, not topic.muted))
    # A great many muted topics must still leave room for the nearest.
    return list(dict.fromkeys([*first[: limits.KNOWN_TOPICS * 3 // 4], *in_turn]))
