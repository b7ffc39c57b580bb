"""Sessions that stay open: the Stop hook, the process that waits, and the idle reading."""

import errno
import os

import pytest

from grask_core import files, hook, limits
from grask_core.errors import CallFailed
from grask_core.jobs import queue, waiting
from grask_core.states import Failure
from grask_core.storage import events
from tests.jobs.test_hook import PLUGIN_HOOK
from tests.safety.helpers import verdicts
from tests.setup.helpers import put
from tests.support.loop import ALL_STAGES, CODE_STAGES, DEFAULT, Loop, asking, quiet, shipping
from tests.support.questions import add_question
from tests.support.waiting import wait_until

PLUGIN_ON = {"enabledPlugins": {"grask@grask-tui": True}}
SOON = {"GRASK_IDLE_SECONDS": "0.2"}


class Wait:
    """Runs the wait on a made-up clock. `at` maps a number of seconds to what happens then."""

    def __init__(self, loop, clock, monkeypatch):
        self.session = asking()
        self.event = loop.leave_event(self.session, idle=True)
        self.start = self.now = clock.time.timestamp()
        self.at = {}
        monkeypatch.setattr(waiting, "time", self)

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.at.pop(round(self.now - self.start), lambda: None)()

    def run(self):
        with open(self.event, "ab") as held:
            return waiting.until_idle(self.event, held.fileno()), round(self.now - self.start)


@pytest.fixture
def wait(loop, clock, monkeypatch):
    return Wait(loop, clock, monkeypatch)


@pytest.mark.parametrize(("given", "seconds"), [("", 1800), ("5", 5), ("-1", 1800), ("x", 1800)])
def test_a_session_is_due_after_thirty_idle_minutes(wait, monkeypatch, given, seconds):
    monkeypatch.setenv("GRASK_IDLE_SECONDS", given)
    assert wait.run() == (True, seconds)


@pytest.mark.parametrize("writer", ["the session", "a subagent"])
def test_work_that_fires_no_hook_puts_the_reading_off(wait, loop, writer):
    path = loop.write(wait.session)
    if writer == "a subagent":
        path = wait.session.write(path.with_suffix("") / "subagents")
    os.utime(path, (wait.start + 1700,) * 2)
    assert wait.run() == (True, 1700 + limits.IDLE_SECONDS)


def test_a_laptop_that_slept_is_due_when_it_wakes(wait):
    wait.at[10] = lambda: setattr(wait, "now", wait.now + 9000)
    assert wait.run() == (True, 9010)


@pytest.mark.parametrize("event", ["a reply", "the end", "uninstall", "the plugin goes"])
def test_the_waiting_process_leaves_when_it_is_not_needed(wait, loop, home, event):
    settings = home / ".claude" / "settings.json"
    put(settings, PLUGIN_ON)
    wait.at[10] = {
        "a reply": lambda: (os.unlink(wait.event), loop.leave_event(wait.session, idle=True)),
        "the end": lambda: loop.end(wait.session),
        "uninstall": lambda: loop.grask("uninstall", "--purge"),
        "the plugin goes": lambda: settings.write_text("{}"),
    }[event]
    assert wait.run() == (False, 11 if event == "the plugin goes" else 10)
    assert os.path.exists(wait.event) == (event == "a reply")


def test_it_notices_the_plugin_go_from_the_settings_at_the_repositorys_root(wait, loop, project):
    (project / ".git").mkdir()
    settings = put(project / ".claude" / "settings.local.json", PLUGIN_ON)
    wait.event = loop.leave_event(asking(cwd=project / "src"), idle=True)
    wait.at[10] = settings.unlink
    assert wait.run() == (False, 11)


@pytest.mark.parametrize(
    ("data", "settings", "is_read"),
    [
        ("grask-grask-tui", PLUGIN_ON, True),
        ("grask-grask-tui", {}, False),
        ("grask-inline", {}, True),
    ],
)
def test_the_hook_of_a_removed_plugin_drops_its_note(
    loop, home, monkeypatch, data, settings, is_read
):
    put(home / ".claude" / "settings.json", settings)
    monkeypatch.setenv("CLAUDE_PLUGIN_DATA", f"{home}/.claude/plugins/data/{data}")
    note = loop.leave_event(asking())
    with open(note, "ab") as held:
        assert waiting.begin(note, held.fileno()) == os.path.exists(note) == is_read


def test_saving_the_settings_does_not_send_it_away(wait, home):
    settings = put(home / ".claude" / "settings.json", PLUGIN_ON)
    wait.at[10] = lambda: settings.write_text("")
    wait.at[11] = lambda: put(settings, PLUGIN_ON)
    assert wait.run() == (True, limits.IDLE_SECONDS)


@pytest.mark.parametrize("resumed", [False, True])
def test_a_stop_that_lands_after_the_end_is_dismissed_unless_work_went_on(loop, clock, resumed):
    session = quiet()
    ended = loop.leave_event(session)
    late = loop.leave_event(session, idle=True)
    if resumed:
        os.utime(loop.write(session), (clock.time.timestamp() + 1,) * 2)
    loop.run_worker(ended)
    assert os.path.exists(late) == resumed


def test_a_session_that_never_ends_gets_its_deferred_reading_finished(loop, clock):
    session = asking()
    loop.model.reply("triage", CallFailed(Failure.USAGE_LIMIT), DEFAULT)
    loop.idle(session)
    clock.advance(hours=5)
    assert loop.idle(session.user("Why does pagination repeat entries?")) == ALL_STAGES
    [note] = loop.events()
    assert events.read(str(note)).not_before == clock.time.timestamp() + 24 * 3600


