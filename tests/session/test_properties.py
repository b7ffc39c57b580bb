import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from grask_core.change.reader import Rules
from grask_core.change.shipped import shipped_by
from grask_core.session.reader import open_transcript
from tests.support.transcripts import Session

STEPS = st.lists(
    st.sampled_from(["prompt", "prompt", "reply", "long", "edit", "tool", "queue", "rewind"]),
    max_size=25,
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("type"), inner),
    max_leaves=3,
)


def opened(data):
    return open_transcript("/nowhere/s.jsonl", io.BytesIO(data))


def encoded(session):
    return "".join(session.lines()).encode()


def play(steps):
    """A session, and the turns that should stand in it."""
    session = Session().user("start").agent("ready")
    live, prompts = ["start"], []
    for number, step in enumerate(steps):
        words = f"turn {number}"
        if step == "rewind" and prompts:
            session.leaf, kept = prompts.pop(number % len(prompts))
            prompts = [prompt for prompt in prompts if prompt[1] < kept]
            del live[kept:]
        if step in ("prompt", "rewind"):
            prompts.append((session.leaf, len(live)))
            live.append(words)
            session.user(words)
        elif step == "queue":
            session.call("Bash", {})
            session.record({"type": "queue-operation", "operation": "enqueue", "content": words})
            session.record({"type": "queue-operation", "operation": "remove"}).result()
            live.append(words)
        elif step == "edit":
            session.edit(f"/shop/{number}.py", "a", "b")
        elif step == "tool":
            session.call("Bash", {}).result("output " * 300)
        else:
            session.agent("reply " * (300 if step == "long" else 1))
    return session, live


@given(STEPS)
def test_exactly_the_turns_that_stand_are_read(steps):
    session, live = play(steps)
    with opened(encoded(session)) as transcript:
        assert [transcript.words(each.turn) for each in transcript.turns] == live
        assert len({each.identity for each in transcript.turns}) == len(live)


@given(STEPS, st.floats(0, 1))
def test_a_file_cut_anywhere_gives_its_turns_the_same_identities(steps, share):
    data = encoded(play([step for step in steps if step != "rewind"])[0])
    with opened(data) as whole, opened(data[: int(len(data) * share)]) as part:
        assert list(part.turns) == whole.turns[: len(part.turns)]


def every_shape():
    session = play(["prompt", "edit", "queue", "rewind"])[0]
    question = {"question": "How?", "options": [{"label": "So"}], "multiSelect": True}
    outcome = {"questions": [question], "answers": {"How?": "why?"}, "annotations": {"How?": {}}}
    session.call("AskUserQuestion", {}).result(toolUseResult=outcome)
    session.result("no", is_error=True, userFeedback="why?")
    session.call("MultiEdit", {"file_path": "/a", "edits": [{"new_string": "b"}]}).result()
    attachment = {"type": "queued_command", "prompt": "why?", "origin": {"kind": "human"}}
    session.record({"type": "attachment", "attachment": attachment})
    session.record({"type": "system", "subtype": "compact_boundary", "logicalParentUuid": "x"})
    session.record({"type": "progress", "data": {"message": {"type": "user", "message": {}}}})
    session.edit("/b", "x", "y").read("/b").shell("cat >> /b <<'END'\nz\nEND")
    changed = {"type": "edited_text_file", "filename": "/b", "snippet": "1\tw"}
    return session.record({"type": "attachment", "attachment": changed}).records


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


@settings(max_examples=100)
@given(st.randoms(use_true_random=False), st.lists(VALUES, min_size=1, max_size=30))
def test_any_value_in_any_field_is_survived(random, values):
    records = every_shape()
    fields = list(places(records))
    for value in values:
        parent, key = random.choice(fields)
        parent[key] = value
    with opened("\n".join(map(json.dumps, records)).encode()) as transcript:
        for each in transcript.turns:
            exchange = transcript.exchange(each.turn)
            assert exchange.turn == each.turn
            assert b"\0" not in json.dumps(exchange, ensure_ascii=False).encode()
        edits = range(len(transcript.edits))
        change = shipped_by(transcript, edits, (), Rules("/", lambda paths: None))
        json.dumps(change.hunks, ensure_ascii=False).encode()
        assert all(path.startswith("/") for path in transcript.looked_at)
