"""`grask topics`, and its show, merge, split, mute and unmute."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from grask_core import clock
from grask_core.cli import audience
from grask_core.cli.commands import help_for
from grask_core.errors import GraskError
from grask_core.inbox.follow_ups import Obstacles
from grask_core.storage import schedule
from grask_core.storage import topics as stored_topics
from grask_core.storage.database import Database, open_database
from grask_core.storage.schedule import Schedule
from grask_core.storage.topics import Occurrence
from grask_core.text import folder_name, one_line

_TOPIC = "a topic's id, its name, or the heading of one of its questions"


def topics(parser: ArgumentParser, argv: list[str]) -> int:
    parser.set_defaults(run=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")

    def action(name: str, summary: str, example: str) -> ArgumentParser:
        added = actions.add_parser(
            name, help=summary, **help_for(f"topics {name}", summary, example)
        )
        if example:
            added.add_argument("topic", metavar="TOPIC", help=_TOPIC)
        return added

    action("list", "list topics, with when each comes back (the default)", "")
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
        args.run(db, _Shown(db), args)
    return 0


class _Shown:
    """The topics as they may be printed here, with only the occurrences that may be."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._why_hidden = audience.why_hidden(db)

    def occurrences(self, topic_id: int) -> list[Occurrence]:
        every = stored_topics.occurrences(self._db, topic_id)
        return [each for each in every if not self._why_hidden(each.session_id)]

    def find(self, given: str) -> int:
        topic_id = stored_topics.find(self._db, given)
        if topic_id is None or not self.occurrences(topic_id):
            raise GraskError(f"There is no topic {given!r}. `grask topics` lists them.")
        return topic_id

    def name(self, topic_id: int) -> str:
        """A name that came from a hidden session gives way to a wording that may be shown."""
        if self._why_hidden(stored_topics.named_in(self._db, topic_id)):
            return one_line(self.occurrences(topic_id)[0].wording)
        return one_line(stored_topics.name_of(self._db, topic_id))

    def label(self, topic_id: int) -> str:
        return f"topic {topic_id}, {self.name(topic_id)}"


def _list(db: Database, shown: _Shown, _: Namespace) -> None:
    known = stored_topics.listing(db)
    of_topics, asked = schedule.of_topics(db), schedule.asked_by_topic(db)
    obstacles, any_hidden = Obstacles(db), False
    print(
        f"{'id':>4}  sessions  asked  {'next question':<13}  topic" if known else "No topics yet."
    )
    for topic in known:
        if occurrences := shown.occurrences(topic.id):
            sessions = {each.session_id for each in occurrences} - {""}
            counts = f"{len(sessions):>8}  {len(asked[topic.id]):>5}"
            planned = of_topics.get(topic.id, Schedule())
            next_question = "muted" if topic.muted else _next_question(planned, obstacles)
            print(f"{topic.id:>4}  {counts}  {next_question:<13}  {shown.name(topic.id)}")
        else:
            any_hidden = True
    if any_hidden:
        print(audience.LEFT_OUT)


def _next_question(topic: Schedule, obstacles: Obstacles) -> str:
    if topic.pending:
        return "waiting"
    if obstacle := obstacles.to(topic):
        return str(obstacle)
    if topic.due_at:
        return clock.local(topic.due_at) if topic.due_at > clock.stamp() else "due"
    return "retired" if topic.retired else "-"


def _show(db: Database, shown: _Shown, args: Namespace) -> None:
    topic_id = shown.find(args.topic)
    print(f"{shown.label(topic_id)}\n\n{'id':>4}  {'seen':<10}  wording")
    for found in shown.occurrences(topic_id):
        project = f" ({folder_name(found.cwd)})" if found.cwd else ""
        print(f"{found.id:>4}  {clock.local(found.seen_at)}  {one_line(found.wording + project)}")


def _merge(db: Database, shown: _Shown, args: Namespace) -> None:
    with db.transaction():
        kept = shown.find(args.topic)
        stored_topics.merge(db, kept, [shown.find(other) for other in args.others])
    muted = " It is muted." if stored_topics.is_muted(db, kept) else ""
    print(f"Merged into {shown.label(kept)}.{muted}")


def _split(db: Database, shown: _Shown, args: Namespace) -> None:
    topic_id = shown.find(args.topic)
    if unknown := set(args.moved) - {each.id for each in shown.occurrences(topic_id)}:
        raise GraskError(
            f"Topic {topic_id} has no occurrence {min(unknown)}. "
            f"`grask topics show {topic_id}` lists them."
        )
    created = stored_topics.split(db, topic_id, args.moved, args.name)
    unmuted = " The new topic is not muted." if stored_topics.is_muted(db, topic_id) else ""
    print(f"Moved to {shown.label(created)}.{unmuted}")


def _mute(db: Database, shown: _Shown, args: Namespace) -> None:
    topic_id = shown.find(args.topic)
    stored_topics.set_muted(db, topic_id, args.muted)
    print(f"{'Muted' if args.muted else 'Unmuted'} {shown.label(topic_id)}.")
