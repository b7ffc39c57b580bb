import pytest

from tests.support.transcripts import Session

WORDS = "why is it slow?"
NOTICE = '{"task_id":"b1","description":"build"}'


def working():
    return Session().user("run it").call("Bash", {})


def queue(session, operation, content=None, **fields):
    body = {"content": content} if content else {}
    return session.record({"type": "queue-operation", "operation": operation, **body, **fields})


def attach(session, prompt=WORDS, **fields):
    attachment = {"type": "queued_command", "commandMode": "prompt", "prompt": prompt, **fields}
    return session.record({"type": "attachment", "attachment": attachment})


def play(steps):
    session = working()
    actions = {
        "enqueue": lambda: queue(session, "enqueue", WORDS),
        "enqueue-blocks": lambda: queue(session, "enqueue", [{"type": "text", "text": WORDS}]),
        "notice": lambda: queue(session, "enqueue", NOTICE),
        "command": lambda: queue(session, "enqueue", "/review it"),
        "remove": lambda: queue(session, "remove"),
        "absorb": lambda: queue(session, "remove", WORDS, reason="absorbed_mid_turn"),
        "discard": lambda: queue(session, "remove", WORDS, reason="cancelled"),
        "dequeue": lambda: queue(session, "dequeue"),
        "withdraw": lambda: queue(session, "popAll", WORDS),
        "attach": lambda: attach(session),
        "attach-peer": lambda: attach(session, origin={"kind": "peer"}),
        "attach-meta": lambda: attach(session, isMeta=True),
        "attach-notice": lambda: attach(session, commandMode="task-notification"),
        "prompt": lambda: session.user(WORDS, promptSource="queued"),
        "retype": lambda: session.agent("done").user(WORDS),
    }
    for second, step in enumerate(steps.split()):
        actions[step]()
        session.records[-1]["timestamp"] = f"2099-01-01T00:00:{second:02}.000Z"
    return session


@pytest.mark.parametrize(
    ("steps", "count"),
    [
        ("enqueue absorb attach", 1),
        ("enqueue remove attach", 1),
        ("enqueue attach remove", 1),
        ("enqueue absorb", 1),
        ("enqueue remove", 1),
        ("enqueue-blocks remove", 1),
        ("attach", 1),
        ("enqueue dequeue prompt", 1),
        ("enqueue remove prompt", 1),
        ("notice enqueue remove", 1),
        ("notice enqueue remove remove", 1),
        ("notice enqueue remove dequeue prompt", 1),
        ("enqueue absorb attach enqueue absorb attach", 2),
        ("enqueue remove retype", 2),
        ("enqueue", 0),
        ("enqueue dequeue", 0),
        ("enqueue withdraw", 0),
        ("enqueue withdraw notice remove", 0),
        ("notice enqueue remove withdraw", 0),
        ("enqueue discard", 0),
        ("notice remove", 0),
        ("command remove", 0),
        ("enqueue absorb attach-peer", 0),
        ("enqueue absorb attach-meta", 0),
        ("attach-notice", 0),
    ],
)
def test_a_message_is_one_turn_if_it_was_delivered(read, said, steps, count):
    session = play(steps)
    assert said(session) == ["run it", *[WORDS] * count]
    assert len({each.identity for each in read(session).turns}) == count + 1


def test_a_message_left_waiting_is_not_delivered_by_a_later_removal(said):
    session = queue(working(), "enqueue", WORDS).user("back again")
    assert said(queue(queue(session, "enqueue", NOTICE), "remove")) == ["run it", "back again"]


def test_a_headless_run_has_no_queued_turns(said):
    session = Session().unlabelled("review", entrypoint="sdk-cli").call("Bash", {})
    assert said(queue(queue(session, "enqueue", WORDS), "remove")) == []


def test_identity_holds_when_the_attachment_arrives_and_in_a_fork_without_the_queue(read):
    session = play("enqueue absorb")
    early = read(session).turns[1].identity
    assert read(attach(session)).turns[1].identity == early
    fork = session.fork()
    fork.records = [record for record in fork.records if record["type"] != "queue-operation"]
    assert read(fork).turns[1].identity == early


def test_the_same_message_in_two_sessions_has_two_identities(read):
    first, second = (read(play("enqueue remove")).turns[1].identity for _ in range(2))
    assert first != second


def test_a_queued_message_is_rewound_with_its_turn(said):
    session = Session().user("start").agent("ok")
    start = session.leaf
    queue(queue(session.user("run it").call("Bash", {}), "enqueue", WORDS), "remove")
    session.leaf = start
    assert said(session.user("instead")) == ["start", "instead"]
