"""What the database tells the stages: known topics, where each stands, and earlier questions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from grask_core import clock, limits
from grask_core.capture import language
from grask_core.capture.exclusion import Excluded
from grask_core.capture.selection import TopicState
from grask_core.capture.work import Work
from grask_core.storage import captures, schedule, seeds, topics
from grask_core.storage.database import Database
from grask_core.storage.schedule import Standing
from grask_core.text import fold
from grask_core.transcript.masking import mask
from grask_core.types import Moment, Probe


class StoredMemory:
    """A view for one step. Nothing from an excluded project is handed on to a prompt."""

    def __init__(self, db: Database, happened_at: str, seed_id: int | None = None) -> None:
        self._db = db
        self._happened_at = happened_at
        self._seed_id = seed_id

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        return schedule.standings(self._db)

    @cached_property
    def _excluded(self) -> Excluded:
        return Excluded(self._db)

    def known_topics(self, words: str) -> list[tuple[int, str]]:
        known = topics.listing(self._db)
        room = limits.KNOWN_TOPICS_CHARS
        if len(known) > limits.KNOWN_TOPICS or sum(len(topic.name) for topic in known) > room:
            known = self._by_relevance(known, words)
        shown: list[tuple[int, str]] = []
        for topic in known:
            if len(shown) == limits.KNOWN_TOPICS or len(topic.name) > room:
                break
            if not self._excluded.has_session(topics.named_in(self._db, topic.id)):
                shown.append((topic.id, mask(topic.name)))
                room -= len(topic.name)
        return sorted(shown)

    def _by_relevance(self, newest_first: list[topics.Topic], words: str) -> list[topics.Topic]:
        """Pending, muted and missed topics first; then the recent and the nearest, in turn."""

        def decides_selection(topic: topics.Topic) -> bool:
            standing = self._standings.get(topic.id, Standing())
            return topic.muted or standing.pending or standing.last_outcome == "failed"

        said = language.trigrams(words)

        def nearness(topic: topics.Topic) -> float:
            name = language.trigrams(topic.name)
            return len(name & said) / len(name)

        nearest = sorted(newest_first, key=nearness, reverse=True)
        alternating = [topic for pair in zip(nearest, newest_first) for topic in pair]
        # However many are muted or missed, the nearest keep some of the room.
        leading = alternating[: limits.KNOWN_TOPICS // 4]
        deciding = [topic for topic in alternating if decides_selection(topic)]
        return list(dict.fromkeys([*leading, *deciding, *alternating]))

    def topic_state(self, moment: Moment) -> TopicState:
        topic_id = topics.identify(self._db, moment.topic, moment.topic_id)
        if self.topic_key(moment) in captures.topics_in_hand(self._db):
            return TopicState("its topic has a question on the way")
        if topic_id is None:
            return TopicState()
        standing = self._standings.get(topic_id, Standing())
        if topics.is_muted(self._db, topic_id):
            return TopicState("its topic is muted")
        if standing.pending:
            return TopicState("its topic has a question pending")
        if standing.passed_lately:
            return TopicState("its topic was passed lately")
        seen = [occurrence.seen_at for occurrence in topics.occurrences(self._db, topic_id)]
        days = {clock.local(time) for time in (*seen, self._happened_at)}
        return TopicState(recurs_after_miss=len(days) > 1 and standing.last_outcome == "failed")

    def topic_key(self, moment: Moment) -> str:
        """The folded name by which a capture holds a topic while it works."""
        topic_id = topics.identify(self._db, moment.topic, moment.topic_id)
        return fold(moment.topic) if topic_id is None else topics.folded_name(self._db, topic_id)

    def topic_of(self, work: Work) -> int | None:
        if work.moment:
            return topics.identify(self._db, work.moment.topic, work.moment.topic_id)
        stored = None if self._seed_id is None else seeds.load(self._db, self._seed_id)
        return stored.topic_id if stored else None

    def asked_before(self, work: Work) -> Sequence[Probe]:
        asked = seeds.questions_on(self._db, self.topic_of(work))
        return [probe for session_id, probe in asked if not self._excluded.has_session(session_id)]

    def recent_probes(self) -> Sequence[Probe]:
        return seeds.recent_questions(self._db)