@pytest.mark.parametrize("event", ["idle", "end"])
def test_a_job_is_never_called_interrupted_while_its_worker_lives(loop, monkeypatch, event):
    reasons, calls_lock = [], queue.calls_lock

    def look_first(db):
        reasons.append(loop.current().reason)
        return calls_lock(db)

    monkeypatch.setattr(queue, "calls_lock", look_first)
    getattr(loop, event)(asking())
    assert reasons == ["capturing"]


def test_a_failure_to_restart_other_workers_does_not_lose_this_session(loop, monkeypatch):
    def cannot_fork(*_, **__):
        raise BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")

    monkeypatch.setattr(hook, "detach", cannot_fork)
    loop.leave_event(quiet(), idle=True)
    ended = loop.leave_event(asking())
    assert waiting.begin(ended, events.take_over(ended))
    assert "Resource temporarily unavailable" in loop.log()


@pytest.mark.slow
def test_a_restarted_waiter_does_not_hold_the_event_of_the_session_that_restarted_it(real, home):
    lost = Loop(home).leave_event(asking(), idle=True)
    (real.data / "grask.db").write_text("not a database, whatever its name")
    real.hook(quiet())
    wait_until(lambda: "kept for the next worker" in real.log())
    wait_until(lambda: events.tally(str(real.data)).unattended == 1)
    assert files.is_locked(lost)
    events.discard(lost)


@pytest.mark.slow
def test_the_plugins_hooks_and_an_installs_together_read_a_session_once(real):
    session = asking()
    for event in ("Stop", "Stop", "SessionEnd"):
        payload = real.payload(session, event)
        for both in [real.launch(payload), real.launch(payload, PLUGIN_HOOK)]:
            both.communicate()
    real.wait()
    assert (real.claude.stages, real.events()) == (ALL_STAGES, [])
    assert "hook:" not in real.log()


@pytest.mark.slow
def test_a_script_that_resumes_an_open_session_leaves_its_waiter_alone(real):
    session = asking()
    real.hook(real.payload(session, "Stop"))
    real.hook(real.payload(session), env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    wait_until(lambda: "not read" in real.log() and len(real.events()) < 2)
    [note] = real.events()
    assert note.suffix == events.IDLE
    note.unlink()


def test_idling_gives_one_question_a_day_and_the_end_pays_only_for_what_is_new(loop, clock):
    session = asking()
    assert loop.idle(session) == ALL_STAGES
    assert (loop.idle(session), loop.events()) == ([], [])
    clock.advance(hours=2)
    assert loop.idle(session.user("Why does pagination repeat entries?")) == []
    [note] = loop.events()
    assert events.read(str(note)).not_before == clock.time.timestamp() + 22 * 3600
    clock.advance(hours=22)
    assert loop.run_worker(str(note)) == ALL_STAGES
    assert loop.end(session.user("Rename the helper.")) == ["triage"]
    assert loop.model.prompts()[-1].count("<turn ") == 1


@pytest.mark.parametrize(
    "control",
    [("pause",), ("exclude", "/home/dev/shop"), ("budget", "0"), ("forget", "--all", "--yes")],
    ids=lambda words: words[0],
)
def test_a_control_that_was_set_during_the_wait_holds(loop, clock, control):
    session = shipping()
    loop.leave_event(session, idle=True)
    clock.advance(minutes=10)
    assert loop.grask(*control).code == 0
    clock.advance(minutes=20)
    assert loop.idle(session) == []


def test_backing_off_holds(loop):
    for number in range(limits.SKIPS_BEFORE_QUIET):
        loop.grask("record", add_question(topic=f"topic {number}"), "--skip")
    assert loop.idle(shipping()) == []


def test_idling_through_a_pause_loses_only_what_the_pause_covers(loop, clock):
    session = shipping()
    clock.advance(minutes=1)
    loop.grask("pause", "1h")
    clock.advance(minutes=1)
    assert loop.idle(session.user("Why is Halvorsen late?")) == []
    clock.advance(hours=2)
    assert loop.end(session) == CODE_STAGES
    assert "Halvorsen" not in loop.model.sent


@pytest.mark.slow
def test_with_no_further_event_the_session_is_read_and_the_process_leaves(real):
    assert real.end(real.payload(asking(), "Stop"), env=SOON) == ALL_STAGES
    assert (verdicts(), real.events()) == (["ask"], [])


@pytest.mark.slow
def test_replies_cost_nothing_and_the_end_sends_the_waiters_away(real):
    session = asking()
    for turn in range(4):
        real.hook(real.payload(session.user(f"Next step {turn}."), "Stop"))
    [note] = real.events()
    wait_until(lambda: events.read(str(note)).account)
    assert real.claude.calls == []
    assert (real.end(session), real.events()) == (ALL_STAGES, [])


@pytest.mark.slow
@pytest.mark.parametrize("event", ["Stop", "SessionEnd"])
def test_after_a_reboot_the_next_hook_picks_up_what_was_waiting(real, home, event):
    lost = Loop(home)
    lost.leave_event(asking(), idle=True)
    lost.leave_event(asking("Why does pagination repeat entries?"))
    real.end(real.payload(quiet(), event), env=SOON)
    assert (sorted(verdicts()), real.events()) == (["ask", "ask", "silent"], [])


def test_a_headless_run_leaves_nothing_waiting(real):
    real.end(real.payload(asking(), "Stop"), env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    assert not real.data.exists()
