"""`grask topics`, and its show, merge, split, mute and unmute."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from grask_core import clock
from grask_core.errors import GraskError
from grask_core.inbox.follow_ups import Obstacles
from grask_core.storage import schedule
from grask_core.storage import topics as stored_topics
from grask_core.storage.database import Database, open_database
from grask_core.storage.schedule import Schedule
from grask_core.storage.topics import Topic
from grask_core.text import one_line

_TOPIC = "a topic's id, its name, or the heading of one of its questions"


def topics(parser: ArgumentParser, argv: list[str]) -> int:
    parser.set_defaults(run=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")

    def action(name: str, summary: str, example: str) -> ArgumentParser:
        added = actions.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,
            epilog=f"example:\n  grask topics {name} {example}".rstrip(),
            formatter_class=RawDescriptionHelpFormatter,
        )
        if example:
            added.add_argument("topic", metavar="TOPIC", help=_TOPIC)
        return added

    action("list", "list topics, with counts and next visit (the default)", "")
    action("show", "list a topic's occurrences, as first worded", "3").set_defaults(run=_show)
    merge = action("merge", "fold other topics into the first", "3 7")
    merge.add_argument("others", nargs="+", metavar="OTHER", help=_TOPIC)
    merge.set_defaults(run=_merge)
    split = action("split", "move occurrences to a new topic", '3 12 --name "cache keys"')
    split.add_argument("moved", nargs="+", type=int, metavar="OCCURRENCE", help="ids from `show`")
    split.add_argument("--name", help="the new topic's name; the first one's wording by default")
    split.set_defaults(run=_split)
    action("mute", "never ask about a topic", "3").set_defaults(run=_mute, muted=True)
    action("unmute", "allow a topic again", "3").set_defaults(run=_mute, muted=False)
    args = parser.parse_args(argv)
    with open_database() as db:
        args.run(db, args)
    return 0


def _list(db: Database, _: Namespace) -> None:
    known = stored_topics.listing(db)
    if not known:
        print("No topics yet.")
        return
    of_topics, questions_asked = schedule.of_topics(db), schedule.asked_by_topic(db)
    obstacles = Obstacles(db)
    print(f"{'id':>4}  sessions  asked  {'next visit':<13}  topic")
    for topic in known:
        standing = of_topics.get(topic.id, Schedule())
        next_question = _next_question(topic, standing, obstacles)
        counts = f"{topic.sessions:>8}  {len(questions_asked[topic.id]):>5}"
        print(f"{topic.id:>4}  {counts}  {next_question:<13}  {one_line(topic.name)}")


def _next_question(topic: Topic, standing: Schedule, obstacles: Obstacles) -> str:
    if topic.muted:
        return "muted"
    if standing.pending:
        return "waiting"
    if obstacle := obstacles.to(standing):
        return str(obstacle)
    if standing.due_at:
        return clock.local(standing.due_at) if standing.due_at > clock.stamp() else "due"
    return "retired" if standing.retired else "-"


def _show(db: Database, args: Namespace) -> None:
    topic_id = _find(db, args.topic)
    print(f"{_named(db, topic_id)}\n\n{'id':>4}  {'seen':<10}  wording")
    for found in stored_topics.occurrences(db, topic_id):
        project = f" ({os.path.basename(found.cwd)})" if found.cwd else ""
        print(f"{found.id:>4}  {clock.local(found.seen_at)}  {one_line(found.wording + project)}")


def _merge(db: Database, args: Namespace) -> None:
    with db.transaction():
        kept = _find(db, args.topic)
        stored_topics.merge(db, kept, [_find(db, other) for other in args.others])
    muted = " It is muted." if stored_topics.is_muted(db, kept) else ""
    print(f"Merged into {_named(db, kept)}.{muted}")


def _split(db: Database, args: Namespace) -> None:
    topic_id = _find(db, args.topic)
    created = stored_topics.split(db, topic_id, args.moved, args.name)
    unmuted = " The new topic is not muted." if stored_topics.is_muted(db, topic_id) else ""
    print(f"Moved to {_named(db, created)}.{unmuted}")


def _mute(db: Database, args: Namespace) -> None:
    topic_id = _find(db, args.topic)
    stored_topics.set_muted(db, topic_id, args.muted)
    print(f"{'Muted' if args.muted else 'Unmuted'} {_named(db, topic_id)}.")


def _find(db: Database, given: str) -> int:
    topic_id = stored_topics.find(db, given)
    if topic_id is None:
        raise GraskError(f"There is no topic {given!r}. `grask topics` lists them.")
    return topic_id


def _named(db: Database, topic_id: int) -> str:
    return f"topic {topic_id}, {one_line(stored_topics.name_of(db, topic_id))}"
