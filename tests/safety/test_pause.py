import pytest

from tests.safety.helpers import count, jobs, on_disk
from tests.support.loop import ALL_STAGES, asking, quiet, shipping
from tests.support.transcripts import Session

PRIVATE = "Why is the merger with Halvorsen confidential?"
LATER = "Why does pagination repeat entries?"


def end_while_paused(loop, clock):
    """The turn is typed before the pause, so only the ending can withhold it."""
    session = asking(PRIVATE)
    clock.advance(minutes=1)
    loop.grask("pause")
    clock.advance(minutes=1)
    assert loop.end(session) == []
    clock.advance(minutes=1)
    loop.grask("resume")
    clock.advance(minutes=1)
    return session


def test_a_session_that_ends_while_paused_leaves_no_text_and_no_row(loop):
    loop.grask("pause")
    assert loop.end(asking(PRIVATE)) == []
    assert loop.current().reason == "paused"
    assert b"Halvorsen" not in on_disk(loop)
    assert (count("sessions"), count("captures"), loop.events()) == (0, 0, [])


@pytest.mark.parametrize("continued", [lambda s: s, Session.fork, Session.sdk_fork])
def test_its_turns_are_not_even_context_when_it_goes_on(loop, clock, continued):
    session = continued(end_while_paused(loop, clock))
    assert loop.end(session) == []
    assert loop.end(session.user(LATER).agent("Offsets shift.")) == ALL_STAGES
    assert "Halvorsen" not in loop.model.sent
    assert "has run before" not in loop.model.sent


@pytest.mark.parametrize("flags", [[], ["--triage-only"]])
def test_catch_up_does_not_send_it(loop, clock, flags):
    path = loop.write(end_while_paused(loop, clock))
    assert loop.grask("capture", "--recent", 7, "--go", *flags).code == 0
    assert loop.grask("capture", path, "--go", *flags).code == 0
    assert loop.model.requests == []


def test_a_turn_typed_during_a_pause_is_withheld_from_a_session_that_outlasts_it(loop, clock):
    session = quiet("Tidy the importer.")
    clock.advance(minutes=1)
    loop.grask("pause", "1h")
    clock.advance(minutes=1)
    session.user(PRIVATE).agent("It is not announced.").edit("/home/dev/shop/deal.md", "", "terms")
    clock.advance(hours=2)
    assert loop.end(session.user(LATER)) == ALL_STAGES
    assert "Tidy the importer." in loop.model.sent
    assert not any(text in loop.model.sent for text in ("Halvorsen", "announced", "deal.md"))


@pytest.mark.parametrize(
    "prompt",
    [
        '<pasted_content id="1">The Halvorsen terms</pasted_content id="1">',
        "<command-message>review</command-message>\n<command-name>/review</command-name>",
    ],
)
def test_so_is_the_answer_to_a_prompt_that_has_no_typed_words(loop, clock, prompt):
    session = asking()
    clock.advance(minutes=1)
    loop.grask("pause", "1h")
    clock.advance(minutes=1)
    session.user(prompt).agent("It is not announced.").edit("/home/dev/shop/deal.md", "", "terms")
    clock.advance(hours=2)
    assert loop.end(session.agent("Halvorsen signs in May.")) == ALL_STAGES
    assert "has run before" in loop.model.sent
    assert not any(text in loop.model.sent for text in ("Halvorsen", "announced", "deal.md"))


@pytest.mark.parametrize("account", ["hook", "catch-up", "triage-only", "retry"])
def test_the_pause_holds_when_its_worker_died_before_recording_it(loop, clock, account):
    session = asking(PRIVATE)
    clock.advance(minutes=1)
    loop.grask("pause")
    loop.leave_event(session)
    clock.advance(minutes=1)
    loop.grask("resume")
    clock.advance(minutes=1)
    path = loop.write(session.user(LATER))
    if account == "catch-up":
        loop.grask("capture", path, "--go")
    elif account == "triage-only":
        loop.grask("capture", path, "--go", "--triage-only")
    else:
        if account == "retry":
            loop.grask("retry", "--go")
        loop.end(session)
    assert LATER in loop.model.sent
    assert "Halvorsen" not in loop.model.sent


def test_a_session_that_only_idles_in_a_pause_keeps_what_came_before_and_after(loop, clock):
    session = quiet("Tidy the importer.")
    clock.advance(minutes=1)
    loop.grask("pause")
    assert loop.idle(shipping("halvorsen", session=session)) == []
    clock.advance(minutes=1)
    loop.grask("resume")
    assert loop.idle(shipping("refund", session=session))[-1] == "verify"
    assert "Tidy the importer." in loop.model.sent
    assert "halvorsen" not in loop.model.sent


def test_a_pause_stops_a_job_between_calls_and_resume_lets_it_finish(loop, clock):
    loop.model.reply("seed", lambda _: loop.grask("pause") and None)
    assert loop.end(asking()) == ["triage", "seed"]
    assert jobs() == [("deferred", "probe", "held")]
    assert loop.grask("retry", "--go").code == 1
    clock.advance(minutes=1)
    loop.grask("resume")
    assert loop.grask("retry", "--go").code == 0
    assert loop.model.stages == ALL_STAGES


def test_a_session_that_ended_just_before_the_pause_is_kept_for_later(loop, clock):
    seen = quiet()
    loop.end(seen)
    note = loop.leave_event(asking())
    clock.advance(seconds=1)
    loop.grask("pause")
    assert loop.run_worker(note) == []
    clock.advance(minutes=1)
    loop.grask("resume")
    assert loop.end(seen) == ALL_STAGES


@pytest.mark.parametrize(
    ("duration", "minutes"),
    [("90s", 1.5), ("30m", 30), ("1h30m", 90), ("2 hours", 120), ("1.5D", 2160), ("1w", 10080)],
)
def test_a_timed_pause_ends_by_itself(loop, clock, duration, minutes):
    assert "paused until" in loop.grask("pause", *duration.split()).out
    clock.advance(minutes=minutes, seconds=-2)
    assert loop.end(asking()) == []
    clock.advance(seconds=4)
    assert loop.end(asking()) == ALL_STAGES


@pytest.mark.parametrize("duration", ["soon", "30", "0m", "2y", "1h junk", "1e3h", "999999w"])
def test_a_bad_duration_is_refused_and_pauses_nothing(loop, duration):
    ran = loop.grask("pause", duration)
    assert (ran.code, "is not a duration" in ran.err) == (2, True)
    assert loop.end(asking()) == ALL_STAGES


def test_a_second_pause_replaces_the_first(loop, clock):
    loop.grask("pause")
    loop.grask("pause", "1h")
    clock.advance(hours=2)
    assert loop.grask("resume").out == "grask was already reading sessions.\n"
